// The top-down and bottom-up trees.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { runAction } from "../actions";
import type { Flame } from "../api";
import { messageOf, useAnswer } from "../hooks/use_answer";
import { colourOfKind } from "../model/colours";
import { collapseRecursion, noInlines } from "../model/filters";
import { holdsText } from "../model/names";
import { buildTree, pathOf, type TreeNode } from "../model/tree";
import { FilterSwitch, SearchBox } from "../parts/controls";
import { costColumns, detailColumn, nameColumn } from "../parts/cost_columns";
import { FunctionName } from "../parts/function_name";
import { Grid, type GridColumn } from "../parts/grid";
import { sortRows, useSorting } from "../parts/grid_header";
import { Loaded } from "../parts/status";
import { makeQuery, useSession } from "../session";
import { targetOfNode } from "./flame";
import { hotPathFrom, indentsOf, visibleRows, waysToMatches } from "./tree_rows";

const boxesAtOnce = 2000;
const indentPixels = 12;

interface Props {
  direction: "top-down" | "bottom-up";
}

// Opening a node whose children are not all here asks for them.
function useOpenNodes(flame: Flame, direction: string) {
  const { backend, state } = useSession();
  const [progress, setProgress] = useState({ isLoading: false, error: "" });

  const { trunk, ways, open } = useMemo(() => {
    const { trunk } = buildTree(flame);
    const ways = state.search ? waysToMatches(trunk, state.search) : undefined;
    const hotPath = direction === "top-down" ? hotPathFrom(trunk, flame.columns) : [];
    return { trunk, ways, open: new Set(ways ?? hotPath) };
  }, [flame, state.search]);

  async function load(node: TreeNode) {
    const parameters = {
      direction,
      tree: true,
      path: pathOf(node),
      boxes: node.depth + boxesAtOnce,
    };
    const { zoomed } = buildTree(await backend.ask("flame", makeQuery(state, parameters)));

    node.children = zoomed.children;
    node.children.forEach((child) => (child.parent = node));
    node.lacksChildren = zoomed.lacksChildren;
  }

  function setOpen(node: TreeNode, isOpen: boolean) {
    const isLoading = isOpen && node.lacksChildren && backend.isLive;
    open[isOpen ? "add" : "delete"](node);
    setProgress({ isLoading, error: "" });

    if (isLoading) {
      ways?.delete(node);
      load(node).then(
        () => setProgress({ isLoading: false, error: "" }),
        (error: unknown) => setProgress({ isLoading: false, error: messageOf(error) }),
      );
    }
  }
  return { trunk, ways, open, setOpen, progress };
}

interface NameCellProps {
  node: TreeNode;
  indent: number;
  isOpen: boolean;
  setOpen: (node: TreeNode, isOpen: boolean) => void;
}

function NameCell({ node, indent, isOpen, setOpen }: NameCellProps): JSX.Element {
  const { backend, overview, state, isDark } = useSession();
  const kind = overview.kinds[node.kind];
  const canOpen = node.children.length > 0 || (node.lacksChildren && backend.isLive);
  const isMatch = state.search !== "" && holdsText(node.name, state.search);
  const lacksRows = node.lacksChildren && (isOpen || !canOpen) && !state.search;

  return (
    <span
      class={isMatch ? "branch match" : "branch"}
      style={{ paddingLeft: indent * indentPixels }}
    >
      <button
        class="twisty"
        tabIndex={-1}
        disabled={!canOpen}
        aria-label={isOpen ? "Close" : "Open"}
        aria-expanded={isOpen}
        onClick={() => setOpen(node, !isOpen)}
        onDblClick={(event) => event.stopPropagation()}
      />
      <i class="swatch" title={kind?.name} style={{ background: colourOfKind(kind, "", isDark) }} />
      <FunctionName name={node.name} />
      {lacksRows && (
        <button class="tag" disabled={!backend.isLive} onClick={() => setOpen(node, true)}>
          + smaller rows
        </button>
      )}
    </span>
  );
}

function TreeGrid({ flame, direction }: Props & { flame: Flame }): JSX.Element {
  const session = useSession();
  const sorting = useSorting("total:0");
  const { trunk, ways, open, setOpen, progress } = useOpenNodes(flame, direction);

  const isSought = (node: TreeNode) =>
    ways?.has(node) || holdsText(node.name, session.state.search);
  const rows = visibleRows(trunk, open, (node) =>
    sortRows(
      ways?.has(node) ? node.children.filter(isSought) : node.children,
      sorting,
      flame.columns,
    ),
  );
  const indents = indentsOf(rows);

  function onKey(key: string, node: TreeNode, index: number): number | undefined {
    if (key === "*") {
      hotPathFrom(node, flame.columns).forEach((hot) => open.add(hot));
      setOpen(node, true);
    } else if (key === "ArrowRight") {
      return open.has(node) ? index + 1 : (setOpen(node, true), index);
    } else if (key === "ArrowLeft" && open.has(node)) {
      setOpen(node, false);
    } else if (key === "ArrowLeft") {
      return node.depth > 1 ? rows.indexOf(node.parent as TreeNode) : index;
    } else {
      return undefined;
    }
    return index;
  }

  const names: GridColumn<TreeNode> = {
    ...nameColumn("Function"),
    cell: (node) => (
      <NameCell
        node={node}
        indent={indents.get(node) ?? 0}
        isOpen={open.has(node)}
        setOpen={setOpen}
      />
    ),
  };
  const costs = costColumns(
    flame.columns,
    direction === "top-down" ? ["total", "self"] : ["total"],
  );

  return (
    <Loaded asked={{ ...progress, answer: flame }}>
      {() => (
        <>
          <Grid<TreeNode>
            label="Call tree"
            columns={[names, detailColumn<TreeNode>("Module"), ...costs]}
            count={rows.length}
            rowAt={(index) => rows[index]}
            targetOf={targetOfNode}
            onOpen={(node) => runAction(session, targetOfNode(node), "s")}
            {...{ sorting, onKey }}
          />
          {trunk.lacksChildren && !ways && (
            <p class="footnote">The smallest rows are left out. The search finds them.</p>
          )}
        </>
      )}
    </Loaded>
  );
}

export function TreeView({ direction }: Props): JSX.Element {
  const { search } = useSession().state;
  const asked = useAnswer("flame", { direction, tree: true, search, boxes: boxesAtOnce });

  return (
    <>
      <div class="controls">
        <FilterSwitch step={collapseRecursion} title="Collapse recursion" />
        <FilterSwitch step={noInlines} title="Hide inlined frames" />
        <span class="spacer" />
        <SearchBox />
      </div>
      <Loaded asked={asked}>{(flame) => <TreeGrid flame={flame} direction={direction} />}</Loaded>
    </>
  );
}
