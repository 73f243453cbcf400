// The stacks of one thread, in the order of time.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Chart, SampledFunction } from "../../api";
import { useAnswer } from "../../hooks/use_answer";
import { colourOfKind } from "../../model/colours";
import { describeSpan, keptThreads, threadsOf, type Span } from "../../model/filters";
import { formatDuration } from "../../model/format";
import { BoxCanvas } from "../../parts/box_canvas";
import { addBox, type BoxRows } from "../../parts/box_paint";
import { Facts } from "../../parts/floating";
import { Loaded } from "../../parts/status";
import { useSession } from "../../session";
import { binsFor } from "./rate_graph";
import type { TimeProps } from "./timeline";

const binPixels = 2;

// Deeper rows are asked for as the user scrolls near them.
const rowsAtOnce = 16;
const mostRows = 4096;

interface Visit {
  function: SampledFunction;
  kind: number;
  span: Span;
}

function layOut(chart: Chart, span: Span, bins: number): BoxRows<Visit> {
  const rows: BoxRows<Visit> = [];
  const timeAt = (bin: number) => span.start + (bin / bins) * (span.end - span.start);

  for (let start = 0; start < chart.boxes.length; start += 5) {
    const [index = 0, kind = 0, depth = 0, first = 0, end = 0] = chart.boxes.slice(
      start,
      start + 5,
    );
    const sampled = chart.functions[index] as SampledFunction;

    addBox(rows, {
      item: { function: sampled, kind, span: { start: timeAt(first), end: timeAt(end) } },
      name: sampled.name,
      depth,
      left: first / bins,
      right: end / bins,
    });
  }
  return rows;
}

function describe({ function: sampled, span }: Visit): JSX.Element {
  const length = `about ${formatDuration(span.end - span.start)}`;
  return (
    <Facts
      facts={[
        ["From", describeSpan(span)],
        ["For", length],
        ["Module", sampled.module],
      ]}
    />
  );
}

interface BoxesProps extends TimeProps {
  chart: Chart;
  bins: number;
  onSight: (rows: number) => void;
}

function Boxes({ chart, span, bins, onChoose, onSight }: BoxesProps) {
  const { overview, isDark } = useSession();
  const rows = useMemo(() => layOut(chart, span, bins), [chart, isDark]);

  if (rows.length === 0) {
    return <p class="no-rows">The thread has no samples of this event here</p>;
  }
  return (
    <BoxCanvas
      label="Flame chart"
      {...{ rows, describe, onSight }}
      fillOf={(visit) => colourOfKind(overview.kinds[visit.kind], visit.function.name, isDark)}
      targetOf={(visit) => ({ name: visit.function.name, function: visit.function })}
      onOpen={(box) => onChoose(box.item.span)}
    />
  );
}

export function FlameChart({ span, width, onChoose }: TimeProps & { width: number }): JSX.Element {
  const { overview, state } = useSession();
  const all = threadsOf(overview.processes);
  const kept = keptThreads(state.filters, all);
  const threads = all.filter(({ id }) => kept.has(id));
  const thread = threads.find(({ id }) => String(id) === state.thread) ?? threads[0];

  const [depth, setDepth] = useState(2 * rowsAtOnce);
  const onSight = (rows: number) =>
    setDepth(Math.min(mostRows, Math.max(depth, rowsAtOnce * Math.ceil((rows + 4) / rowsAtOnce))));

  const bins = binsFor(width, binPixels);
  const asked = useAnswer(
    "chart",
    thread && width > 0 ? { ...span, bins, depth, thread: thread.id } : undefined,
  );

  return (
    <div class="track-layout chart">
      <div>
        <b class="text">{thread ? `${thread.name} (${thread.tid})` : "No thread is kept"}</b>
        <p class="faint">
          Each column shows one stack of {formatDuration((span.end - span.start) / bins)}. Click a
          thread's name for its chart, or a box for its span.
        </p>
      </div>
      {thread && (
        <Loaded asked={asked}>
          {(chart) => <Boxes {...{ chart, span, bins, onChoose, onSight }} />}
        </Loaded>
      )}
    </div>
  );
}
