// The flame graph.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Flame } from "../api";
import { useAnswer } from "../hooks/use_answer";
import { shareIn } from "../model/costs";
import { collapseRecursion, noInlines } from "../model/filters";
import { describeCost, formatShare } from "../model/format";
import { buildTree, followPath, pathOf, type TreeNode } from "../model/tree";
import { BoxCanvas } from "../parts/box_canvas";
import { Choice, FilterSwitch, Legend, SearchBox } from "../parts/controls";
import { costFacts } from "../parts/cost_columns";
import { Facts } from "../parts/floating";
import { Loaded } from "../parts/status";
import { useSession, type Target } from "../session";
import { layOutFlame } from "./flame_layout";

export function targetOfNode(node: TreeNode): Target | undefined {
  return node.parent && { name: node.name, function: node.function };
}

function MatchedShare(): JSX.Element | null {
  const { search } = useSession().state;
  const { answer, isLoading } = useAnswer("matches", search ? { search } : undefined);
  if (!answer) {
    return isLoading ? <span aria-busy /> : null;
  }

  const { columns, total, isExact } = answer;
  const shareOfSide = (index: number) => formatShare(shareIn(total, columns, index));
  const cost = columns.isComparison
    ? `${shareOfSide(1)} before, ${shareOfSide(0)} after`
    : describeCost(total[0], columns.list[0]);

  return (
    <output aria-label="Matched" aria-busy={isLoading}>
      Matched: {isExact ? "" : "at least "}
      {cost}
    </output>
  );
}

function Graph({ flame }: { flame: Flame }): JSX.Element {
  const { state, navigate, overview, isDark } = useSession();
  const { columns } = flame;
  const { kinds } = overview;
  const { colour, search } = state;

  const tree = useMemo(() => buildTree(flame), [flame]);
  const zoomed = followPath(tree.trunk, state.zoom);
  const { rows, fillOf, legend } = useMemo(
    () => layOutFlame(zoomed, { columns, kinds, colour, search, isDark }),
    [zoomed, colour, search, isDark],
  );

  function describe(node: TreeNode) {
    const hasSelf = state.direction === "top-down" && !columns.isComparison;
    const facts = costFacts(node, columns, hasSelf ? ["total", "self"] : ["total"]);
    const kind = node.parent ? (kinds[node.kind]?.name ?? "") : "";
    return <Facts facts={[...facts, ["Module", node.detail], ["Mostly", kind]]} />;
  }

  return (
    <>
      <BoxCanvas
        label="Flame graph"
        rows={rows}
        fillOf={fillOf}
        home={rows[zoomed.depth]?.[0]}
        targetOf={targetOfNode}
        describe={describe}
        onOpen={(box) => navigate({ zoom: pathOf(box.item) })}
      />
      <Legend entries={legend} />
    </>
  );
}

export function FlameView(): JSX.Element {
  const { state, navigate } = useSession();
  const asked = useAnswer("flame", { direction: state.direction, path: state.zoom });

  return (
    <>
      <div class="controls">
        <Choice
          label="Direction"
          options={[
            ["top-down", "Top-down"],
            ["bottom-up", "Bottom-up"],
          ]}
          value={state.direction}
          onChoose={(direction) => navigate({ direction, zoom: "" })}
        />
        {!asked.answer?.columns.isComparison && (
          <Choice
            label="Colour"
            options={[
              ["kind", "Colour by kind"],
              ["module", "By module"],
            ]}
            value={state.colour}
            onChoose={(colour) => navigate({ colour }, true)}
          />
        )}
        <FilterSwitch step={collapseRecursion} title="Collapse recursion" />
        <FilterSwitch step={noInlines} title="Hide inlined frames" />
        {state.zoom && <button onClick={() => navigate({ zoom: "" })}>Reset zoom</button>}
        <span class="spacer" />
        <MatchedShare />
        <SearchBox />
      </div>
      <Loaded asked={asked}>{(flame) => <Graph flame={flame} />}</Loaded>
    </>
  );
}
