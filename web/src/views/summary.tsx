// What was recorded, where the cost is, and how far to trust it.
import type { JSX } from "preact";
import type { Columns, Finding, Recording } from "../api";
import { useAnswer } from "../hooks/use_answer";
import { threadsOf } from "../model/filters";
import { countOf, formatAmount, formatDuration } from "../model/format";
import { Facts } from "../parts/floating";
import { Loaded } from "../parts/status";
import { useSession } from "../session";
import { isComparing, TableGrid } from "./table";

const hottestRows = 12;

function RecordingCard({ recording }: { recording: Recording }): JSX.Element {
  const { recordings, processes } = useSession().overview;
  const side = recording.isBefore ? "Before" : "After";
  const threads = countOf(threadsOf(processes).length, "thread");
  const inProcesses = processes.length > 1 ? ` in ${processes.length} processes` : "";

  return (
    <section class="card">
      <h2>{recordings.length > 1 ? side : "Recording"}</h2>
      <Facts
        facts={[
          ["File", recording.file],
          ["Command", recording.command],
          ["Duration", recording.duration > 0 ? formatDuration(recording.duration) : ""],
          ["Samples", countOf(recording.samples, "sample")],
          ["Threads", processes.length > 0 ? threads + inProcesses : ""],
          ["Host", recording.host],
          ["System", `${recording.architecture} ${recording.system}`.trim()],
          ["CPU", recording.cpu],
          ["Recorder", recording.recorder],
        ]}
      />
    </section>
  );
}

function EventFacts({ columns }: { columns: Columns }): JSX.Element {
  return (
    <Facts
      facts={columns.list.map((column) => [
        column.name,
        formatAmount(column.total, column) +
          (column.runs > 1 ? ` as the mean of ${column.runs} runs, with ` : " in ") +
          countOf(column.total[0], "sample"),
      ])}
    />
  );
}

function FindingItem({ finding }: { finding: Finding }): JSX.Element {
  const mark = finding.isGood ? "good" : "doubtful";

  return (
    <details class={finding.verdict ? `finding ${mark}` : "finding"} open={!finding.isGood}>
      <summary class={finding.lines.length === 0 ? "bare" : undefined}>
        <b>{finding.topic}</b> {finding.verdict || countOf(finding.lines.length, "line")}
      </summary>
      {finding.lines.map(({ depth, text, role }) => (
        <p class={role} style={{ marginLeft: `${1.2 * depth}rem` }}>
          {role === "fix" && <b>Fix: </b>}
          {text}
        </p>
      ))}
    </details>
  );
}

function TrustCard(): JSX.Element {
  const { recordings } = useSession().overview;

  return (
    <section class="card" aria-label="Trust">
      <h2>How far to trust it</h2>
      <Loaded asked={useAnswer("findings", {})}>
        {({ byRecording }) =>
          byRecording.map((findings, index) => (
            <>
              {recordings.length > 1 && <h3>{recordings[index]?.file}</h3>}
              {findings.map((finding) => (
                <FindingItem finding={finding} />
              ))}
            </>
          ))
        }
      </Loaded>
    </section>
  );
}

export function SummaryView(): JSX.Element {
  const session = useSession();
  const hottest = useAnswer("table", { by: "function", count: hottestRows });
  const totals = useAnswer("totals", {});
  const recordings = session.overview.recordings.toSorted((a, b) => +b.isBefore - +a.isBefore);

  return (
    <div class="summary">
      <section class="card wide">
        <h2>{isComparing(session) ? "Largest changes" : "Hottest functions"}</h2>
        <Loaded asked={hottest}>
          {(table) => <TableGrid table={table} by="function" count={table.rows.length} />}
        </Loaded>
      </section>
      <div class="pile">
        {recordings.map((recording) => (
          <RecordingCard recording={recording} />
        ))}
      </div>
      <div class="pile">
        <section class="card" aria-label="Events">
          <h2>{isComparing(session) ? "Whole cost" : "Events"}</h2>
          <Loaded asked={totals}>{({ columns }) => <EventFacts columns={columns} />}</Loaded>
        </section>
        <TrustCard />
      </div>
    </div>
  );
}
