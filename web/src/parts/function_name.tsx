// A name whose scope gives way first when there is too little room.
import type { JSX } from "preact";
import { splitName } from "../model/names";

export function FunctionName({ name }: { name: string }): JSX.Element {
  const { scope, base, rest } = splitName(name);
  const isIncomplete = name.startsWith("[incomplete: ");

  return (
    <span class={isIncomplete ? "name incomplete" : "name"} title={name}>
      {scope && <span class="scope">{scope}</span>}
      <span class="base">{base}</span>
      {rest && <span class="scope">{rest}</span>}
    </span>
  );
}
