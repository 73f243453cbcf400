// The frame of the views that are about one function: the chosen one, or else the hottest.
import type { ComponentChildren, JSX } from "preact";
import { useAnswer } from "../hooks/use_answer";
import { idOf } from "../model/names";
import { Loaded } from "../parts/status";
import { useSession } from "../session";

export function WithFunction({
  children,
}: {
  children: (id: string) => ComponentChildren;
}): JSX.Element {
  const chosen = useSession().state.function;
  const hottest = useAnswer("table", chosen ? undefined : { by: "function", count: 20 });

  if (chosen) {
    return <>{children(chosen)}</>;
  }
  return (
    <Loaded asked={hottest}>
      {({ rows }) => {
        const first = rows.find((row) => row.function)?.function;
        return first && children(idOf(first));
      }}
    </Loaded>
  );
}
