// The size and the scroll position of an element.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Viewport {
  width: number;
  height: number;
  top: number;
}

export function useViewport(): [RefObject<HTMLDivElement>, Viewport] {
  const element = useRef<HTMLDivElement>(null);
  const [viewport, setViewport] = useState({ width: 0, height: 0, top: 0 });

  useLayoutEffect(() => {
    const target = element.current as HTMLDivElement;
    const measure = () => {
      const now = { width: target.clientWidth, height: target.clientHeight, top: target.scrollTop };
      setViewport((old) => (JSON.stringify(old) === JSON.stringify(now) ? old : now));
    };

    const observer = new ResizeObserver(measure);
    observer.observe(target);
    target.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => observer.disconnect();
  }, []);

  return [element, viewport];
}

// The rows that are in sight, with a few to spare.
export function rowsInSight(
  { top, height }: Viewport,
  rowHeight: number,
  count: number,
): { first: number; end: number } {
  const end = Math.min(count, Math.ceil((top + height) / rowHeight) + 3);
  return { first: Math.min(end, Math.max(0, Math.floor(top / rowHeight) - 3)), end };
}

export function range(first: number, end: number): number[] {
  return Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
}
