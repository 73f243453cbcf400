// The rate of the event over the whole recording, with the chosen spans on it.
import type { JSX } from "preact";
import { useViewport } from "../hooks/use_viewport";
import { spanOf, spanStep, without } from "../model/filters";
import { styleOfSpan } from "../parts/time_area";
import { useSession } from "../session";
import { RateGraph, wholeSpan } from "../views/timeline/rate_graph";

const height = 34;

export function RateStrip(): JSX.Element {
  const { overview, state, navigate } = useSession();
  const [element, { width }] = useViewport();
  const whole = wholeSpan(overview);
  const time = spanOf(state.filters, "time");
  const baseline = spanOf(state.filters, "baseline");

  return (
    <div ref={element} class="strip" style={{ height }}>
      <RateGraph
        {...{ span: whole, width, height, label: "Whole recording" }}
        onChoose={(span) =>
          navigate({ filters: [...without(state.filters, "time"), spanStep("time", span)] })
        }
      >
        {baseline && <div class="span baseline" style={styleOfSpan(baseline, whole)} />}
        {time && <div class="span chosen" style={styleOfSpan(time, whole)} />}
      </RateGraph>
    </div>
  );
}
