// What a view shows in place of its content, or while that is out of date.
import type { ComponentChildren, JSX } from "preact";
import type { Columns } from "../api";
import type { Asked } from "../hooks/use_answer";
import { useSession } from "../session";

interface NoticeProps {
  title: string;
  isError?: boolean;
  children?: ComponentChildren;
}

export function Notice({ title, isError = false, children }: NoticeProps): JSX.Element {
  return (
    <div class={isError ? "notice error" : "notice"} role={isError ? "alert" : "status"}>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function UndoButton(): JSX.Element | null {
  const { state, navigate } = useSession();
  const undo = () => navigate({ filters: state.filters.slice(0, -1) });

  return state.filters.length > 0 ? <button onClick={undo}>Undo the last filter</button> : null;
}

function isEmpty(answer: object): boolean {
  const { columns } = answer as { columns?: Columns };
  const shown = columns?.isComparison ? columns.list : columns?.list.slice(0, 1);
  return shown?.every((column) => column.total[0] === 0) ?? false;
}

interface LoadedProps<Answer> {
  asked: Asked<Answer>;
  children: (answer: Answer) => ComponentChildren;
}

function contentOf<Answer extends object>({ asked, children }: LoadedProps<Answer>) {
  if (asked.error) {
    return (
      <Notice title="This cannot be shown" isError>
        <p>{asked.error}</p>
        <UndoButton />
      </Notice>
    );
  }
  if (!asked.answer) {
    return <p class="waiting">Loading…</p>;
  }
  if (isEmpty(asked.answer)) {
    return (
      <Notice title="No samples">
        <p>The filters leave no sample of this event.</p>
        <UndoButton />
      </Notice>
    );
  }
  return children(asked.answer);
}

export function Loaded<Answer extends object>(props: LoadedProps<Answer>): JSX.Element {
  return (
    <div class="loaded" aria-busy={props.asked.isLoading}>
      {contentOf(props)}
    </div>
  );
}
