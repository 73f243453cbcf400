// Asks the server that sent the page.
import type { Answers, Route } from "../api";
import type { Backend } from "./backend";

// Enough for Back to need no question.
const keptAnswers = 10;

async function fetchAnswer(address: string, signal?: AbortSignal): Promise<unknown> {
  let response: Response;
  try {
    response = await fetch(address, { signal: signal ?? null });
  } catch {
    throw new Error("hotlens does not answer. Is `hotlens view` still running?");
  }

  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

export function serverBackend(): Backend {
  const kept = new Map<string, unknown>();

  async function ask<R extends Route>(
    route: R,
    query: URLSearchParams,
    signal?: AbortSignal,
  ): Promise<Answers[R]> {
    const address = `api/${route}?${query.toString()}`;
    const answer = kept.get(address) ?? (await fetchAnswer(address, signal));

    kept.delete(address);
    kept.set(address, answer);
    for (const oldest of [...kept.keys()].slice(0, -keptAnswers)) {
      kept.delete(oldest);
    }
    return answer as Answers[R];
  }

  return { isLive: true, holdsSource: false, canAnswer: () => true, ask };
}
