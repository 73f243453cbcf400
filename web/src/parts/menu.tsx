// The menu of a function or a row.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { actionsFor } from "../actions";
import { useSession, type Point, type Target } from "../session";
import { Floating } from "./floating";
import { FunctionName } from "./function_name";

interface Props {
  target: Target;
  at: Point;
  onClose: () => void;
}

export function Menu({ target, at, onClose }: Props): JSX.Element {
  const actions = actionsFor(useSession(), target);
  const backdrop = useRef<HTMLDivElement>(null);
  const items = () => [...(backdrop.current?.querySelectorAll("button") ?? [])];

  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    items()[0]?.focus();
    return () => opener?.focus({ preventScroll: true });
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    const position = items().indexOf(document.activeElement as HTMLButtonElement);
    event.stopPropagation();

    if (event.key === "Escape" || event.key === "Tab") {
      onClose();
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const step = event.key === "ArrowDown" ? 1 : -1;
      items()
        .at((position + step) % actions.length)
        ?.focus();
    } else {
      items()[actions.findIndex((action) => action.key === event.key)]?.click();
    }
  }

  function onContextMenu(event: MouseEvent) {
    event.preventDefault();
    onClose();
  }

  return (
    <div ref={backdrop} class="backdrop" onClick={onClose} {...{ onKeyDown, onContextMenu }}>
      <Floating at={at} role="menu">
        <FunctionName name={target.name} />
        {actions.map((action) => (
          <button role="menuitem" onClick={action.run}>
            <span>{action.title}</span>
            {action.key && <kbd aria-hidden>{action.key}</kbd>}
          </button>
        ))}
      </Floating>
    </div>
  );
}
