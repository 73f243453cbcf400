// Answers from what `export --format html` has put into the page.
import type { Answers, Code, Flame, Matches, Overview, Route, Table, TableRow } from "../api";
import { addCosts, compareValues, sortValue } from "../model/costs";
import { holdsText } from "../model/names";
import { buildTree, type TreeNode } from "../model/tree";
import type { Backend } from "./backend";

interface Saved {
  overview: Overview;
  holdsSource: boolean;
  answers: Record<string, object>;
}

// The parameters that tell saved answers apart, in the order that src/views/html_export.cpp has.
const distinguishing = ["direction", "by", "function", "side", "version"];

function pageOfTable(table: Table, query: URLSearchParams): Table {
  const search = query.get("search") ?? "";
  const order = query.get("sort") ?? (table.columns.isComparison ? "" : "self:0");
  const rows = table.rows.filter((row) => holdsText(row.name, search));

  if (order) {
    const sign = query.get("ascending") === "1" ? 1 : -1;
    const valueOf = (row: TableRow) => sortValue(row, order, table.columns);
    rows.sort((left, right) => sign * compareValues(valueOf(left), valueOf(right)));
  }

  const offset = Number(query.get("offset"));
  return {
    ...table,
    count: rows.length,
    offset,
    rows: rows.slice(offset, offset + Number(query.get("count"))),
    leftOut: table.count - table.rows.length,
  };
}

// Boxes that were too small to be saved may hide more matches.
function matchesIn(flame: Flame, search: string): Matches {
  const matches: Matches = { columns: flame.columns, total: [], isExact: true };
  const pending: TreeNode[] = [buildTree(flame).trunk];

  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.parent && holdsText(node.name, search)) {
      matches.total = addCosts(matches.total, node.total);
    } else {
      matches.isExact &&= !node.lacksChildren;
      node.children.forEach((child) => pending.push(child));
    }
  }
  return matches;
}

async function unpack(base64: string): Promise<Saved> {
  const packed = await (await fetch(`data:;base64,${base64}`)).blob();
  const stream = packed.stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(stream).json()) as Saved;
}

export async function savedBackend(base64: string): Promise<Backend> {
  const saved = await unpack(base64);

  function findExactly(route: Route, query: URLSearchParams): object | undefined {
    const event = query.get("event") || saved.overview.events[0];
    const variant = distinguishing.map((name) => query.get(name) ?? "");
    return saved.answers[[route, event, ...variant].join("\n")];
  }

  // The version of a function that is shown first is saved only once, without its id.
  function find(route: Route, query: URLSearchParams): object | undefined {
    const anyVersion = new URLSearchParams(query);
    anyVersion.delete("version");

    const first = findExactly(route, anyVersion) as Partial<Code> | undefined;
    return first?.version === query.get("version") ? first : findExactly(route, query);
  }

  function answer(route: Route, query: URLSearchParams): unknown {
    if (route === "overview") {
      return saved.overview;
    }
    if (route === "matches") {
      const topDown = new URLSearchParams(query);
      topDown.set("direction", "top-down");
      return matchesIn(answer("flame", topDown) as Flame, query.get("search") ?? "");
    }

    const found = find(route, query);
    if (found === undefined) {
      throw new Error("This file does not hold that answer. `hotlens view` has them all.");
    }
    if ("refusal" in found) {
      throw new Error(String(found.refusal));
    }
    return route === "table" ? pageOfTable(found as Table, query) : found;
  }

  return {
    isLive: false,
    holdsSource: saved.holdsSource,
    canAnswer: (route, query) => !("refusal" in (find(route, query) ?? { refusal: "" })),
    ask: <R extends Route>(route: R, query: URLSearchParams) =>
      Promise.resolve().then(() => answer(route, query) as Answers[R]),
  };
}
