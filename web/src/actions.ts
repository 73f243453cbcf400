// What can be done with a function or a row, from its menu or with a key.
import type { SampledFunction } from "./api";
import { idOf } from "./model/names";
import { addFilter, makeQuery, showCode, type Session, type Target } from "./session";

export interface Action {
  title: string;
  key?: string;
  run: () => void;
}

function filterActions(session: Session, target: Target): Action[] {
  const step = (title: string, text: string, key?: string): Action => ({
    title,
    ...(key && { key }),
    run: () => addFilter(session, text),
  });

  if (target.steps) {
    return [step("Focus", target.steps.keep, "f"), step("Exclude", target.steps.drop, "x")];
  }
  if (!target.function?.module || target.function.address) {
    return [];
  }

  const { module } = target.function;
  const id = idOf(target.function);
  return [
    step("Focus", `focus:${id}`, "f"),
    step("Exclude", `drop:${id}`, "x"),
    step("Fold into callers", `fold:${id}`, "o"),
    step(`Focus on ${module}`, `focus-module:${module}`),
    step(`Exclude ${module}`, `drop-module:${module}`),
  ];
}

function viewActions(session: Session, sampled: SampledFunction): Action[] {
  const id = idOf(sampled);
  const query = makeQuery(session.state, { function: id });
  const actions: Action[] = [];

  if (!sampled.address && session.backend.canAnswer("calls", query)) {
    const run = () => session.navigate({ view: "calls", function: id, version: "", sort: "" });
    actions.push({ title: "Show callers and callees", key: "c", run });
  }
  if (sampled.module && session.backend.canAnswer("code", query)) {
    actions.push({ title: "Show code", key: "s", run: () => showCode(session, id) });
  }
  return actions;
}

export function actionsFor(session: Session, target: Target): Action[] {
  return [
    ...(session.backend.isLive ? filterActions(session, target) : []),
    ...(target.function ? viewActions(session, target.function) : []),
    {
      title: "Copy the name",
      key: "y",
      run: () => void navigator.clipboard.writeText(target.name),
    },
  ];
}

// Returns whether the target has an action for the key.
export function runAction(session: Session, target: Target | undefined, key: string): boolean {
  const action = target && actionsFor(session, target).find((found) => found.key === key);
  action?.run();
  return action !== undefined;
}
