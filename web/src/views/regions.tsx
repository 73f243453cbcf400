// The hottest stretches of machine code, and the compilations of a JIT.
import type { JSX } from "preact";
import type { Column, Compilation, Cost, Region, Regions, SampledFunction } from "../api";
import { useAnswer } from "../hooks/use_answer";
import { countOf, formatBytes } from "../model/format";
import { holdsText, idOf } from "../model/names";
import { SearchBox } from "../parts/controls";
import { CostCell } from "../parts/cost_columns";
import { FunctionName } from "../parts/function_name";
import { Grid, type GridColumn } from "../parts/grid";
import { Loaded } from "../parts/status";
import { makeQuery, showCode, useSession, type Session } from "../session";
import { isComparing } from "./table";

function textColumn<Row>(
  title: string,
  width: string,
  textOf: (row: Row) => string,
): GridColumn<Row> {
  return { title, width, cell: (row) => <span class="text faint">{textOf(row)}</span> };
}

function selfColumn<Row>(column: Column, costOf: (row: Row) => Cost): GridColumn<Row> {
  const cell = (row: Row) => <CostCell cost={costOf(row)} column={column} />;
  return {
    title: "Self",
    width: column.unit === "count" ? "12.5rem" : "9.5rem",
    isNumber: true,
    cell,
  };
}

function open(session: Session, sampled: SampledFunction, version: string, address = "") {
  const canShow = (wanted: string) =>
    session.backend.canAnswer(
      "code",
      makeQuery(session.state, { function: idOf(sampled), version: wanted }),
    );

  if (canShow(version)) {
    showCode(session, idOf(sampled), version, address);
  }
}

interface ListProps<Row> {
  label: string;
  rows: Row[];
  columns: GridColumn<Row>[];
  onOpen: (row: Row) => void;
}

function FunctionGrid<Row extends { function: SampledFunction }>(
  props: ListProps<Row>,
): JSX.Element {
  const { search } = useSession().state;
  const rows = props.rows.filter((row) => holdsText(row.function.name, search));
  const cell = (row: Row) => <FunctionName name={row.function.name} />;

  return (
    <Grid<Row>
      label={props.label}
      columns={[{ title: "Function", width: "minmax(14rem, 3fr)", cell }, ...props.columns]}
      count={rows.length}
      rowAt={(index) => rows[index]}
      targetOf={(row) => ({ name: row.function.name, function: row.function })}
      onOpen={props.onOpen}
    />
  );
}

function RegionLists({ found }: { found: Regions }): JSX.Element {
  const session = useSession();
  const { column, kinds, regions, regionCount, compilations } = found;

  return (
    <>
      <div class="controls kinds" role="group" aria-label="Kinds of code">
        {kinds.map(({ name, self }) => (
          <span>
            <b>{name}</b> <CostCell cost={self} column={column} />
          </span>
        ))}
        <span class="spacer" />
        <SearchBox />
      </div>
      <FunctionGrid<Region>
        label="Regions"
        rows={regions}
        columns={[
          textColumn("Module", "minmax(7rem, 1fr)", (row) => row.function.module),
          textColumn("Kind", "7rem", (row) => row.kind),
          textColumn("Start", "10rem", (row) => row.start && `0x${row.start}`),
          textColumn("Size", "5rem", (row) => row.start && formatBytes(row.bytes)),
          selfColumn(column, (row) => row.self),
        ]}
        onOpen={(row) => open(session, row.function, row.version, row.start)}
      />
      {compilations.length > 0 && (
        <FunctionGrid<Compilation>
          label="Compilations"
          rows={compilations}
          columns={[
            textColumn("Compilation", "minmax(9rem, 1fr)", (row) => row.version.title),
            textColumn("Lifetime", "minmax(12rem, 1fr)", (row) => row.version.detail),
            selfColumn(column, (row) => row.version.self),
          ]}
          onOpen={(row) => open(session, row.function, row.version.id)}
        />
      )}
      <p class="footnote">
        {regionCount > regions.length && `The hottest ${regions.length} of `}
        {countOf(regionCount, "region")}
        {isComparing(session) && " of the side after"}. Double-click one for its code.
      </p>
    </>
  );
}

export function RegionsView(): JSX.Element {
  return (
    <Loaded asked={useAnswer("regions", {})}>{(found) => <RegionLists found={found} />}</Loaded>
  );
}
