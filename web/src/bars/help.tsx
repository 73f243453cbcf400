// The list of keys.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useSession } from "../session";

const keys: [keys: string, effect: string, needsServer?: boolean][] = [
  ["1 … 9", "Go to a view"],
  ["↑ ↓ ← →", "Move in a table, tree or flame graph"],
  ["Enter", "Zoom into a box, show a function's code, or follow a call"],
  ["*", "Open the hottest path of a tree"],
  ["/", "Search"],
  ["Esc", "Clear the search, then the zoom"],
  ["m", "The menu of a function"],
  ["f", "Focus: keep the stacks that hold it", true],
  ["x", "Exclude the stacks that hold it", true],
  ["o", "Fold it into its callers", true],
  ["u", "Undo the last filter", true],
  ["c", "Show its callers and callees"],
  ["s", "Show its code"],
  ["y", "Copy its name"],
];

export function Help({ onClose }: { onClose: () => void }): JSX.Element {
  const { backend, overview } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} aria-label="Keys" onClose={onClose} onClick={onClose}>
      <h2>Keys</h2>
      <dl class="facts">
        {keys
          .filter(([, , needsServer]) => backend.isLive || !needsServer)
          .flatMap(([key, effect]) => [
            <dt>
              <kbd>{key}</kbd>
            </dt>,
            <dd>{effect}</dd>,
          ])}
      </dl>
      <p class="faint">
        They act on what is under the pointer or the cursor. hotlens {overview.version}
      </p>
    </dialog>
  );
}
