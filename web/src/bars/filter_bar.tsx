// The stack of filters, and what it leaves.
import type { JSX } from "preact";
import { useAnswer } from "../hooks/use_answer";
import { describeStep, spanOf, spanStep, threadsOf, without } from "../model/filters";
import { countOf, formatAmount } from "../model/format";
import { useSession } from "../session";

function Totals(): JSX.Element {
  const { answer, isLoading } = useAnswer("totals", {});
  const { list = [], isComparison = false } = answer?.columns ?? {};

  const texts = list.slice(0, isComparison ? 2 : 1).map((column) => {
    const cost = `${formatAmount(column.total, column)} · ${countOf(column.total[0], "sample")}`;
    return isComparison ? `${column.name}: ${cost}` : cost;
  });

  return (
    <output aria-label="Selected" aria-busy={isLoading}>
      {texts.reverse().join("  →  ")}
    </output>
  );
}

function BaselineControl(): JSX.Element | null {
  const { state, navigate } = useSession();
  const time = spanOf(state.filters, "time");

  if (spanOf(state.filters, "baseline")) {
    return time ? null : <span class="hint">Now drag over the span to compare with it.</span>;
  }
  if (!time) {
    return null;
  }

  const filters = [...without(state.filters, "time"), spanStep("baseline", time)];
  return <button onClick={() => navigate({ filters })}>Use as baseline</button>;
}

function Chips(): JSX.Element {
  const { state, navigate, overview } = useSession();
  const { filters } = state;

  if (filters.length === 0) {
    const drag = overview.hasTimes ? ", or drag over the time above," : "";
    return <span class="text faint">Right-click a function{drag} to filter.</span>;
  }
  return (
    <>
      {filters.map((step, index) => {
        const [title, subject] = describeStep(step, threadsOf(overview.processes));
        const remove = () => navigate({ filters: filters.toSpliced(index, 1) });
        return (
          <span class="chip" title={subject}>
            <b>{title}</b> <span class="text">{subject}</span>
            <button aria-label={`Remove ${title}`} onClick={remove}>
              ×
            </button>
          </span>
        );
      })}
      <button onClick={() => navigate({ filters: filters.slice(0, -1) })}>Undo</button>
      {filters.length > 1 && <button onClick={() => navigate({ filters: [] })}>Clear</button>}
      <BaselineControl />
    </>
  );
}

export function FilterBar(): JSX.Element {
  const { backend, overview } = useSession();
  const source = backend.holdsSource ? "It holds source text." : "It holds no source text.";

  return (
    <div class="filters" role="group" aria-label="Filters">
      {overview.givenFilters && (
        <span class="chip given" title="From the command line">
          {overview.givenFilters}
        </span>
      )}
      {backend.isLive ? <Chips /> : <span class="faint">A saved profile. {source}</span>}
      <span class="spacer" />
      <Totals />
    </div>
  );
}
