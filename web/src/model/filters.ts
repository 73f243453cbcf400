// The steps in the stack of filters, as src/views/filter_steps.cpp reads them.
import type { Process, Thread } from "../api";
import { countOf, formatMoment } from "./format";
import { nameInId } from "./names";

export interface Span {
  start: number;
  end: number;
}

export const noInlines = "no-inlines";
export const collapseRecursion = "collapse-recursion";

export function splitStep(step: string): [verb: string, argument: string] {
  const colon = step.indexOf(":");
  return colon < 0 ? [step, ""] : [step.slice(0, colon), step.slice(colon + 1)];
}

function parseRange(text: string): Span {
  const [start = 0, end = start] = text.split("-").map(Number);
  return { start, end };
}

export function without(filters: string[], ...verbs: string[]): string[] {
  return filters.filter((step) => !verbs.includes(splitStep(step)[0]));
}

export function spanStep(verb: "time" | "baseline", { start, end }: Span): string {
  return `${verb}:${Math.floor(start)}-${Math.ceil(end)}`;
}

// What the steps with this verb leave together.
export function spanOf(filters: string[], verb: "time" | "baseline"): Span | undefined {
  const spans = filters
    .map(splitStep)
    .filter(([found]) => found === verb)
    .map(([, argument]) => parseRange(argument));

  if (spans.length === 0) {
    return undefined;
  }

  const start = Math.max(...spans.map((span) => span.start));
  return { start, end: Math.max(start + 1, Math.min(...spans.map((span) => span.end))) };
}

export function describeSpan({ start, end }: Span): string {
  const step = (end - start) / 50;
  return `${formatMoment(start, step)} to ${formatMoment(end, step)}`;
}

export function threadsOf(processes: Process[]): Thread[] {
  return processes.flatMap((process) => process.threads);
}

// `0-3,7`
export function listThreads(ids: number[]): string {
  const runs: Span[] = [];

  for (const id of ids.toSorted((left, right) => left - right)) {
    const last = runs.at(-1);
    if (last?.end === id - 1) {
      last.end = id;
    } else {
      runs.push({ start: id, end: id });
    }
  }
  return runs.map(({ start, end }) => (start === end ? start : `${start}-${end}`)).join(",");
}

function threadsIn(list: string, threads: Thread[]): Thread[] {
  const runs = list.split(",").map(parseRange);
  return threads.filter(({ id }) => runs.some(({ start, end }) => start <= id && id <= end));
}

export function keptThreads(filters: string[], threads: Thread[]): Set<number> {
  let kept = threads;

  for (const [verb, list] of filters.map(splitStep)) {
    if (verb === "threads" || verb === "drop-threads") {
      const listed = new Set(threadsIn(list, kept));
      kept = kept.filter((thread) => listed.has(thread) === (verb === "threads"));
    }
  }
  return new Set(kept.map((thread) => thread.id));
}

const verbTitles: Record<string, string> = {
  focus: "Focus",
  drop: "Exclude",
  fold: "Fold",
  "focus-module": "Focus module",
  "drop-module": "Exclude module",
  time: "Time",
  baseline: "Baseline",
  threads: "Only",
  "drop-threads": "Exclude",
  label: "Label",
  "drop-label": "Exclude label",
  [noInlines]: "No inlined frames",
  [collapseRecursion]: "Recursion collapsed",
};

export function describeStep(step: string, threads: Thread[]): [title: string, subject: string] {
  const [verb, argument] = splitStep(step);
  const title = verbTitles[verb] ?? verb;

  if (verb === "time" || verb === "baseline") {
    return [title, describeSpan(parseRange(argument))];
  }
  if (verb.endsWith("threads")) {
    const [first, ...others] = threadsIn(argument, threads);
    const isOne = first && others.length === 0;
    return [title, isOne ? `${first.name} (${first.tid})` : countOf(others.length + 1, "thread")];
  }
  return [title, verb.endsWith("label") ? argument.replace(/\\(.)/g, "$1") : nameInId(argument)];
}
