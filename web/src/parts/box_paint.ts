// Draws the rows of boxes of a flame graph or a flame chart.
import { themeColour } from "../model/colours";
import { shortenName } from "../model/names";

export interface Box<Item> {
  item: Item;
  name: string;
  depth: number;
  left: number; // From 0 to 1.
  right: number;
  isFaded?: boolean;
  isHatched?: boolean;
}

// By depth, and each from left to right.
export type BoxRows<Item> = Box<Item>[][];

export const boxHeight = 20;

const padding = 4;
const fewestLetters = 3;

let hatching: CanvasPattern | null | undefined;

function makeHatching(context: CanvasRenderingContext2D): CanvasPattern | null {
  const tile = new OffscreenCanvas(8, 8);
  const tileContext = tile.getContext("2d") as OffscreenCanvasRenderingContext2D;

  tileContext.strokeStyle = "rgb(255 255 255 / 45%)";
  tileContext.lineWidth = 2;
  tileContext.stroke(new Path2D("M-2 2 2-2M0 8 8 0M6 10 10 6"));
  return context.createPattern(tile, "repeat");
}

export function paintBoxes<Item>(
  context: CanvasRenderingContext2D,
  rows: BoxRows<Item>,
  view: { width: number; height: number; top: number },
  fillOf: (item: Item) => string,
): void {
  const fadedText = themeColour("text");
  context.font = `12px ${themeColour("mono")}`;
  context.textBaseline = "middle";
  const letterWidth = context.measureText("m").width;

  const firstRow = Math.floor(view.top / boxHeight);
  for (const box of rows.slice(firstRow, firstRow + view.height / boxHeight + 2).flat()) {
    const left = box.left * view.width;
    const whole = (box.right - box.left) * view.width;
    const width = whole > 3 ? whole - 1 : Math.max(whole, 0.4);
    const top = box.depth * boxHeight - view.top;

    context.globalAlpha = box.isFaded ? 0.35 : 1;
    context.fillStyle = fillOf(box.item);
    context.fillRect(left, top, width, boxHeight - 1);
    if (box.isHatched) {
      context.fillStyle = (hatching ??= makeHatching(context)) ?? context.fillStyle;
      context.fillRect(left, top, width, boxHeight - 1);
    }

    const letters = Math.floor((width - 1.5 * padding) / letterWidth);
    if (letters >= fewestLetters) {
      context.globalAlpha = box.isFaded ? 0.8 : 1;
      context.fillStyle = box.isFaded ? fadedText : "#15171c";
      context.fillText(shortenName(box.name, letters), left + padding, top + boxHeight / 2);
    }
  }
}

export function addBox<Item>(rows: BoxRows<Item>, box: Box<Item>): void {
  (rows[box.depth] ??= []).push(box);
}

export function widestOf<Item>(boxes: Box<Item>[] = []): Box<Item> | undefined {
  return boxes.toSorted((a, b) => b.right - b.left - (a.right - a.left))[0];
}

// The box that an arrow key leads to. Down goes to the widest box below.
export function stepFrom<Item>(rows: BoxRows<Item>, box: Box<Item>, key: string): Box<Item> {
  const middleOf = (other: Box<Item>) => (other.left + other.right) / 2;
  const lies = (inner: Box<Item>, outer: Box<Item>) =>
    middleOf(inner) >= outer.left && middleOf(inner) <= outer.right;

  if (key === "ArrowUp") {
    return rows[box.depth - 1]?.find((other) => lies(box, other)) ?? box;
  }
  if (key === "ArrowDown") {
    return widestOf(rows[box.depth + 1]?.filter((other) => lies(other, box))) ?? box;
  }

  const row = rows[box.depth] ?? [];
  return row[row.indexOf(box) + (key === "ArrowRight" ? 1 : -1)] ?? box;
}
