// A small graph of the calls around a function, with its callers at the left.
import type { JSX } from "preact";
import { runAction } from "../actions";
import type { Call, CallList, Calls, Cost, SampledFunction } from "../api";
import { useViewport } from "../hooks/use_viewport";
import { shareIn, sizeOf } from "../model/costs";
import { formatShare } from "../model/format";
import { FunctionName } from "../parts/function_name";
import { useSession } from "../session";

const mostInColumn = 6;
const nodeHeight = 28;
const rowPitch = 38;
const height = mostInColumn * rowPitch + 12;
const columnCount = 5;
const gapPart = 0.22;

interface GraphNode {
  function: SampledFunction;
  total: Cost[];
  column: number;
  middle: number;
  inner?: GraphNode | undefined; // Its neighbour towards the centre.
}

// `direction` is -1 for callers and 1 for callees.
function nodesOfSide(
  calls: Calls,
  list: CallList,
  centre: GraphNode,
  direction: number,
): GraphNode[] {
  const largest = (found: Call[]) =>
    found
      .toSorted((a, b) => sizeOf(b.total, calls.columns) - sizeOf(a.total, calls.columns))
      .slice(0, mostInColumn);
  const place = (call: Call, inner: GraphNode, row: number, rows: number): GraphNode => ({
    function: calls.functions[call.far ?? call.near] as SampledFunction,
    total: call.total,
    column: inner.column + direction,
    middle: height / 2 + (row - (rows - 1) / 2) * rowPitch,
    inner,
  });

  const near = largest(list.near);
  const rowOf = (call: Call) => near.findIndex((other) => other.near === call.near);
  const far = largest(list.far.filter((call) => rowOf(call) >= 0)).sort(
    (a, b) => rowOf(a) - rowOf(b),
  );

  const nearNodes = near.map((call, row) => place(call, centre, row, near.length));
  return [
    ...nearNodes,
    ...far.map((call, row) => place(call, nearNodes[rowOf(call)] ?? centre, row, far.length)),
  ];
}

export function CallGraph({ calls }: { calls: Calls }): JSX.Element {
  const session = useSession();
  const [element, { width }] = useViewport();

  const pitch = width / (columnCount - gapPart);
  const nodeWidth = pitch * (1 - gapPart);
  const centre = { function: calls.centre, total: calls.total, column: 2, middle: height / 2 };
  const nodes = [
    centre,
    ...nodesOfSide(calls, calls.callers, centre, -1),
    ...nodesOfSide(calls, calls.callees, centre, 1),
  ];

  function renderEdge(node: GraphNode) {
    if (!node.inner) {
      return null;
    }

    const [from, to] = node.column < centre.column ? [node, node.inner] : [node.inner, node];
    const [start, end] = [from.column * pitch + nodeWidth, to.column * pitch];
    const bend = (start + end) / 2;
    const part = sizeOf(node.total, calls.columns) / sizeOf(calls.total, calls.columns);
    const curve = `M${start} ${from.middle}C${bend} ${from.middle} ${bend} ${to.middle} ${end} ${to.middle}`;
    return <path d={curve} stroke-width={1 + 14 * part} />;
  }

  function renderNode(node: GraphNode) {
    const target = { name: node.function.name, function: node.function };
    const onContextMenu = (event: MouseEvent) => {
      event.preventDefault();
      session.openMenu(target, event);
    };

    return (
      <button
        class={node === centre ? "centre" : undefined}
        style={{
          left: node.column * pitch,
          top: node.middle - nodeHeight / 2,
          width: nodeWidth,
          height: nodeHeight,
        }}
        onClick={() => runAction(session, target, "c")}
        onMouseEnter={() => (session.pointed.current = target)}
        onFocus={() => (session.pointed.current = target)}
        onContextMenu={onContextMenu}
      >
        <FunctionName name={target.name} />
        <span class="share">{formatShare(shareIn(node.total, calls.columns, 0))}</span>
      </button>
    );
  }

  return (
    <div ref={element} class="call-graph" role="group" aria-label="Call graph" style={{ height }}>
      <svg width={width} height={height} aria-hidden>
        {nodes.map(renderEdge)}
      </svg>
      {nodes.map(renderNode)}
    </div>
  );
}
