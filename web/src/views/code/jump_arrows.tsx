// Draws the jumps between the rows of a listing in its margin.
import type { JSX } from "preact";
import type { Assembly } from "./assembly_rows";

export const codeRowHeight = 20;

const mostLanes = 8;
const lanePixels = 6;
const tipPixels = 8;

// The jumps to one row share a lane.
export interface Bundle {
  target: number;
  sources: number[];
  top: number;
  bottom: number;
  lane: number; // From the code outwards. Without a free one, only its ends are drawn.
}

function gather({ rows, rowOfInstruction }: Assembly): Bundle[] {
  const bundles = new Map<number, Bundle>();

  rows.forEach(({ instruction }, row) => {
    const target = rowOfInstruction[instruction?.jump ?? -1];
    if (target === undefined) {
      return;
    }

    const bundle = bundles.get(target) ?? {
      target,
      sources: [],
      top: target,
      bottom: target,
      lane: -1,
    };
    bundle.sources.push(row);
    bundle.top = Math.min(bundle.top, row);
    bundle.bottom = Math.max(bundle.bottom, row);
    bundles.set(target, bundle);
  });
  return [...bundles.values()];
}

// Short ones lie nearest to the code.
export function layOutJumps(assembly: Assembly): Bundle[] {
  const bundles = gather(assembly).sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
  const takenLanes = new Uint8Array(assembly.rows.length);

  for (const bundle of bundles) {
    const passed = takenLanes.subarray(bundle.top, bundle.bottom + 1);
    const taken = passed.reduce((lanes, ofRow) => lanes | ofRow, 0);
    const lowestFree = ~taken & (taken + 1);

    if (lowestFree < 1 << mostLanes) {
      bundle.lane = Math.log2(lowestFree);
      passed.forEach((lanes, index) => (passed[index] = lanes | lowestFree));
    }
  }
  return bundles;
}

export function marginWidth(bundles: Bundle[]): number {
  const lanes = bundles.reduce((most, { lane }) => Math.max(most, lane + 1), 0);
  return tipPixels + 2 + lanes * lanePixels;
}

function strokesOf(bundle: Bundle, row: number, width: number): string {
  const middle = codeRowHeight / 2;
  const x = width - tipPixels - Math.max(0, bundle.lane) * lanePixels - 1;
  const isEnd = bundle.target === row || bundle.sources.includes(row);

  const top = row > bundle.top ? 0 : middle;
  const bottom = row < bundle.bottom ? codeRowHeight : middle;
  return [
    bundle.lane >= 0 || isEnd ? `M${x} ${top}V${bottom}` : "",
    isEnd ? `M${x} ${middle}H${width}` : "",
    bundle.target === row ? "m-4 -3l4 3l-4 3" : "",
  ].join("");
}

interface Props {
  bundles: Bundle[];
  row: number;
  width: number;
  pointedRow: number;
}

export function JumpArrows({ bundles, row, width, pointedRow }: Props): JSX.Element {
  function classOf({ target, sources, bottom }: Bundle): string {
    if (target === pointedRow || sources.includes(pointedRow)) {
      return "pointed";
    }
    return bottom > target ? "backward" : "";
  }

  return (
    <svg class="jumps" width={width} height={codeRowHeight} aria-hidden>
      {bundles
        .filter(({ top, bottom }) => top <= row && row <= bottom)
        .map((bundle) => (
          <path class={classOf(bundle)} d={strokesOf(bundle, row, width)} />
        ))}
    </svg>
  );
}
