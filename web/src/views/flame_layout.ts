// Places and colours the boxes of a flame graph.
import type { Columns, FrameKind } from "../api";
import { colourOfChange, colourOfKind, colourOfModule } from "../model/colours";
import { compareValues, shareChange, sizeOf } from "../model/costs";
import { holdsText } from "../model/names";
import { nodesBelow, type TreeNode } from "../model/tree";
import { addBox, type BoxRows } from "../parts/box_paint";

export interface Look {
  columns: Columns;
  kinds: FrameKind[];
  colour: string;
  search: string;
  isDark: boolean;
}

export interface FlameLayout {
  rows: BoxRows<TreeNode>;
  fillOf: (node: TreeNode) => string;
  legend: [name: string, fill: string][];
}

const narrowestShare = 1 / 5000;
const longestLegend = 10;
const leastInLegend = 1 / 500;
const incompleteKind = 1;

// Less than this is noise in any but the longest recordings, and must not get the full colour.
const leastStrongChange = 0.05;

interface Painter {
  fillOf: (node: TreeNode) => string;
  legendOf: (node: TreeNode) => [string, string];
}

function painterFor(look: Look, zoomed: TreeNode): Painter {
  const { columns, kinds, isDark } = look;

  if (columns.isComparison) {
    const changeOf = (node: TreeNode) => shareChange(node.total, columns);
    const largest = nodesBelow(zoomed).reduce(
      (most, node) => Math.max(most, Math.abs(changeOf(node))),
      leastStrongChange * sizeOf(zoomed.total, columns),
    );
    return {
      fillOf: (node) => colourOfChange(changeOf(node) / largest, isDark),
      legendOf: (node) =>
        changeOf(node) > 0
          ? ["larger share", colourOfChange(1, isDark)]
          : ["smaller share; hatched if removed", colourOfChange(-1, isDark)],
    };
  }
  if (look.colour === "module") {
    const fillOf = (node: TreeNode) => colourOfModule(node.detail, isDark);
    return { fillOf, legendOf: (node) => [node.detail || "incomplete stack", fillOf(node)] };
  }
  return {
    fillOf: (node) => colourOfKind(kinds[node.kind], node.name, isDark),
    legendOf: ({ kind }) => [kinds[kind]?.name ?? "", colourOfKind(kinds[kind], "", isDark)],
  };
}

// Incomplete stacks stand apart, at the right.
function inOrder(nodes: TreeNode[]): TreeNode[] {
  const rank = (node: TreeNode) => Number(node.kind === incompleteKind);
  return nodes.length < 2
    ? nodes
    : nodes.toSorted((a, b) => rank(a) - rank(b) || compareValues(a.name, b.name));
}

function legendOf(rows: BoxRows<TreeNode>, painter: Painter): [string, string][] {
  const areas = new Map<string, { fill: string; area: number }>();

  for (const box of rows
    .slice(1)
    .flat()
    .filter(({ left, right }) => right - left > leastInLegend)) {
    const [name, fill] = painter.legendOf(box.item);
    areas.set(name, { fill, area: (areas.get(name)?.area ?? 0) + box.right - box.left });
  }
  return [...areas]
    .sort(([, a], [, b]) => b.area - a.area)
    .slice(0, longestLegend)
    .map(([name, { fill }]) => [name, fill]);
}

export function layOutFlame(zoomed: TreeNode, look: Look): FlameLayout {
  const painter = painterFor(look, zoomed);
  const whole = sizeOf(zoomed.total, look.columns);
  const rows: BoxRows<TreeNode> = [];

  function place(node: TreeNode, left: number, right: number, isIncomplete: boolean) {
    const isMatch = look.search !== "" && node.depth > 0 && holdsText(node.name, look.search);
    const isRemoved = look.columns.isComparison && node.total[0]?.[0] === 0;

    addBox(rows, {
      item: node,
      name: node.name,
      depth: node.depth,
      left,
      right,
      isFaded: look.search ? !isMatch : node.depth < zoomed.depth,
      isHatched: isIncomplete || isRemoved,
    });
  }

  let isIncomplete = false;
  for (let node: TreeNode | undefined = zoomed; node; node = node.parent) {
    isIncomplete ||= node.kind === incompleteKind;
    place(node, 0, 1, node.kind === incompleteKind);
  }

  // Breadth first, which keeps each row in order.
  const placed = [{ node: zoomed, left: 0, isIncomplete }];
  for (const parent of placed) {
    let left = parent.left;

    for (const node of inOrder(parent.node.children)) {
      const width = sizeOf(node.total, look.columns) / whole;
      const isBelowBreak = parent.isIncomplete || node.kind === incompleteKind;

      if (width >= narrowestShare) {
        place(node, left, left + width, isBelowBreak);
        placed.push({ node, left, isIncomplete: isBelowBreak });
      }
      left += width;
    }
  }
  return { rows, fillOf: painter.fillOf, legend: legendOf(rows, painter) };
}
