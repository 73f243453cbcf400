// The columns of a grid that show costs, or their changes.
import type { JSX } from "preact";
import type { Change, Column, Columns, Cost, Costs } from "../api";
import { shareChange, shareOf } from "../model/costs";
import { describeCost, formatAmount, formatPoints, formatShare } from "../model/format";
import { FunctionName } from "./function_name";
import type { GridColumn } from "./grid";

type Field = "self" | "total";

const fieldTitles = { self: "Self", total: "Total" };

const verdictTitles = {
  noise: "Within the noise of sampling",
  unsure: "Beyond the noise within these runs, but runs of one build can differ as much",
  grew: "A significant growth",
  shrank: "A significant fall",
  shifted: "Its share has changed, but its cost has not, or not for certain",
};

export function CostCell({
  cost,
  column,
}: {
  cost: Cost | undefined;
  column: Column;
}): JSX.Element {
  const share = shareOf(cost, column.total);

  if (!cost?.[0]) {
    return <span class="cost none">–</span>;
  }
  return (
    <span class="cost" style={{ "--share": share }} title={describeCost(cost, column)}>
      <span class="amount">{formatAmount(cost, column)}</span>
      <span class="share">{formatShare(share)}</span>
    </span>
  );
}

// Only rows that `diff` has judged get a verdict.
function ChangeCell({ points, judged }: { points: number; judged: Change | undefined }) {
  if (!judged) {
    return <span class="change">{formatPoints(points)}</span>;
  }

  const { share, verdict } = judged;
  return (
    <span class={`change ${verdict}`} title={verdictTitles[verdict]}>
      <span class="verdict">{verdict}</span>
      {formatPoints(share.after - share.before)}
      {share.margin !== null && <span class="margin">±{(100 * share.margin).toFixed(1)}</span>}
    </span>
  );
}

function costColumn(title: string, field: Field, index: number, column: Column): GridColumn<Costs> {
  return {
    title,
    width: column.unit === "count" ? "12.5rem" : "10rem",
    isNumber: true,
    order: `${field}:${index}`,
    cell: (row) => <CostCell cost={row[field][index]} column={column} />,
  };
}

function comparedColumns(columns: Columns, field: Field, isJudged: boolean): GridColumn<Costs>[] {
  const title = fieldTitles[field];
  const sides = columns.list.map((column, index) =>
    costColumn(`${title} ${column.name}`, field, index, column),
  );

  const change: GridColumn<Costs> = {
    title: `${title} change`,
    width: isJudged ? "12rem" : "7.5rem",
    isNumber: true,
    order: `${field}:change`,
    cell: (row) => (
      <ChangeCell points={shareChange(row[field], columns)} judged={row[`${field}Change`]} />
    ),
  };
  return [...sides.reverse(), change];
}

export function costColumns(
  columns: Columns,
  fields: Field[],
  isJudged = false,
): GridColumn<Costs>[] {
  if (columns.isComparison) {
    return fields.flatMap((field) => comparedColumns(columns, field, isJudged));
  }

  const prefix = (column: Column) => (columns.list.length > 1 ? `${column.name}: ` : "");
  return columns.list.flatMap((column, index) =>
    fields.map((field) => costColumn(prefix(column) + fieldTitles[field], field, index, column)),
  );
}

export function nameColumn(title: string, isFunction = true): GridColumn<{ name: string }> {
  return {
    title,
    width: "minmax(16rem, 3fr)",
    order: "name",
    cell: ({ name }) =>
      isFunction ? (
        <FunctionName name={name} />
      ) : (
        <span class="text" title={name}>
          {name}
        </span>
      ),
  };
}

export function detailColumn<Row extends { detail: string }>(title: string): GridColumn<Row> {
  return {
    title,
    width: "minmax(7rem, 1fr)",
    order: "detail",
    cell: ({ detail }) => (
      <span class="text faint" title={detail}>
        {detail}
      </span>
    ),
  };
}

// The lines of a tooltip.
export function costFacts(costs: Costs, columns: Columns, fields: Field[]): [string, string][] {
  return fields.flatMap((field): [string, string][] => {
    const [chosen, before] = columns.list;
    const title = fieldTitles[field];

    if (!columns.isComparison || !before) {
      return [[title, describeCost(costs[field][0], chosen)]];
    }
    return [
      [`${title} before`, describeCost(costs[field][1], before)],
      [`${title} after`, describeCost(costs[field][0], chosen)],
      [`${title} change`, formatPoints(shareChange(costs[field], columns))],
    ];
  });
}
