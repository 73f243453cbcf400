// Shares and amounts of costs.
import type { Column, Columns, Cost, Costs } from "../api";

export const noCost: Cost = [0, 0];

// Shares go by weight, since the period of an event can change from sample to sample.
export function shareOf(cost: Cost | undefined, whole: Cost): number {
  const [samples, weight] = cost ?? noCost;

  if (whole[1] !== 0) {
    return weight / whole[1];
  }
  return whole[0] !== 0 ? samples / whole[0] : 0;
}

export function shareIn(costs: Cost[], columns: Columns, index: number): number {
  return shareOf(costs[index], columns.list[index]?.total ?? noCost);
}

// In the column's unit, for one run or one second.
export function amountOf(cost: Cost | undefined, column: Column): number {
  return (cost ?? noCost)[1] * column.amountPerWeight;
}

export function shareChange(costs: Cost[], columns: Columns): number {
  return shareIn(costs, columns, 0) - shareIn(costs, columns, 1);
}

// What a box is as wide as. In a comparison both sides count, so that removed code has a place.
export function sizeOf(costs: Cost[], columns: Columns): number {
  const share = shareIn(costs, columns, 0);
  return columns.isComparison ? (share + shareIn(costs, columns, 1)) / 2 : share;
}

export function addCost(left: Cost = noCost, right: Cost = noCost): Cost {
  return [left[0] + right[0], left[1] + right[1]];
}

export function addCosts(sums: Cost[], costs: Cost[]): Cost[] {
  return costs.map((cost, index) => addCost(sums[index], cost));
}

// `order` is `name`, `detail`, or `self` or `total` with `:COLUMN` or `:change`.
export function sortValue(
  row: Costs & { name: string; detail: string },
  order: string,
  columns: Columns,
): number | string {
  const [field, column] = order.split(":");
  if (field === "name" || field === "detail") {
    return row[field];
  }

  const costs = field === "self" ? row.self : row.total;
  return column === "change"
    ? shareChange(costs, columns)
    : shareIn(costs, columns, Number(column));
}

export function compareValues(left: number | string, right: number | string): number {
  return left < right ? -1 : Number(left > right);
}
