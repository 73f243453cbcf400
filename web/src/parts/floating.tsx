// Menus and tooltips, which stand beside a point and stay inside the window.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Point } from "../session";

const margin = 8;

interface Props {
  at: Point;
  role: "menu" | "tooltip";
  children: ComponentChildren;
}

export function Floating({ at, role, children }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const box = element.current as HTMLDivElement;
    const gap = role === "tooltip" ? 16 : 0;
    const fitsBelow = at.clientY + gap + box.offsetHeight + margin < innerHeight;

    const left = Math.min(at.clientX + gap, innerWidth - box.offsetWidth - margin);
    const top = fitsBelow ? at.clientY + gap : at.clientY - gap - box.offsetHeight;
    box.style.translate = `${Math.max(margin, left)}px ${Math.max(margin, top)}px`;
  });

  return (
    <div ref={element} class="floating" role={role}>
      {children}
    </div>
  );
}

export function Facts({ facts }: { facts: [name: string, value: string][] }): JSX.Element {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value !== "")
        .flatMap(([name, value]) => [<dt>{name}</dt>, <dd>{value}</dd>])}
    </dl>
  );
}
