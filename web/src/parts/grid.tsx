// A table that renders only the rows in sight. Tables, trees and listings are all made of it.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { range, rowsInSight, useViewport } from "../hooks/use_viewport";
import { useSession, type Point, type Target } from "../session";
import { GridHeader, type Sorting } from "./grid_header";

export interface GridColumn<Row> {
  title: string;
  width: string; // As for grid-template-columns.
  isNumber?: boolean;
  order?: string;
  cell: (row: Row, index: number) => ComponentChildren;
}

export interface GridProps<Row> {
  label: string;
  columns: GridColumn<Row>[];
  count: number;
  rowAt: (index: number) => Row | undefined;
  rowHeight?: number;
  sorting?: Sorting;

  // The cursor goes to this row whenever the object changes.
  goTo?: { row: number } | undefined;

  targetOf?: (row: Row) => Target | undefined;
  classOf?: (row: Row) => string;
  onSight?: (first: number, end: number) => void;
  onHover?: (row: Row | undefined) => void;
  onSelect?: (row: Row) => void;
  onOpen?: (row: Row) => void;

  // Returns the row for the cursor, if it has used the key.
  onKey?: (key: string, row: Row, index: number) => number | undefined;
}

const headerHeight = 28;

function movedBy(key: string, cursor: number, page: number): number | undefined {
  const places: Record<string, number> = {
    ArrowDown: cursor + 1,
    ArrowUp: cursor - 1,
    PageDown: cursor + page,
    PageUp: cursor - page,
    Home: 0,
    End: Infinity,
  };
  return places[key];
}

function scrollToRow(scroller: HTMLElement, top: number, rowHeight: number, centres: boolean) {
  const room = scroller.clientHeight - headerHeight - rowHeight;

  if (top < scroller.scrollTop || top > scroller.scrollTop + room) {
    const nearest = top < scroller.scrollTop ? top : top - room;
    scroller.scrollTop = centres ? top - room / 2 : nearest;
  }
}

function placeBelowCursor(scroller: HTMLElement | null): Point {
  const box = scroller?.querySelector("[aria-selected=true]")?.getBoundingClientRect();
  return { clientX: (box?.left ?? 0) + 200, clientY: box?.bottom ?? 0 };
}

function useGridCursor<Row>(props: GridProps<Row>, rowHeight: number) {
  const session = useSession();
  const [scroller, viewport] = useViewport();
  const [cursor, setCursor] = useState(-1);
  const targetOf = (row: Row | undefined) => row && props.targetOf?.(row);

  function moveTo(wanted: number, isJump: boolean) {
    const index = Math.max(0, Math.min(props.count - 1, wanted));
    const row = props.rowAt(index);

    setCursor(index);
    scrollToRow(scroller.current as HTMLElement, index * rowHeight, rowHeight, isJump);
    if (!isJump && row) {
      session.pointed.current = targetOf(row);
      props.onSelect?.(row);
    }
  }

  function openMenu(row: Row | undefined, event: Event, at: Point) {
    const target = targetOf(row);
    if (target) {
      event.preventDefault();
      session.openMenu(target, at);
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = props.rowAt(cursor);
    const page = Math.floor(viewport.height / rowHeight) - 2;
    const next = (row && props.onKey?.(event.key, row, cursor)) ?? movedBy(event.key, cursor, page);

    if (next !== undefined) {
      event.preventDefault();
      moveTo(next, false);
    } else if (event.key === "Enter" && row && event.target === scroller.current) {
      props.onOpen?.(row);
    } else if (event.key === "m") {
      openMenu(row, event, placeBelowCursor(scroller.current));
    }
  }

  useLayoutEffect(() => props.goTo && moveTo(props.goTo.row, true), [props.goTo]);
  return { scroller, viewport, cursor, moveTo, openMenu, onKeyDown };
}

export function Grid<Row extends object>(props: GridProps<Row>): JSX.Element {
  const { columns, count, rowHeight = 26 } = props;
  const { pointed } = useSession();
  const { scroller, viewport, cursor, moveTo, openMenu, onKeyDown } = useGridCursor(
    props,
    rowHeight,
  );

  const { first, end } = rowsInSight(viewport, rowHeight, count);
  useLayoutEffect(() => props.onSight?.(first, end), [first, end]);

  function hover(row: Row | undefined) {
    const shown = row ?? props.rowAt(cursor);
    pointed.current = shown && props.targetOf?.(shown);
    props.onHover?.(row);
  }

  function renderRow(index: number) {
    const row = props.rowAt(index);
    return (
      <div
        key={index}
        role="row"
        class={row && props.classOf?.(row)}
        aria-selected={index === cursor}
        style={{ height: rowHeight }}
        onClick={() => moveTo(index, false)}
        onDblClick={() => row && props.onOpen?.(row)}
        onContextMenu={(event) => openMenu(row, event, event)}
        onMouseEnter={() => hover(row)}
      >
        {columns.map((column) => (
          <div role="gridcell" class={column.isNumber ? "number" : undefined}>
            {row && column.cell(row, index)}
          </div>
        ))}
        {row && props.targetOf?.(row) && (
          <button
            class="more"
            tabIndex={-1}
            aria-label="Actions"
            onClick={(event) => openMenu(row, event, event)}
          >
            ⋯
          </button>
        )}
      </div>
    );
  }

  return (
    <div
      ref={scroller}
      class="grid"
      role="grid"
      tabIndex={0}
      aria-label={props.label}
      aria-rowcount={count}
      style={{ "--columns": columns.map((column) => column.width).join(" ") }}
      onKeyDown={onKeyDown}
      onMouseLeave={() => hover(undefined)}
    >
      <GridHeader columns={columns} sorting={props.sorting} />
      <div class="rows" style={{ height: count * rowHeight, paddingTop: first * rowHeight }}>
        {range(first, end).map(renderRow)}
      </div>
      {count === 0 && <p class="no-rows">Nothing to show</p>}
    </div>
  );
}
