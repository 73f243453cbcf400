// What the source and the assembly of a function have in common.
import type { Column, Cost } from "../../api";
import { shareOf } from "../../model/costs";
import { describeCost, formatShare } from "../../model/format";
import type { GridColumn } from "../../parts/grid";

export interface Place {
  file: number;
  line: number;
}

// One pane tells the other which lines are pointed at, or were clicked.
export interface Link {
  pointed: Place[];
  onPoint: (places: Place[]) => void;
  sought: Place | undefined;
  onSeek: (place: Place | undefined) => void;
}

export function holdsPlace(places: Place[], { file, line }: Place): boolean {
  return places.some((place) => place.file === file && place.line === line);
}

export function indexOfLargest<Row>(rows: Row[], sizeOf: (row: Row) => number): number {
  return rows.reduce(
    (best, row, index) => (sizeOf(row) > sizeOf(rows[best] as Row) ? index : best),
    0,
  );
}

// A column with nothing larger stays pale.
const leastHottest = 0.1;

// Shares are of the function, and the heat of its hottest row.
export function heatColumn<Row>(
  title: string,
  rows: Row[],
  costOf: (row: Row) => Cost | undefined,
  whole: Cost,
  column: Column,
): GridColumn<Row> {
  const hottest = rows.reduce(
    (most, row) => Math.max(most, shareOf(costOf(row), whole)),
    leastHottest,
  );

  function cell(row: Row) {
    const cost = costOf(row);
    const share = shareOf(cost, whole);
    const tip = `Of the profile: ${describeCost(cost, column)}`;

    return cost?.[0] ? (
      <span class="heat" style={{ "--heat": Math.sqrt(share / hottest) }} title={tip}>
        {formatShare(share)}
      </span>
    ) : null;
  }
  return { title, width: "4.2rem", isNumber: true, cell };
}
