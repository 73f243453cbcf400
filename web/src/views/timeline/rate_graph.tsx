// The rate of the chosen event over a span of time.
import type { ComponentChildren, JSX } from "preact";
import type { Overview, Unit } from "../../api";
import { useAnswer } from "../../hooks/use_answer";
import { themeColour } from "../../model/colours";
import type { Span } from "../../model/filters";
import { countOf, formatMoment, formatWeight } from "../../model/format";
import { Canvas, fillBar } from "../../parts/canvas";
import { styleOfSpan, TimeArea } from "../../parts/time_area";
import { useSession } from "../../session";

// The same at any width, so that the strip and the timeline can share an answer.
const bins = 480;

export function wholeSpan(overview: Overview): Span {
  return { start: 0, end: overview.recordings[0].duration + 1 };
}

export function binsFor(width: number, pixels: number): number {
  return Math.max(1, Math.min(4000, Math.round(width / pixels)));
}

export function formatRate(weight: number, unit: Unit, nanoseconds: number): string {
  const perSecond = (weight / nanoseconds) * 1e9;
  return unit === "nanoseconds"
    ? `${(perSecond / 1e9).toFixed(2)} threads`
    : `${formatWeight(perSecond, unit)}/s`;
}

function LossMarks({ span }: { span: Span }): JSX.Element {
  const { losses } = useSession().overview;
  const step = (span.end - span.start) / 300;

  // Those that would overlap become one.
  const marks = new Map<number, number>();
  for (const { time, samples } of losses.filter(
    ({ time }) => time >= span.start && time < span.end,
  )) {
    const start = time - ((time - span.start) % step);
    marks.set(Math.round(start), (marks.get(Math.round(start)) ?? 0) + samples);
  }

  return (
    <>
      {[...marks].map(([start, samples]) => (
        <div
          class="loss"
          style={styleOfSpan({ start, end: start }, span)}
          title={`${countOf(samples, "sample")} lost at ${formatMoment(start, step)}`}
        />
      ))}
    </>
  );
}

interface Props {
  span: Span;
  width: number;
  height: number;
  label: string;
  onChoose: (span: Span) => void;
  children?: ComponentChildren;
}

export function RateGraph(props: Props): JSX.Element {
  const { span, width, height } = props;
  const { isDark } = useSession();
  const parameters = { ...span, bins };
  const { answer, error, isLoading } = useAnswer("rate", parameters);

  const { weights = [], unit = "count" } = answer ?? {};
  const largest = Math.max(1, ...weights);
  const rateOf = (weight = 0) => formatRate(weight, unit, (span.end - span.start) / weights.length);

  function paint(context: CanvasRenderingContext2D) {
    const pitch = width / weights.length;
    context.fillStyle = themeColour("rate");

    weights.forEach((weight, bin) => {
      const size = weight > 0 ? Math.max(1, (weight / largest) * (height - 4)) : 0;
      fillBar(context, bin, pitch, height - size, size);
    });
  }

  return (
    <TimeArea
      {...{ span, label: props.label, onChoose: props.onChoose }}
      factsAt={(position) => [
        ["Rate", isLoading ? "" : rateOf(weights[Math.floor(position * weights.length)])],
      ]}
    >
      <div class="rate" aria-busy={isLoading}>
        <Canvas {...{ width, height, paint }} inputs={[answer, isDark]} />
      </div>
      <span class="peak">{error || (!isLoading && largest > 1 && `up to ${rateOf(largest)}`)}</span>
      <LossMarks span={span} />
      {props.children}
    </TimeArea>
  );
}
