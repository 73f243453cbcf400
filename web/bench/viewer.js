// Times the viewer in Chromium, from an action to the frame that shows all of its answers.
// Usage: node web/bench/viewer.js PROFILE     bench/write-large-recording makes a large one.
//
// No action is repeated, so neither the page nor the server has its answer at hand.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { launchBrowser, Viewer, Workspace } from "../tests/harness.js";

const rounds = 5;

// Runs in the page. `main` is when the view is up to date, and `all` when the bars are too.
async function timeChange(change) {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(change)) {
    state.delete(name);
    [value].flat().forEach((each) => state.append(name, each));
  }

  const start = performance.now();
  history.pushState(null, "", `#${state}`);
  dispatchEvent(new PopStateEvent("popstate"));
  await Promise.resolve();

  const whenIdle = (selector) =>
    new Promise((done) => {
      const check = () => {
        if (!document.querySelector(selector)) {
          observer.disconnect();
          requestAnimationFrame(() => done(performance.now() - start));
        }
      };
      const observer = new MutationObserver(() => queueMicrotask(check));
      observer.observe(document.body, { subtree: true, attributes: true, childList: true });
      setTimeout(check);
    });
  const [main, all] = await Promise.all([
    whenIdle("main [aria-busy=true]"),
    whenIdle("[aria-busy=true]"),
  ]);
  return { main, all };
}

// For each round: the changes of the page's state that stand for each action.
function planActions(overview, flame, table, round) {
  const ids = table.rows.map((row) => `${row.function.name}\t${row.function.module}`);
  const id = ids[5 * round];
  const { duration } = overview.recordings[0];

  const path = [];
  for (let box = 40 * (round + 1); box > 0; box = flame.boxes[4 * box]) {
    path.unshift(flame.functions[flame.boxes[4 * box + 1]].key);
  }

  return {
    focus: { f: `focus:${id}` },
    exclude: { f: `drop:${ids[5 * round + 1]}` },
    fold: { f: `fold:${id}` },
    "span of time": { f: `time:${Math.round((duration * (round + 1)) / 50)}-${duration}` },
    "drop a thread": { f: `drop-threads:${round}` },
    zoom: { zoom: path.join(",") },
    search: { search: table.rows[5 * round + 2].name.slice(-6) },
  };
}

function megabytes(pid, field) {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Math.round(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1] / 1024);
}

// As Chromium's task manager counts it: without the browser's own code, which all tabs share.
async function watchTabMemory(browser, page) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const tabs = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const largest = (field) => Math.max(...tabs.map((pid) => megabytes(pid, field)));

  const now = () => largest("RssAnon") + largest("RssShmem");
  let peak = 0;
  const timer = setInterval(() => (peak = Math.max(peak, now())), 100);

  return async () => {
    clearInterval(timer);
    const resident = largest("VmHWM");

    const tab = await page.context().newCDPSession(page);
    await tab.send("HeapProfiler.collectGarbage");
    return `${peak} MB (${resident} MB with the browser's code), ${now()} MB without its garbage`;
  };
}

function spread(times) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  return `${sorted[sorted.length >> 1]} (${sorted.at(-1)})`;
}

async function timeView(viewer, view, plans) {
  const times = {};

  for (const plan of plans) {
    for (const [action, change] of Object.entries(plan)) {
      if (action !== "zoom" || view.view === "flame") {
        await viewer.page.evaluate(timeChange, { ...view, f: [], zoom: "", search: "" });
        (times[action] ??= []).push(await viewer.page.evaluate(timeChange, change));
      }
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([action, each]) => [action, spread(each.map(({ all }) => all))]),
  );
}

const workspace = new Workspace();
const browser = await launchBrowser();

try {
  const viewer = await Viewer.start(browser);
  const started = performance.now();
  const address = await workspace.serve(resolve(process.argv[2]));
  const loaded = performance.now();

  await viewer.open(address, { view: "flame" });
  console.log(`loading: ${Math.round(loaded - started)} ms`);
  console.log(`first flame graph after that: ${Math.round(performance.now() - loaded)} ms`);

  const describeTabMemory = await watchTabMemory(browser, viewer.page);
  const ask = async (question) => (await fetch(`${address}api/${question}`)).json();
  const facts = await Promise.all(
    ["overview", "flame", "table?by=function&sort=total:0&count=200"].map(ask),
  );
  const views = {
    flame: { view: "flame", direction: "top-down" },
    "bottom-up flame": { view: "flame", direction: "bottom-up" },
    table: { view: "table" },
    tree: { view: "top-down" },
    timeline: { view: "timeline" },
  };

  const results = {};
  for (const [index, [name, view]] of Object.entries(views).entries()) {
    const plans = Array.from({ length: rounds }, (_, round) =>
      planActions(...facts, index * rounds + round),
    );
    results[name] = await timeView(viewer, view, plans);
  }
  console.log("milliseconds, median (worst):");
  console.table(results);

  console.log(`the tab's peak memory: ${await describeTabMemory()}`);
  console.log(`the server's: ${megabytes(workspace.servers[0].pid, "VmHWM")} MB`);
  viewer.problems.forEach((problem) => console.log(problem));
} finally {
  await browser.close();
  workspace.close();
}
