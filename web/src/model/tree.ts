// The boxes of a flame answer as linked nodes.
import type { Cost, Costs, Flame, SampledFunction } from "../api";

export interface Tree {
  trunk: TreeNode;
  zoomed: TreeNode;
}

// It reads its costs from the answer when they are wanted, since most nodes are only ever measured.
export class TreeNode implements Costs {
  readonly function: SampledFunction;
  readonly kind: number;
  readonly depth: number;
  lacksChildren: boolean;
  children: TreeNode[] = [];

  constructor(
    private readonly flame: Flame,
    private readonly box: number,
    public parent: TreeNode | undefined,
  ) {
    this.function = flame.functions[flame.boxes[4 * box + 1] ?? 0] as SampledFunction;
    this.kind = flame.boxes[4 * box + 2] ?? 0;
    this.lacksChildren = flame.boxes[4 * box + 3] === 1;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  get name(): string {
    return this.parent ? this.function.name : "all";
  }

  get detail(): string {
    return this.function.module;
  }

  get self(): Cost[] {
    return this.costsIn(this.flame.self);
  }

  get total(): Cost[] {
    return this.costsIn(this.flame.total);
  }

  private costsIn(numbers: number[]): Cost[] {
    const { list } = this.flame.columns;

    return list.map((_, column) => {
      const index = 2 * (this.box * list.length + column);
      return [numbers[index] ?? 0, numbers[index + 1] ?? 0];
    });
  }
}

export function buildTree(flame: Flame): Tree {
  const nodes: TreeNode[] = [];

  for (let box = 0; 4 * box < flame.boxes.length; box++) {
    const node = new TreeNode(flame, box, nodes[flame.boxes[4 * box] ?? 0]);
    node.parent?.children.push(node);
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
