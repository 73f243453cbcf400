// Which nodes of a tree are open, and the rows that this gives.
import type { Columns } from "../api";
import { sizeOf } from "../model/costs";
import { holdsText } from "../model/names";
import { nodesBelow, type TreeNode } from "../model/tree";

// The hot path ends where the heaviest child has less than this part of its parent.
const leastHotPart = 0.3;

export function hotPathFrom(top: TreeNode, columns: Columns): TreeNode[] {
  const path: TreeNode[] = [];
  const size = (node: TreeNode) => sizeOf(node.total, columns);

  for (let node: TreeNode | undefined = top; node;) {
    const least: number = node.parent ? leastHotPart * size(node) : 0;
    path.push(node);
    node = node.children
      .filter((child) => size(child) >= least)
      .sort((a, b) => size(b) - size(a))[0];
  }
  return path;
}

// The nodes above a match. Nothing below a match is looked at.
export function waysToMatches(trunk: TreeNode, search: string): Set<TreeNode> {
  const ways = new Set([trunk]);
  const isMatch = (node: TreeNode) => node !== trunk && holdsText(node.name, search);

  for (const node of nodesBelow(trunk).reverse()) {
    if (isMatch(node)) {
      ways.delete(node);
    }
    if (node.parent && (isMatch(node) || ways.has(node))) {
      ways.add(node.parent);
    }
  }
  return ways;
}

export function visibleRows(
  trunk: TreeNode,
  open: Set<TreeNode>,
  childrenOf: (node: TreeNode) => TreeNode[],
): TreeNode[] {
  const rows: TreeNode[] = [];
  const pending = childrenOf(trunk).toReversed();

  for (let node = pending.pop(); node; node = pending.pop()) {
    rows.push(node);
    if (open.has(node)) {
      childrenOf(node)
        .toReversed()
        .forEach((child) => pending.push(child));
    }
  }
  return rows;
}

// An only child stays at its parent's indentation, since real stacks are mostly long chains.
export function indentsOf(rows: TreeNode[]): Map<TreeNode, number> {
  const indents = new Map<TreeNode, number>();

  for (const node of rows) {
    const { parent } = node;
    const above = parent && indents.get(parent);
    const isOnlyChild = parent?.children.length === 1 && parent.parent?.children.length === 1;
    indents.set(node, above === undefined ? 0 : above + Number(!isOnlyChild));
  }
  return indents;
}
