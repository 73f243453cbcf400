// Finds out where the answers come from, and starts the page.
import { render } from "preact";
import { App } from "./app";
import { savedBackend } from "./backend/saved_backend";
import { serverBackend } from "./backend/server_backend";
import { messageOf } from "./hooks/use_answer";
import { fileNameOf } from "./model/names";
import { Notice } from "./parts/status";

const root = document.getElementById("page") as HTMLElement;

async function start() {
  const saved = document.getElementById("answers")?.textContent;
  const backend = saved ? await savedBackend(saved) : serverBackend();
  const overview = await backend.ask("overview", new URLSearchParams());

  document.title = `${fileNameOf(overview.recordings[0].file)} – hotlens`;
  render(<App backend={backend} overview={overview} />, root);
}

render(<p class="waiting">Loading…</p>, root);

start().catch((error: unknown) => {
  render(
    <Notice title="The profile cannot be opened" isError>
      <p>{messageOf(error)}</p>
    </Notice>,
    root,
  );
});
