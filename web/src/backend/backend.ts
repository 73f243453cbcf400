// Where the page gets its answers: from `hotlens view`, or from the file that it was saved in.
import type { Answers, Route } from "../api";

export interface Backend {
  // False if it has only the answers that were saved, so that no filter can be applied.
  isLive: boolean;
  holdsSource: boolean;

  canAnswer(route: Route, query: URLSearchParams): boolean;
  ask<R extends Route>(route: R, query: URLSearchParams, signal?: AbortSignal): Promise<Answers[R]>;
}
