// A canvas that is sharp on any screen, and is drawn in CSS pixels whenever it is rendered.
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export type Paint = (context: CanvasRenderingContext2D) => void;

// On whole pixels, so that neighbours leave no seam. One path of many bars would be far slower.
export function fillBar(
  context: CanvasRenderingContext2D,
  index: number,
  pitch: number,
  top: number,
  height: number,
): void {
  const left = Math.round(index * pitch);
  context.fillRect(left, top, Math.round((index + 1) * pitch) - left, height);
}

interface Props {
  width: number;
  height: number;
  paint: Paint;
  inputs?: unknown[]; // If given, it is drawn only when one of them changes.
}

export function Canvas({ width, height, paint, inputs }: Props): JSX.Element {
  const element = useRef<HTMLCanvasElement>(null);

  useLayoutEffect(
    () => {
      const canvas = element.current as HTMLCanvasElement;
      const size = {
        width: Math.round(width * devicePixelRatio),
        height: Math.round(height * devicePixelRatio),
      };

      // Setting the size allocates new pixels, even if it is the same.
      if (canvas.width !== size.width || canvas.height !== size.height) {
        Object.assign(canvas, size);
      }

      const context = canvas.getContext("2d");
      if (context && size.width > 0 && size.height > 0) {
        context.reset();
        context.scale(devicePixelRatio, devicePixelRatio);
        paint(context);
      }
    },
    inputs && [width, height, ...inputs],
  );

  return <canvas ref={element} style={{ width, height }} />;
}
