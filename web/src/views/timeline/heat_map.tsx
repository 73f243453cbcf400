// Time in two dimensions: each column is a period, usually a second, and runs from top to bottom.
// What recurs, such as a timer or a pause, shows as a pattern.
import type { DOMAttributes, JSX, TargetedPointerEvent } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../../hooks/use_answer";
import { range, useViewport } from "../../hooks/use_viewport";
import { themeColour } from "../../model/colours";
import { describeSpan, type Span } from "../../model/filters";
import { formatDuration } from "../../model/format";
import { Canvas } from "../../parts/canvas";
import { Facts, Floating } from "../../parts/floating";
import { roundUp, TimeAxis } from "../../parts/time_area";
import { useSession, type Point } from "../../session";
import { formatRate } from "./rate_graph";
import type { TimeProps } from "./timeline";

const rows = 50;
const mostColumns = 1200;
const fewestColumns = 10;
const second = 1e9;

interface Cells extends Span {
  period: number;
  columns: number;
}

function cellsOver({ start, end }: Span): Cells {
  const length = end - start;
  const period =
    length < fewestColumns * second
      ? Math.max(rows, roundUp(length / (4 * fewestColumns)))
      : Math.max(second, roundUp(length / mostColumns));

  const first = start - (start % period);
  const columns = Math.ceil((end - first) / period);
  return { start: first, end: first + columns * period, period, columns };
}

function spanOfCells({ start, period }: Cells, one: number, other: number): Span {
  const timeAt = (cell: number) => start + (cell * period) / rows;
  return { start: timeAt(Math.min(one, other)), end: timeAt(Math.max(one, other) + 1) };
}

function useCellDrag(cells: Cells, onChoose: (span: Span) => void) {
  const [pointer, setPointer] = useState<Point & { cell: number }>();
  const [anchor, setAnchor] = useState<number>();

  function cellAt(event: TargetedPointerEvent<HTMLElement>): number {
    const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
    const index = (part: number, count: number) =>
      Math.max(0, Math.min(count - 1, Math.floor(part * count)));
    return (
      index((event.clientX - left) / width, cells.columns) * rows +
      index((event.clientY - top) / height, rows)
    );
  }

  const handlers: DOMAttributes<HTMLDivElement> = {
    onPointerMove: (event) =>
      setPointer({ clientX: event.clientX, clientY: event.clientY, cell: cellAt(event) }),
    onPointerLeave: () => setPointer(undefined),
    onPointerDown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      setAnchor(event.button === 0 ? cellAt(event) : undefined);
    },
    onPointerUp(event) {
      setAnchor(undefined);
      if (anchor !== undefined) {
        onChoose(spanOfCells(cells, anchor, cellAt(event)));
      }
    },
  };

  const ends = pointer && [anchor ?? pointer.cell, pointer.cell];
  const marked = ends ? range(Math.min(...ends), Math.max(...ends) + 1) : [];
  return { pointer, marked, handlers };
}

export function HeatMap({ span, onChoose }: TimeProps): JSX.Element {
  const { isDark } = useSession();
  const [element, { width, height }] = useViewport();
  const cells = cellsOver(span);
  const { pointer, marked, handlers } = useCellDrag(cells, onChoose);

  const { answer, error, isLoading } = useAnswer("rate", {
    start: cells.start,
    end: cells.end,
    bins: cells.columns * rows,
  });
  const { weights = [], unit = "count" } = isLoading ? {} : (answer ?? {});
  const largest = weights.reduce((most, weight) => Math.max(most, weight), 1);
  const cellTime = cells.period / rows;

  function paintCells(
    context: CanvasRenderingContext2D,
    chosen: number[],
    alphaOf: (cell: number) => number,
  ) {
    const [cellWidth, cellHeight] = [width / cells.columns, height / rows];
    const gap = Number(cellWidth > 6);

    for (const cell of chosen) {
      context.globalAlpha = alphaOf(cell);
      context.fillRect(
        Math.floor(cell / rows) * cellWidth,
        (cell % rows) * cellHeight,
        cellWidth - gap,
        cellHeight - gap,
      );
    }
  }

  function paintHeat(context: CanvasRenderingContext2D) {
    const used = range(0, weights.length).filter((cell) => weights[cell] !== 0);
    context.fillStyle = themeColour("heat");
    paintCells(context, used, (cell) => 0.08 + (0.92 * (weights[cell] ?? 0)) / largest);
  }

  function paintMarked(context: CanvasRenderingContext2D) {
    context.fillStyle = themeColour("accent");
    paintCells(context, marked, () => 0.55);
  }

  const markedWeight = marked.reduce((sum, cell) => sum + (weights[cell] ?? 0), 0);
  const markedSpan = spanOfCells(cells, marked[0] ?? 0, marked.at(-1) ?? 0);

  return (
    <div class="heat-map" aria-busy={isLoading}>
      <TimeAxis span={cells} width={width} />
      <div ref={element} class="cells" role="img" aria-label="Heat map" {...handlers}>
        <Canvas {...{ width, height }} paint={paintHeat} inputs={[answer, isLoading, isDark]} />
        <Canvas {...{ width, height }} paint={paintMarked} />
      </div>
      <p class="footnote">
        {error ||
          `Each column is ${formatDuration(cells.period)} from top to bottom, in cells of ${formatDuration(cellTime)}. ` +
            `The strongest colour is ${formatRate(largest, unit, cellTime)}.`}
      </p>
      {pointer && (
        <Floating at={pointer} role="tooltip">
          <Facts
            facts={[
              [describeSpan(markedSpan), formatRate(markedWeight, unit, marked.length * cellTime)],
            ]}
          />
        </Floating>
      )}
    </div>
  );
}
