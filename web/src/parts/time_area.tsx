// An area whose width is a span of time. Dragging across it chooses a part.
import type { CSSProperties, ComponentChildren, JSX, TargetedPointerEvent } from "preact";
import { useState } from "preact/hooks";
import { range } from "../hooks/use_viewport";
import { describeSpan, type Span } from "../model/filters";
import { formatDuration, formatMoment } from "../model/format";
import type { Point } from "../session";
import { Facts, Floating } from "./floating";

const shortestDragPixels = 4;

interface Props {
  span: Span;
  label: string;
  onChoose: (span: Span) => void;

  // For the tooltip. `position` goes from 0 to 1.
  factsAt?: (position: number, y: number) => [string, string][];
  children: ComponentChildren;
}

interface Pointer extends Point {
  position: number;
  y: number;
  width: number;
}

export function styleOfSpan(part: Span, whole: Span): CSSProperties {
  const percent = (time: number) => (100 * time) / (whole.end - whole.start);
  return {
    left: `${percent(part.start - whole.start)}%`,
    width: `${percent(part.end - part.start)}%`,
  };
}

function pointerOf(event: TargetedPointerEvent<HTMLElement>): Pointer {
  const { left, top, width } = event.currentTarget.getBoundingClientRect();
  const { clientX, clientY } = event;
  const position = Math.max(0, Math.min(1, (clientX - left) / width));
  return { clientX, clientY, position, y: clientY - top, width };
}

export function TimeArea({ span, label, onChoose, factsAt, children }: Props): JSX.Element {
  const [pointer, setPointer] = useState<Pointer>();
  const [anchor, setAnchor] = useState<Pointer>();

  const timeAt = ({ position }: Pointer) => span.start + position * (span.end - span.start);
  const draggedTo = (end: Pointer | undefined): Span | undefined => {
    if (!anchor || !end || Math.abs(end.clientX - anchor.clientX) < shortestDragPixels) {
      return undefined;
    }
    const times = [timeAt(anchor), timeAt(end)];
    return { start: Math.min(...times), end: Math.max(...times) };
  };

  function onPointerDown(event: TargetedPointerEvent<HTMLElement>) {
    if (event.button === 0) {
      event.currentTarget.setPointerCapture(event.pointerId);
      setAnchor(pointerOf(event));
    }
  }

  function onPointerUp(event: TargetedPointerEvent<HTMLElement>) {
    const chosen = draggedTo(pointerOf(event));
    setAnchor(undefined);
    if (chosen) {
      onChoose(chosen);
    }
  }

  const dragged = draggedTo(pointer);
  const factsOf = (at: Pointer): [string, string][] =>
    dragged
      ? [[describeSpan(dragged), formatDuration(dragged.end - dragged.start)]]
      : [
          ["At", formatMoment(timeAt(at), (span.end - span.start) / at.width)],
          ...(factsAt?.(at.position, at.y) ?? []),
        ];

  return (
    <div
      class="time-area"
      aria-label={label}
      onPointerMove={(event) => setPointer(pointerOf(event))}
      onPointerLeave={() => setPointer(undefined)}
      {...{ onPointerDown, onPointerUp }}
    >
      {children}
      {dragged && <div class="span chosen" style={styleOfSpan(dragged, span)} />}
      {pointer && !dragged && <div class="needle" style={{ left: `${100 * pointer.position}%` }} />}
      {pointer && (
        <Floating at={pointer} role="tooltip">
          <Facts facts={factsOf(pointer)} />
        </Floating>
      )}
    </div>
  );
}

// The least of 1, 2 and 5 times a power of ten that is not below the value.
export function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((factor) => factor * power >= value) ?? 10);
}

export function TimeAxis({ span, width }: { span: Span; width: number }): JSX.Element {
  const step = roundUp(Math.max(1, ((span.end - span.start) * 100) / Math.max(width, 100)));
  const ticks = range(Math.ceil(span.start / step), Math.ceil(span.end / step));

  return (
    <div class="axis" aria-hidden>
      {ticks.map((tick) => (
        <span style={styleOfSpan({ start: tick * step, end: (tick + 1) * step }, span)}>
          {formatMoment(tick * step, step)}
        </span>
      ))}
    </div>
  );
}
