// Rows of boxes to point at, click and walk through with the arrow keys.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useViewport } from "../hooks/use_viewport";
import { useSession, type Point, type Target } from "../session";
import { boxHeight, paintBoxes, stepFrom, widestOf, type Box, type BoxRows } from "./box_paint";
import { Canvas } from "./canvas";
import { Floating } from "./floating";

interface Props<Item> {
  label: string;
  rows: BoxRows<Item>;
  home?: Box<Item> | undefined; // Where the keys start. It is kept in sight.
  onSight?: (rows: number) => void; // How many rows reach the bottom of the view.
  fillOf: (item: Item) => string; // Asked only of boxes in sight, and again when the rows change.
  targetOf: (item: Item) => Target | undefined;
  describe: (item: Item) => ComponentChildren;
  onOpen: (box: Box<Item>) => void;
}

interface Cursor<Item> {
  rows: BoxRows<Item>;
  box: Box<Item>;
  at: Point;
}

function reveal(scroller: HTMLElement, depth: number, rowsBelow: number) {
  const least = (depth + 1 + rowsBelow) * boxHeight - scroller.clientHeight;
  scroller.scrollTop = Math.min(depth * boxHeight, Math.max(scroller.scrollTop, least));
}

// Rows with one box tell little. If they would fill much of the view, it starts near their end.
function skipTrunk<Item>(scroller: HTMLElement, rows: BoxRows<Item>) {
  const fork = rows.findIndex((row) => !row.some((box) => box.right - box.left > 0.97));
  const isLong = fork * boxHeight > 0.4 * scroller.clientHeight;
  scroller.scrollTop = isLong ? (fork - 3) * boxHeight : 0;
}

function useBoxCursor<Item>({ rows, home, targetOf, onOpen }: Props<Item>) {
  const session = useSession();
  const [scroller, viewport] = useViewport();
  const [latest, setCursor] = useState<Cursor<Item>>();
  const cursor = latest?.rows === rows ? latest : undefined;

  const element = () => scroller.current as HTMLElement;
  useLayoutEffect(() => {
    if (home?.depth === 0) {
      skipTrunk(element(), rows);
    } else if (home) {
      reveal(element(), home.depth, 10);
    }
  }, [home?.depth]);

  function pointAt(box: Box<Item> | undefined, at: Point) {
    setCursor(box && { rows, box, at: { clientX: at.clientX, clientY: at.clientY } });
    session.pointed.current = box && targetOf(box.item);
  }

  function boxAt({ clientX, clientY }: Point): Box<Item> | undefined {
    const { left, top } = element().getBoundingClientRect();
    const position = (clientX - left) / viewport.width;
    const row = rows[Math.floor((clientY - top + viewport.top) / boxHeight)];
    return row?.find((box) => box.left <= position && position < box.right);
  }

  function openMenu(box: Box<Item> | undefined, event: Event, at: Point) {
    const target = box && targetOf(box.item);
    if (target) {
      event.preventDefault();
      setCursor(undefined);
      session.openMenu(target, at);
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    const from = cursor?.box ?? home ?? widestOf(rows[0]);

    if (from && event.key.startsWith("Arrow") && !event.altKey) {
      const box = stepFrom(rows, from, event.key);
      event.preventDefault();
      reveal(element(), box.depth, 0);

      const { left, top } = element().getBoundingClientRect();
      const clientY = top + (box.depth + 0.5) * boxHeight - element().scrollTop;
      pointAt(box, { clientX: left + box.left * viewport.width, clientY });
    } else if (cursor && event.key === "Enter") {
      onOpen(cursor.box);
    } else if (cursor && event.key === "m") {
      openMenu(cursor.box, event, cursor.at);
    }
  }

  const handlers = {
    onKeyDown,
    onMouseMove: (event: MouseEvent) => pointAt(boxAt(event), event),
    onMouseLeave: (event: MouseEvent) => pointAt(undefined, event),
    onContextMenu: (event: MouseEvent) => openMenu(boxAt(event), event, event),
    onClick: (event: MouseEvent) => [boxAt(event)].forEach((box) => box && onOpen(box)),
  };
  return { scroller, viewport, cursor, handlers };
}

export function BoxCanvas<Item>(props: Props<Item>): JSX.Element {
  const { rows } = props;
  const { scroller, viewport, cursor, handlers } = useBoxCursor(props);

  const sightedRows = Math.ceil((viewport.top + viewport.height) / boxHeight);
  useLayoutEffect(() => props.onSight?.(sightedRows), [sightedRows]);

  const outline = cursor && {
    left: cursor.box.left * viewport.width,
    width: (cursor.box.right - cursor.box.left) * viewport.width,
    top: cursor.box.depth * boxHeight,
    height: boxHeight - 1,
  };

  return (
    <div
      ref={scroller}
      class="boxes"
      role="application"
      tabIndex={0}
      aria-label={props.label}
      {...handlers}
    >
      <div style={{ height: rows.length * boxHeight }}>
        <Canvas
          width={viewport.width}
          height={Math.min(viewport.height, rows.length * boxHeight)}
          paint={(context) => paintBoxes(context, rows, viewport, props.fillOf)}
          inputs={[rows, viewport.top]}
        />
        {outline && <div class="outline" style={outline} />}
      </div>
      {cursor && (
        <Floating at={cursor.at} role="tooltip">
          <p class="full-name">{cursor.box.name}</p>
          {props.describe(cursor.box.item)}
        </Floating>
      )}
    </div>
  );
}
