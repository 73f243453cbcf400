// Finds the part of a long name that a reader looks for.
import type { SampledFunction } from "../api";

export interface NameParts {
  scope: string;
  base: string;
  rest: string; // Template arguments.
}

const javaPackage = /^(?:[a-z_][\w$]*\.)+(?=[A-Z$][^.]*\.)/;

export function splitName(name: string): NameParts {
  let baseStart = javaPackage.exec(name)?.[0].length ?? 0;
  let restStart = name.length;
  let depth = 0;

  for (let index = baseStart; index < name.length; index++) {
    if (depth === 0 && index === baseStart && name.startsWith("operator", index)) {
      break;
    }

    const letter = name.charAt(index);
    if (depth === 0 && letter === "<" && index > baseStart && name[index - 1] !== ".") {
      restStart = index;
    } else if (depth === 0 && name.startsWith("::", index)) {
      baseStart = index + 2;
      restStart = name.length;
    }
    depth += Number("<({[".includes(letter)) - Number(">)}]".includes(letter));
  }

  return {
    scope: name.slice(0, baseStart),
    base: name.slice(baseStart, restStart),
    rest: name.slice(restStart),
  };
}

// At most so many letters of it. The scope goes first, from its start.
export function shortenName(name: string, letters: number): string {
  if (name.length <= letters) {
    return name;
  }

  const { scope, base, rest } = splitName(name);
  const tail = rest ? `${base}<…>` : base;
  if (scope.length + tail.length <= letters) {
    return scope + tail;
  }
  if (tail.length + 4 <= letters) {
    return `…${(scope + tail).slice(1 - letters)}`;
  }
  return base.length <= letters ? base : `${base.slice(0, letters - 1)}…`;
}

// As on the server, only letters of ASCII match in either case.
function patternFor(text: string): RegExp {
  const spell = (letter: string) =>
    /[a-zA-Z]/.test(letter)
      ? `[${letter.toLowerCase()}${letter.toUpperCase()}]`
      : `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;

  return new RegExp(text.split("").map(spell).join(""));
}

// One text is sought in thousands of names, which then makes no garbage.
let sought = { text: "", pattern: patternFor("") };

export function holdsText(name: string, text: string): boolean {
  if (sought.text !== text) {
    sought = { text, pattern: patternFor(text) };
  }
  return sought.pattern.test(name);
}

export function idOf({ name, module, namesakes, address }: SampledFunction): string {
  const distinction = address ?? namesakes;
  return [name, module, ...(distinction ? [distinction] : [])].join("\t");
}

export function nameInId(id: string): string {
  return id.split("\t")[0] ?? "";
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
