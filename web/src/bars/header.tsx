// The tabs, and what applies to all views.
import type { JSX, TargetedEvent } from "preact";
import { fileNameOf } from "../model/names";
import { useSession } from "../session";
import { offeredViews, showView, type View } from "../views/views";

interface Props {
  current: View | undefined;
  onTheme: () => void;
  onHelp: () => void;
}

function EventSelector(): JSX.Element {
  const { overview, state, navigate } = useSession();

  function onChange({ currentTarget }: TargetedEvent<HTMLSelectElement>) {
    navigate({ event: currentTarget.value, sort: "" });
    currentTarget.blur();
  }

  return (
    <select aria-label="Event" value={state.event || overview.events[0]} onChange={onChange}>
      {overview.events.map((event) => (
        <option value={event}>{event}</option>
      ))}
    </select>
  );
}

export function Header({ current, onTheme, onHelp }: Props): JSX.Element {
  const session = useSession();
  const { recordings } = session.overview;
  const before = recordings.find((recording) => recording.isBefore);
  const files = [...(before ? [before] : []), recordings[0]].map(({ file }) => fileNameOf(file));

  return (
    <header>
      <h1>hotlens</h1>
      <nav role="tablist">
        {offeredViews(session).map((view) => (
          <button
            role="tab"
            aria-selected={view === current}
            onClick={() => showView(session, view)}
          >
            {view.title}
          </button>
        ))}
      </nav>
      <span class="text faint file">{files.join(" → ")}</span>
      <EventSelector />
      <button class="icon" aria-label="Light or dark" title="Light or dark" onClick={onTheme}>
        ◐
      </button>
      <button class="icon" aria-label="Keys" title="Keys" onClick={onHelp}>
        ?
      </button>
    </header>
  );
}
