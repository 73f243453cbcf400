// The page: its bars, the chosen view, and the keys that work everywhere.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { runAction } from "./actions";
import type { Overview } from "./api";
import type { Backend } from "./backend/backend";
import { FilterBar } from "./bars/filter_bar";
import { Header } from "./bars/header";
import { Help } from "./bars/help";
import { RateStrip } from "./bars/rate_strip";
import { useTheme } from "./hooks/use_theme";
import { Menu } from "./parts/menu";
import { SessionContext, type Point, type Session, type Target } from "./session";
import { useAddressState } from "./state";
import { offeredViews, showView } from "./views/views";

function isForThePage(event: KeyboardEvent): boolean {
  const isTyping = (event.target as Element).matches("input[type=search], select");
  return !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey;
}

// Returns whether the key has a meaning.
function followKey(session: Session, key: string): boolean {
  const { state, navigate } = session;
  const view = offeredViews(session)[Number(key) - 1];

  if (view) {
    showView(session, view);
  } else if (key === "/") {
    document.querySelector<HTMLInputElement>("input[type=search]")?.select();
    document.querySelector<HTMLInputElement>("input[type=search]")?.focus();
  } else if (key === "u") {
    navigate({ filters: state.filters.slice(0, -1) });
  } else if (key === "Escape") {
    navigate(state.search ? { search: "" } : { zoom: "" });
  } else {
    return runAction(session, session.pointed.current, key);
  }
  return true;
}

export function App({ backend, overview }: { backend: Backend; overview: Overview }): JSX.Element {
  const [state, navigate] = useAddressState();
  const [isDark, toggleTheme] = useTheme();
  const [menu, setMenu] = useState<{ target: Target; at: Point }>();
  const [showsHelp, setShowsHelp] = useState(false);
  const pointed = useRef<Target>();
  const main = useRef<HTMLElement>(null);

  const openMenu = (target: Target, { clientX, clientY }: Point) =>
    setMenu({ target, at: { clientX, clientY } });
  const session: Session = { backend, overview, state, navigate, isDark, pointed, openMenu };
  const views = offeredViews(session);
  const view = views.find(({ name }) => name === state.view) ?? views[0];

  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (showsHelp || !isForThePage(event)) {
        return;
      }
      if (event.key === "?") {
        setShowsHelp(true);
      } else if (followKey(session, event.key)) {
        event.preventDefault();
      } else if (event.key === "ArrowDown" && !main.current?.contains(event.target as Node)) {
        main.current?.querySelector<HTMLElement>("[tabindex='0']")?.focus();
      }
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });

  useLayoutEffect(() => {
    pointed.current = undefined;
  }, [state]);

  return (
    <SessionContext.Provider value={session}>
      <Header current={view} onTheme={toggleTheme} onHelp={() => setShowsHelp(true)} />
      {backend.isLive && overview.hasTimes && <RateStrip />}
      <FilterBar />
      <main ref={main} key={view?.name}>
        {view?.render()}
      </main>
      {menu && <Menu {...menu} onClose={() => setMenu(undefined)} />}
      {showsHelp && <Help onClose={() => setShowsHelp(false)} />}
    </SessionContext.Provider>
  );
}
