// The small controls above a view.
import type { JSX, TargetedKeyboardEvent } from "preact";
import { without } from "../model/filters";
import { addFilter, useSession } from "../session";

interface ChoiceProps {
  label: string;
  options: [value: string, title: string][];
  value: string;
  onChoose: (value: string) => void;
}

export function Choice({ label, options, value, onChoose }: ChoiceProps): JSX.Element {
  return (
    <div class="choice" role="group" aria-label={label}>
      {options.map(([option, title]) => (
        <button aria-pressed={option === value} onClick={() => onChoose(option)}>
          {title}
        </button>
      ))}
    </div>
  );
}

export function SearchBox(): JSX.Element {
  const { state, navigate } = useSession();

  function onKeyDown(event: TargetedKeyboardEvent<HTMLInputElement>) {
    if (event.key === "Enter" || event.key === "ArrowDown" || event.key === "Escape") {
      document.querySelector<HTMLElement>("main [tabindex='0']")?.focus();
    }
    if (event.key === "Escape") {
      navigate({ search: "" }, true);
    }
  }

  return (
    <input
      type="search"
      placeholder="Search  /"
      aria-label="Search"
      spellcheck={false}
      value={state.search}
      onInput={(event) => navigate({ search: event.currentTarget.value }, true)}
      onKeyDown={onKeyDown}
    />
  );
}

// For a filter that has no argument.
export function FilterSwitch({ step, title }: { step: string; title: string }): JSX.Element | null {
  const session = useSession();
  const { filters } = session.state;
  const isOn = filters.includes(step);
  const toggle = () =>
    isOn ? session.navigate({ filters: without(filters, step) }) : addFilter(session, step);

  return session.backend.isLive ? (
    <label class="switch">
      <input type="checkbox" checked={isOn} onChange={toggle} />
      {title}
    </label>
  ) : null;
}

export function Legend({ entries }: { entries: [name: string, fill: string][] }): JSX.Element {
  return (
    <ul class="legend" aria-label="Legend">
      {entries.map(([name, fill]) => (
        <li>
          <i style={{ background: fill }} />
          {name}
        </li>
      ))}
    </ul>
  );
}
