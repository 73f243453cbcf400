// The boxes of a flame answer as linked nodes.
import type { Cost, Costs, Flame, SampledFunction } from "../api";

export interface TreeNode extends Costs {
  function: SampledFunction;
  name: string;
  detail: string;
  kind: number;
  depth: number;
  lacksChildren: boolean;
  parent: TreeNode | undefined;
  children: TreeNode[];
}

export interface Tree {
  trunk: TreeNode;
  zoomed: TreeNode;
}

function costsAt(numbers: number[], box: number, columns: number): Cost[] {
  const costs: Cost[] = [];
  for (let index = 2 * box * columns; costs.length < columns; index += 2) {
    costs.push([numbers[index] ?? 0, numbers[index + 1] ?? 0]);
  }
  return costs;
}

export function buildTree(flame: Flame): Tree {
  const columns = flame.columns.list.length;
  const nodes: TreeNode[] = [];

  for (let box = 0; 4 * box < flame.boxes.length; box++) {
    const [parentBox = 0, index = 0, kind = 0, lacks] = flame.boxes.slice(4 * box, 4 * box + 4);
    const sampled = flame.functions[index] as SampledFunction;
    const parent = nodes[parentBox];

    const node: TreeNode = {
      function: sampled,
      name: parent ? sampled.name : "all",
      detail: sampled.module,
      kind,
      depth: parent ? parent.depth + 1 : 0,
      lacksChildren: lacks === 1,
      self: costsAt(flame.self, box, columns),
      total: costsAt(flame.total, box, columns),
      parent,
      children: [],
    };
    parent?.children.push(node);
    nodes.push(node);
  }
  return { trunk: nodes[0] as TreeNode, zoomed: nodes[flame.zoomed] as TreeNode };
}

// The keys from the trunk to the node, with commas between them.
export function pathOf(node: TreeNode): string {
  const keys: number[] = [];
  for (let step = node; step.parent; step = step.parent) {
    keys.push(step.function.key);
  }
  return keys.reverse().join(",");
}

// As far as the path exists.
export function followPath(trunk: TreeNode, path: string): TreeNode {
  let node = trunk;

  for (const key of path ? path.split(",").map(Number) : []) {
    const child = node.children.find((candidate) => candidate.function.key === key);
    if (!child) {
      break;
    }
    node = child;
  }
  return node;
}

// Parents come before their children.
export function nodesBelow(top: TreeNode): TreeNode[] {
  const nodes = [top];
  for (const node of nodes) {
    node.children.forEach((child) => nodes.push(child));
  }
  return nodes;
}
