// What the user has chosen. It lives in the address, so that Back and bookmarks work.
import { useEffect, useState } from "preact/hooks";

const defaults = {
  view: "summary",
  event: "",
  function: "",
  search: "",
  direction: "top-down",
  zoom: "",
  colour: "kind",
  by: "function",
  sort: "", // With a `+` in front for an ascending order.
  timeline: "threads",
  thread: "",
  version: "",
  address: "",
};

export type State = typeof defaults & { filters: string[] };

// A change that is `inPlace`, such as a typed letter, makes no entry in the history.
export type Navigate = (change: Partial<State>, inPlace?: boolean) => void;

const names = Object.keys(defaults) as (keyof typeof defaults)[];

function readState(): State {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const state = { ...defaults, filters: parameters.getAll("f") };

  for (const name of names) {
    state[name] = parameters.get(name) ?? defaults[name];
  }
  return state;
}

function spell(state: State): string {
  const parameters = new URLSearchParams();

  for (const name of names.filter((name) => state[name] !== defaults[name])) {
    parameters.set(name, state[name]);
  }
  for (const step of state.filters) {
    parameters.append("f", step);
  }
  return `#${parameters.toString()}`;
}

export function useAddressState(): [State, Navigate] {
  const [state, setState] = useState(readState);

  useEffect(() => {
    const follow = () => setState(readState());
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);

  function navigate(change: Partial<State>, inPlace = false) {
    const previous = readState();
    const next = { ...previous, ...change };

    if (spell(next) !== spell(previous)) {
      history[inPlace ? "replaceState" : "pushState"](null, "", spell(next));
      setState(next);
    }
  }

  return [state, navigate];
}
