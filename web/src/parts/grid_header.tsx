// The titles of a grid, which sort it.
import type { JSX } from "preact";
import type { Columns, Costs } from "../api";
import { compareValues, sortValue } from "../model/costs";
import { useSession } from "../session";

export interface Sorting {
  order: string;
  isAscending: boolean;
  onSort: (order: string) => void;
}

// `usual` is the order of the rows before the user has chosen one.
export function useSorting(usual: string): Sorting {
  const { state, navigate } = useSession();
  const isAscending = state.sort.startsWith("+");
  const order = state.sort.replace("+", "") || usual;

  function onSort(chosen: string) {
    const isText = !chosen.includes(":");
    const ascends = chosen === order ? !isAscending : isText;
    navigate({ sort: ascends ? `+${chosen}` : chosen }, true);
  }
  return { order, isAscending, onSort };
}

export function sortRows<Row extends Costs & { name: string; detail: string }>(
  rows: Row[],
  { order, isAscending }: Sorting,
  columns: Columns,
): Row[] {
  const sign = isAscending ? 1 : -1;
  const valueOf = (row: Row) => sortValue(row, order, columns);
  return rows.toSorted((left, right) => sign * compareValues(valueOf(left), valueOf(right)));
}

interface Props {
  columns: { title: string; order?: string; isNumber?: boolean }[];
  sorting: Sorting | undefined;
}

export function GridHeader({ columns, sorting }: Props): JSX.Element {
  const direction = sorting?.isAscending ? "ascending" : "descending";

  return (
    <div role="row" class="titles">
      {columns.map(({ title, order, isNumber }) => (
        <div
          role="columnheader"
          class={isNumber ? "number" : undefined}
          aria-sort={order && order === sorting?.order ? direction : undefined}
          title={title}
        >
          {order && sorting ? (
            <button onClick={() => sorting.onSort(order)}>{title}</button>
          ) : (
            title
          )}
        </div>
      ))}
    </div>
  );
}
