// The source lines of a function, in every file that was inlined into it.
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Code, SourceLine } from "../../api";
import { Grid, type GridColumn } from "../../parts/grid";
import { codeRowHeight } from "./jump_arrows";
import { heatColumn, holdsPlace, indexOfLargest, type Link, type Place } from "./link";

interface SourceRow extends SourceLine, Place {
  role: "line" | "heading" | "note" | "gap";
}

function rowsOf(code: Code): SourceRow[] {
  return code.files.flatMap(({ id: file, path, note, lines }) => {
    const other = (role: SourceRow["role"], text: string): SourceRow => ({
      role,
      file,
      line: -1,
      text,
    });

    const listed = lines.flatMap((line, index): SourceRow[] => {
      const followsGap =
        line.text !== undefined && line.line > (lines[index - 1]?.line ?? Infinity) + 1;
      return [...(followsGap ? [other("gap", "⋯")] : []), { ...line, role: "line", file }];
    });
    return [other("heading", path), ...(note ? [other("note", note)] : []), ...listed];
  });
}

function renderText({ role, text = "" }: SourceRow): JSX.Element {
  return (
    <span class="text source" title={role === "line" ? undefined : text}>
      {text}
    </span>
  );
}

export function SourcePane({ code, link }: { code: Code; link?: Link }): JSX.Element {
  const rows = useMemo(() => rowsOf(code), [code]);
  const [goTo, setGoTo] = useState<{ row: number }>();

  useLayoutEffect(() => {
    const weightOf = (row: SourceRow) =>
      row.file === code.files[0]?.id ? (row.total?.[1] ?? 0) : 0;
    setGoTo({ row: indexOfLargest(rows, weightOf) });
  }, [rows]);

  useLayoutEffect(() => {
    const place = link?.sought;
    const row = place ? rows.findIndex((found) => holdsPlace([found], place)) : -1;
    if (row >= 0) {
      setGoTo({ row });
    }
  }, [link?.sought]);

  const columns: GridColumn<SourceRow>[] = useMemo(
    () => [
      heatColumn("Self", rows, (row) => row.self, code.self, code.column),
      heatColumn("Total", rows, (row) => row.total, code.total, code.column),
      {
        title: "Line",
        width: "3.6rem",
        isNumber: true,
        cell: ({ line }) => line >= 0 && <span class="faint">{line || "none"}</span>,
      },
      { title: "Source", width: "minmax(16rem, 1fr)", cell: renderText },
    ],
    [rows],
  );

  return (
    <div class="pane code">
      <Grid<SourceRow>
        label="Source"
        {...{ columns, goTo }}
        rowHeight={codeRowHeight}
        count={rows.length}
        rowAt={(index) => rows[index]}
        classOf={(row) => (holdsPlace(link?.pointed ?? [], row) ? "linked" : row.role)}
        onHover={(row) => link?.onPoint(row ? [row] : [])}
        onSelect={(row) => link?.onSeek({ file: row.file, line: row.line })}
      />
    </div>
  );
}
