// The fills of boxes. All are light enough for dark text, in either theme.
import type { FrameKind } from "../api";

// Few enough for the browser to remember them all, and not to parse each anew.
const shades = 8;

function hashOf(text: string): number {
  let hash = 2166136261;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 16777619);
  }
  return (hash >>> 8) / 2 ** 24;
}

function fill(hue: number, saturation: number, lightness: number, isDark: boolean): string {
  return isDark
    ? `hsl(${hue} ${saturation * 0.7}% ${lightness - 9}%)`
    : `hsl(${hue} ${saturation}% ${lightness}%)`;
}

// The name varies it a little, so that neighbours can be told apart.
export function colourOfKind(kind: FrameKind | undefined, name: string, isDark: boolean): string {
  const { hue = 0, saturation = 0, lightness = 75 } = kind ?? {};
  const variation = name ? Math.round(hashOf(name) * shades) / shades - 0.5 : 0;
  return fill(hue + 8 * variation, saturation, lightness + 9 * variation, isDark);
}

export function colourOfModule(module: string, isDark: boolean): string {
  return module ? fill(Math.round(360 * hashOf(module)), 62, 74, isDark) : fill(220, 6, 76, isDark);
}

// From -1, which is blue, through grey to 1, which is red.
export function colourOfChange(change: number, isDark: boolean): string {
  const strength = Math.sqrt(Math.min(1, Math.abs(change)));
  return fill(change > 0 ? 6 : 212, 90 * strength, (isDark ? 80 : 88) - 22 * strength, isDark);
}

export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
