// Asks a question whenever it changes.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Answers, Route } from "../api";
import { collapseRecursion, noInlines, without } from "../model/filters";
import { makeQuery, useSession, type Parameters } from "../session";
import type { State } from "../state";

export interface Asked<Answer> {
  answer: Answer | undefined; // While it is loading, that of the question before.
  error: string;
  isLoading: boolean;
}

interface Outcome<Answer> {
  question: string;
  answer?: Answer;
  error?: string;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

// The views of time have their own span, and only the flame chart shows frames. Tracks and charts
// name their threads. Filters that cannot change an answer must not cost a question.
const spanVerbs = ["time", "baseline"];
const frameVerbs = ["fold", noInlines, collapseRecursion];
const threadVerbs = ["threads", "drop-threads"];

const idleVerbs: Partial<Record<Route, string[]>> = {
  rate: [...spanVerbs, ...frameVerbs],
  tracks: [...spanVerbs, ...frameVerbs, ...threadVerbs],
  chart: [...spanVerbs, ...threadVerbs],
};

function stateFor(route: Route, state: State): State {
  return { ...state, filters: without(state.filters, ...(idleVerbs[route] ?? [])) };
}

// Without parameters there is nothing to ask yet.
export function useAnswer<R extends Route>(
  route: R,
  parameters: Parameters | undefined,
): Asked<Answers[R]> {
  const { backend, state } = useSession();
  const [outcome, setOutcome] = useState<Outcome<Answers[R]>>({ question: "" });

  const query = parameters && makeQuery(stateFor(route, state), parameters);
  const question = query ? `${route}?${query.toString()}` : "";

  // A plain effect would wait for the next frame before it asks.
  useLayoutEffect(() => {
    const controller = new AbortController();
    const settle = (settled: Outcome<Answers[R]>) => {
      if (!controller.signal.aborted) {
        setOutcome(settled);
      }
    };

    if (query) {
      backend.ask(route, query, controller.signal).then(
        (answer) => settle({ question, answer }),
        (error: unknown) => settle({ question, error: messageOf(error) }),
      );
    }
    return () => controller.abort();
  }, [question]);

  const isCurrent = outcome.question === question;
  return {
    answer: query && outcome.answer,
    error: isCurrent ? (outcome.error ?? "") : "",
    isLoading: query !== undefined && !isCurrent,
  };
}
