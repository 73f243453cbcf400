// Draws what one thread did.
import type { TrackLine } from "../../api";
import { themeColour } from "../../model/colours";
import { formatWeight } from "../../model/format";
import { fillBar } from "../../parts/canvas";

export const trackHeight = 26;

const fullLevel = 1000;
const markHeight = 5;
const markColours = 4;

export function colourOfLine(lines: TrackLine[], line: TrackLine): string {
  const mark = lines.filter(({ role }) => role === "marks").indexOf(line);
  return themeColour(mark < 0 ? line.role : `mark-${mark % markColours}`);
}

// States pile up from the bottom. Marks hang from the top.
export function paintTrack(
  context: CanvasRenderingContext2D,
  lines: TrackLine[],
  track: number,
  width: number,
): void {
  const room = trackHeight - 2;
  const piled: number[] = [];
  let markTop = 1;

  for (const line of lines) {
    const levels = line.levels[track] ?? [];
    const pitch = width / levels.length;
    context.fillStyle = colourOfLine(lines, line);

    levels.forEach((level, bin) => {
      const below = piled[bin] ?? 0;
      if (level > 0 && line.role === "marks") {
        context.fillRect(Math.round(bin * pitch), markTop, 1, markHeight);
      } else if (level > 0) {
        const size = Math.min(room - below, Math.max(1.5, (level / fullLevel) * room));
        fillBar(context, bin, pitch, 1 + room - below - size, size);
        piled[bin] = below + size;
      }
    });

    markTop = line.role === "marks" ? (markTop + markHeight) % (room - markHeight) : markTop;
  }
}

export function trackFacts(
  lines: TrackLine[],
  track: number,
  position: number,
): [string, string][] {
  return lines.map((line) => {
    const levels = line.levels[track] ?? [];
    const level = levels[Math.floor(position * levels.length)] ?? 0;
    return [line.name, level > 0 ? formatWeight(level * line.weightPerLevel, line.unit) : ""];
  });
}
