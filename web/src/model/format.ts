// Numbers with their units, spelt as the command line spells them.
import type { Column, Cost, Unit } from "../api";
import { amountOf, shareOf } from "./costs";

const wholeNumbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

function scaled(value: number, units: string[]): string {
  let index = 0;
  for (; value >= 999.5 && index < units.length - 1; index++) {
    value /= 1000;
  }

  const text = index === 0 || value >= 99.95 ? formatCount(value) : value.toPrecision(3);
  return `${text} ${units[index] ?? ""}`;
}

export function formatCount(count: number): string {
  return wholeNumbers.format(count);
}

export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${Math.round(count) === 1 ? "" : "s"}`;
}

export function formatDuration(nanoseconds: number): string {
  return scaled(nanoseconds, ["ns", "µs", "ms", "s"]);
}

export function formatBytes(bytes: number): string {
  return scaled(bytes, ["B", "kB", "MB", "GB", "TB"]);
}

export function formatWeight(weight: number, unit: Unit): string {
  if (unit === "count") {
    return weight < 1e6
      ? countOf(weight, "event")
      : `${scaled(weight, ["", "k", "M", "G"])} events`;
  }
  return unit === "bytes" ? formatBytes(weight) : formatDuration(weight);
}

export function formatShare(share: number): string {
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}

// A difference of shares, in percentage points.
export function formatPoints(change: number): string {
  return `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(1)} pt`;
}

export function formatAmount(cost: Cost | undefined, column: Column): string {
  return formatWeight(amountOf(cost, column), column.unit) + (column.isPerSecond ? "/s" : "");
}

export function describeCost(cost: Cost | undefined, column: Column): string {
  const share = formatShare(shareOf(cost, column.total));
  return `${share} · ${formatAmount(cost, column)} · ${countOf(cost?.[0] ?? 0, "sample")}`;
}

// A moment, with as many digits as tell it from another that is `step` away.
export function formatMoment(nanoseconds: number, step: number): string {
  const digits = Math.min(9, Math.max(0, Math.ceil(9 - Math.log10(step))));
  return `${(nanoseconds / 1e9).toFixed(digits)} s`;
}
