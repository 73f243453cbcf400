// A track for each thread, grouped by process. Only those in sight are asked for.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Process, Thread, Tracks as TracksAnswer } from "../../api";
import { useAnswer } from "../../hooks/use_answer";
import { range, rowsInSight, useViewport } from "../../hooks/use_viewport";
import { keptThreads, listThreads, threadsOf, without } from "../../model/filters";
import { holdsText } from "../../model/names";
import { Canvas } from "../../parts/canvas";
import { Legend } from "../../parts/controls";
import { TimeArea } from "../../parts/time_area";
import { useSession } from "../../session";
import { binsFor } from "./rate_graph";
import type { TimeProps } from "./timeline";
import { colourOfLine, paintTrack, trackFacts, trackHeight } from "./track_paint";

const binPixels = 2;

// Rows are asked for in blocks, so that scrolling a little needs no new answer.
const blockRows = 16;

// Without a thread, the heading of a process.
interface Row {
  process: Process;
  thread?: Thread;
}

function rowsOf(processes: Process[], search: string): Row[] {
  return processes.flatMap((process) => {
    const threads = process.threads.filter(({ name, tid }) =>
      holdsText(`${process.name} ${name} ${tid}`, search),
    );
    return threads.length > 0
      ? [{ process }, ...threads.map((thread) => ({ process, thread }))]
      : [];
  });
}

function RowLabel({ row, kept }: { row: Row; kept: Set<number> }): JSX.Element {
  const { overview, state, navigate } = useSession();
  const { process, thread } = row;
  const ids = (thread ? [thread] : process.threads).map(({ id }) => id);
  const name = (thread ?? process).name || "[unknown]";
  const isKept = ids.some((id) => kept.has(id));

  // One step takes the place of all that chose threads.
  function keepOnly(wanted: Set<number>) {
    const all = threadsOf(overview.processes).map(({ id }) => id);
    const dropped = all.filter((id) => !wanted.has(id));
    const step =
      wanted.size > 0 && wanted.size < dropped.length
        ? `threads:${listThreads([...wanted])}`
        : `drop-threads:${listThreads(dropped)}`;

    const others = without(state.filters, "threads", "drop-threads");
    navigate({ filters: dropped.length > 0 ? [...others, step] : others });
  }

  function toggle() {
    const wanted = new Set(kept);
    ids.forEach((id) => (isKept ? wanted.delete(id) : wanted.add(id)));
    keepOnly(wanted);
  }

  return (
    <div class={thread ? "track-label" : "track-label process"}>
      <input type="checkbox" aria-label={`Keep ${name}`} checked={isKept} onChange={toggle} />
      {thread ? (
        <button
          class="text"
          title={`Show the flame chart of ${name}`}
          aria-pressed={state.thread === String(thread.id)}
          onClick={() => navigate({ thread: String(thread.id) })}
        >
          {name}
        </button>
      ) : (
        <b class="text">{name}</b>
      )}
      <span class="faint">{thread ? thread.tid : `pid ${process.pid}`}</span>
      <button class="only" aria-label={`Only ${name}`} onClick={() => keepOnly(new Set(ids))}>
        only
      </button>
    </div>
  );
}

// A thread that is dropped stays in sight, faded.
function classOfTrack(thread: Thread | undefined, kept: Set<number>): string {
  if (!thread) {
    return "track process";
  }
  return kept.has(thread.id) ? "track" : "track dropped";
}

function TrackCanvas({
  answer,
  thread,
  width,
}: {
  answer: TracksAnswer;
  thread: Thread;
  width: number;
}) {
  const { isDark } = useSession();
  const track = answer.threads.indexOf(thread.id);
  const paint = (context: CanvasRenderingContext2D) =>
    paintTrack(context, answer.lines, track, width);

  return <Canvas {...{ width, paint }} height={trackHeight} inputs={[answer, track, isDark]} />;
}

export function Tracks({ span, width, onChoose }: TimeProps & { width: number }): JSX.Element {
  const { overview, state } = useSession();
  const [scroller, viewport] = useViewport();
  const rows = useMemo(() => rowsOf(overview.processes, state.search), [state.search]);
  const kept = useMemo(
    () => keptThreads(state.filters, threadsOf(overview.processes)),
    [state.filters],
  );

  const { first, end } = rowsInSight(viewport, trackHeight, rows.length);
  const wanted = rows.slice(first - (first % blockRows), Math.ceil(end / blockRows) * blockRows);
  const threads = wanted.flatMap(({ thread }) => thread?.id ?? []).join(",");
  const parameters = { ...span, bins: binsFor(width, binPixels), threads };
  const { answer, error, isLoading } = useAnswer("tracks", width > 0 ? parameters : undefined);

  const shown = range(first, end).map((index) => rows[index] as Row);
  const factsAt = (position: number, y: number) => {
    const thread = shown[Math.floor(y / trackHeight)]?.thread;
    return answer && thread
      ? trackFacts(answer.lines, answer.threads.indexOf(thread.id), position)
      : [];
  };

  return (
    <>
      <div
        ref={scroller}
        class="tracks"
        tabIndex={0}
        role="group"
        aria-label="Threads"
        aria-busy={isLoading}
      >
        <div style={{ height: rows.length * trackHeight, paddingTop: first * trackHeight }}>
          <div class="track-layout">
            <div>
              {shown.map((row, index) => (
                <RowLabel key={first + index} {...{ row, kept }} />
              ))}
            </div>
            <TimeArea {...{ span, onChoose, factsAt }} label="Tracks">
              {shown.map(({ thread }, index) => (
                <div key={first + index} class={classOfTrack(thread, kept)}>
                  {thread && answer && <TrackCanvas {...{ answer, thread, width }} />}
                </div>
              ))}
            </TimeArea>
          </div>
        </div>
        {rows.length === 0 && <p class="no-rows">No thread has such a name</p>}
      </div>
      {error && (
        <p class="footnote" role="alert">
          {error}
        </p>
      )}
      <Legend
        entries={answer?.lines.map((line) => [line.name, colourOfLine(answer.lines, line)]) ?? []}
      />
    </>
  );
}
