// The views of time. They show the span that the filters leave.
import type { JSX } from "preact";
import { useViewport } from "../../hooks/use_viewport";
import { spanOf, spanStep, type Span } from "../../model/filters";
import { Choice, SearchBox } from "../../parts/controls";
import { TimeAxis } from "../../parts/time_area";
import { addFilter, useSession } from "../../session";
import { FlameChart } from "./flame_chart";
import { HeatMap } from "./heat_map";
import { RateGraph, wholeSpan } from "./rate_graph";
import { Tracks } from "./tracks";

const rateHeight = 56;

export interface TimeProps {
  span: Span;
  onChoose: (span: Span) => void;
}

function Threads({ span, onChoose }: TimeProps): JSX.Element {
  const { state, overview } = useSession();
  const [element, { width }] = useViewport();

  return (
    <>
      <div class="track-layout time-heading">
        <b class="text">{state.event || overview.events[0]}</b>
        <div ref={element}>
          <TimeAxis span={span} width={width} />
          <RateGraph {...{ span, width, onChoose }} height={rateHeight} label="Event rate" />
        </div>
      </div>
      <Tracks {...{ span, width, onChoose }} />
      <FlameChart {...{ span, width, onChoose }} />
    </>
  );
}

export function TimelineView(): JSX.Element {
  const session = useSession();
  const { state, navigate, overview } = session;
  const span = spanOf(state.filters, "time") ?? wholeSpan(overview);
  const onChoose = (chosen: Span) => addFilter(session, spanStep("time", chosen));
  const showsHeat = state.timeline === "heat";

  return (
    <>
      <div class="controls">
        <Choice
          label="Kind of timeline"
          options={[
            ["threads", "Threads"],
            ["heat", "Heat map"],
          ]}
          value={state.timeline}
          onChoose={(timeline) => navigate({ timeline })}
        />
        <span class="faint">Drag to keep a span of time.</span>
        <span class="spacer" />
        {!showsHeat && <SearchBox />}
      </div>
      {showsHeat ? <HeatMap {...{ span, onChoose }} /> : <Threads {...{ span, onChoose }} />}
    </>
  );
}
