// The callers and callees of one function.
import type { JSX } from "preact";
import { runAction } from "../actions";
import type { CallList, Calls, Costs, SampledFunction } from "../api";
import { useAnswer } from "../hooks/use_answer";
import { countOf } from "../model/format";
import { holdsText } from "../model/names";
import { SearchBox } from "../parts/controls";
import { costColumns, costFacts, detailColumn, nameColumn } from "../parts/cost_columns";
import { FunctionName } from "../parts/function_name";
import { Grid } from "../parts/grid";
import { sortRows, useSorting } from "../parts/grid_header";
import { Loaded } from "../parts/status";
import { useSession } from "../session";
import { CallGraph } from "./call_graph";
import { WithFunction } from "./chosen_function";

interface CallRow extends Costs {
  name: string;
  detail: string;
  function: SampledFunction;
}

function CallTable({ calls, list, title }: { calls: Calls; list: CallList; title: string }) {
  const session = useSession();
  const sorting = useSorting("total:0");

  const all = list.near.map(({ near, total }): CallRow => {
    const sampled = calls.functions[near] as SampledFunction;
    return { name: sampled.name, detail: sampled.module, function: sampled, self: [], total };
  });
  const found = all.filter((row) => holdsText(row.name, session.state.search));
  const rows = sortRows(found, sorting, calls.columns);

  return (
    <div class="pane">
      <Grid<CallRow>
        label={`${title}s`}
        columns={[
          { ...nameColumn(title), width: "minmax(12rem, 3fr)" },
          ...(calls.columns.isComparison ? [] : [detailColumn("Module")]),
          ...costColumns(calls.columns, ["total"]),
        ]}
        count={rows.length}
        rowAt={(index) => rows[index]}
        sorting={sorting}
        targetOf={(row) => row}
        onOpen={(row) => runAction(session, row, "c")}
      />
      {list.nearCount > all.length && (
        <p class="footnote">
          The costliest {all.length} of {countOf(list.nearCount, title.toLowerCase())}
        </p>
      )}
    </div>
  );
}

function Heading({ calls }: { calls: Calls }): JSX.Element {
  const { openMenu } = useSession();
  const target = { name: calls.centre.name, function: calls.centre };
  const facts = costFacts(
    calls,
    calls.columns,
    calls.columns.isComparison ? ["total"] : ["total", "self"],
  );

  return (
    <div class="controls">
      <h2>
        <FunctionName name={target.name} />
      </h2>
      <button onClick={(event) => openMenu(target, event)}>Actions</button>
      {facts.map(([name, value]) => (
        <output aria-label={name}>
          <span class="faint">{name}</span> {value}
        </output>
      ))}
      <span class="spacer" />
      <SearchBox />
    </div>
  );
}

function CallsOf({ id }: { id: string }): JSX.Element {
  return (
    <Loaded asked={useAnswer("calls", { function: id })}>
      {(calls) => (
        <>
          <Heading calls={calls} />
          <CallGraph calls={calls} />
          <div class="panes">
            <CallTable calls={calls} list={calls.callers} title="Caller" />
            <CallTable calls={calls} list={calls.callees} title="Callee" />
          </div>
        </>
      )}
    </Loaded>
  );
}

export function CallsView(): JSX.Element {
  return <WithFunction>{(id) => <CallsOf id={id} />}</WithFunction>;
}
