// What every part of the page can reach.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Overview, SampledFunction, Steps } from "./api";
import type { Backend } from "./backend/backend";
import type { Navigate, State } from "./state";

// Something that the user can act on.
export interface Target {
  name: string;
  function?: SampledFunction | undefined;
  steps?: Steps | undefined;
}

export interface Point {
  clientX: number;
  clientY: number;
}

export interface Session {
  backend: Backend;
  overview: Overview;
  state: State;
  navigate: Navigate;
  isDark: boolean;

  // What is under the pointer or the keyboard's cursor, for the keys that act on it.
  pointed: { current: Target | undefined };
  openMenu: (target: Target, at: Point) => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}

export type Parameters = Record<string, string | number | boolean>;

// With the chosen event and filters.
export function makeQuery(state: State, parameters: Parameters): URLSearchParams {
  const query = new URLSearchParams();

  for (const [name, value] of Object.entries<Parameters[string]>({
    event: state.event,
    ...parameters,
  })) {
    if (value !== "" && value !== false) {
      query.set(name, value === true ? "1" : String(value));
    }
  }
  for (const step of state.filters) {
    query.append("f", step);
  }
  return query;
}

export function addFilter({ state, navigate }: Session, step: string): void {
  if (!state.filters.includes(step)) {
    navigate({ filters: [...state.filters, step] });
  }
}

export function showCode({ navigate }: Session, id: string, version = "", address = ""): void {
  navigate({ view: "code", function: id, version, address, sort: "" });
}
