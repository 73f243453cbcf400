// Tables by function, file, module, label and so on. The server sorts, searches and pages them.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { runAction } from "../actions";
import type { Table, TableRow } from "../api";
import { useAnswer } from "../hooks/use_answer";
import { spanOf } from "../model/filters";
import { countOf } from "../model/format";
import { Choice, SearchBox } from "../parts/controls";
import { costColumns, detailColumn, nameColumn } from "../parts/cost_columns";
import { Grid, type GridProps } from "../parts/grid";
import { useSorting } from "../parts/grid_header";
import { Loaded } from "../parts/status";
import { makeQuery, useSession, type Session } from "../session";

const pageRows = 100;

interface Subject {
  title: string;
  detail?: string;
  isComparable?: boolean;
}

const subjects: Record<string, Subject> = {
  function: { title: "Function", detail: "Module", isComparable: true },
  line: { title: "Line", detail: "Function" },
  file: { title: "File", isComparable: true },
  module: { title: "Module", detail: "Path", isComparable: true },
  tier: { title: "Tier" },
  thread: { title: "Thread", detail: "Id" },
  process: { title: "Process", detail: "Id" },
};

function subjectOf(by: string): Subject {
  return subjects[by] ?? { title: by.replace("label:", ""), isComparable: true };
}

export function isComparing({ overview, state }: Session): boolean {
  const hasBothSpans = spanOf(state.filters, "baseline") && spanOf(state.filters, "time");
  return overview.recordings.length > 1 || hasBothSpans !== undefined;
}

function offeredSubjects(session: Session): string[] {
  return [...Object.keys(subjects), ...session.overview.labels.map((key) => `label:${key}`)].filter(
    (by) =>
      (subjectOf(by).isComparable === true || !isComparing(session)) &&
      session.backend.canAnswer("table", makeQuery(session.state, { by })),
  );
}

type TableGridProps = Pick<GridProps<TableRow>, "sorting" | "onSight"> & {
  table: Table;
  by: string;
  count: number;
};

export function TableGrid({ table, by, ...others }: TableGridProps): JSX.Element {
  const session = useSession();
  const { title, detail } = subjectOf(by);
  const hasDetail = detail && (by === "function" || !table.columns.isComparison);

  return (
    <Grid<TableRow>
      label={`${title} table`}
      columns={[
        nameColumn(title, by === "function"),
        ...(hasDetail ? [detailColumn(detail)] : []),
        ...costColumns(table.columns, table.hasTotal ? ["self", "total"] : ["self"], true),
      ]}
      rowAt={(index) => table.rows[index - table.offset]}
      targetOf={(row) => row}
      onOpen={(row) => runAction(session, row, row.function ? "s" : "f")}
      {...others}
    />
  );
}

function PagedTable({ by }: { by: string }): JSX.Element {
  const session = useSession();
  const { search, sort } = session.state;
  const sorting = useSorting(isComparing(session) ? "" : "self:0");
  const [page, setPage] = useState({ offset: 0, count: 2 * pageRows });

  const order = { sort: sort && sorting.order, ascending: sorting.isAscending };
  const asked = useAnswer("table", { by, search, ...order, ...page });

  function onSight(first: number, end: number) {
    const offset = first - (first % pageRows);
    setPage({ offset, count: pageRows * Math.max(2, Math.ceil((end - offset) / pageRows)) });
  }

  return (
    <Loaded asked={asked}>
      {(table) => (
        <>
          <TableGrid {...{ table, by, sorting, onSight }} count={table.count} />
          <p class="footnote">
            {countOf(table.count, "row")}
            {table.leftOut
              ? `. This file lacks the ${countOf(table.leftOut, "smallest row")}.`
              : ""}
          </p>
        </>
      )}
    </Loaded>
  );
}

export function TableView(): JSX.Element {
  const session = useSession();
  const offered = offeredSubjects(session);
  const by = offered.includes(session.state.by) ? session.state.by : "function";

  return (
    <>
      <div class="controls">
        <Choice
          label="Rows"
          options={offered.map((option) => [option, subjectOf(option).title])}
          value={by}
          onChoose={(chosen) => session.navigate({ by: chosen, sort: "" })}
        />
        <span class="spacer" />
        <SearchBox />
      </div>
      <PagedTable key={by} by={by} />
    </>
  );
}
