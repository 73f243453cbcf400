// Runs the real program, and drives its page in a real browser.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

export const program = process.env.HOTLENS ?? beside("../../build/release/hotlens");

export class Workspace {
  folder = mkdtempSync(join(tmpdir(), "hotlens-viewer-"));
  options = { cwd: this.folder, env: { ...process.env, XDG_CACHE_HOME: this.folder } };
  servers = [];

  constructor() {
    cpSync(beside("programs"), this.folder, { recursive: true });
  }

  run(command, ...words) {
    const options = { ...this.options, encoding: "utf8", stdio: "pipe", maxBuffer: 1e9 };
    return execFileSync(command, words, options);
  }

  json(...words) {
    return JSON.parse(this.run(program, ...words, "--format", "json"));
  }

  // Returns the address of the page.
  async serve(...words) {
    const stdio = ["ignore", "pipe", "ignore"];
    const server = spawn(program, ["view", ...words, "--no-open"], { ...this.options, stdio });
    this.servers.push(server);

    const ended = once(server, "exit").then(() => [""]);
    const [line] = await Promise.race([once(server.stdout, "data"), ended]);
    assert.match(String(line), /^http:\/\/127\.0\.0\.1:\d+\/\w{32}\/\n$/);
    return String(line).trim();
  }

  close() {
    this.servers.forEach((server) => server.kill());
    rmSync(this.folder, { recursive: true });
  }
}

export function launchBrowser() {
  const found = () =>
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? found() });
}

// Whatever a page must never do ends up in `problems`.
export class Viewer {
  problems = [];

  static async start(browser) {
    const viewer = new Viewer();
    const context = await browser.newContext({
      viewport: { width: 1400, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });

    const page = (viewer.page = await context.newPage());
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => viewer.problems.push(error.stack));
    page.on("dialog", (dialog) => viewer.problems.push(`dialog: ${dialog.message()}`));
    page.on("console", (message) => viewer.problems.push(message.text()));
    page.on("request", (request) => {
      if (!/^(http:\/\/127\.0\.0\.1:|file:|data:)/.test(request.url())) {
        viewer.problems.push(`request: ${request.url()}`);
      }
    });
    return viewer;
  }

  // `state` is what follows the `#`, as pairs or as an object.
  async open(address, state = {}) {
    await this.page.goto("about:blank");
    await this.page.goto(`${address}#${new URLSearchParams(state)}`);
    await this.settle();
  }

  // Waits until all answers are shown. One answer can lead to the next question.
  async settle() {
    await this.page.evaluate(async () => {
      const isIdle = () =>
        document.querySelector("main, .notice") &&
        !document.querySelector("[aria-busy=true], .waiting");
      for (let idleFrames = 0; idleFrames < 2; idleFrames = isIdle() ? idleFrames + 1 : 0) {
        await new Promise(requestAnimationFrame);
      }
    });
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  async click(name, role = "button") {
    await this.page.getByRole(role, { name, exact: true }).first().click();
    await this.settle();
  }

  async search(text) {
    await this.page.getByRole("searchbox").fill(text);
    await this.settle();
  }

  text(label) {
    return this.page.getByLabel(label, { exact: true }).innerText();
  }

  grid(label) {
    return this.page.getByRole("grid", { name: label, exact: true });
  }

  row(label, name) {
    const cell = this.page.getByTitle(name, { exact: true });
    return this.grid(label).getByRole("row").filter({ has: cell }).first();
  }

  async choose(target, action) {
    await target.click({ button: "right" });
    await this.click(action, "menuitem");
  }

  // Those that are rendered. `samples` has the count in each cell of costs.
  rows(label) {
    return this.grid(label).evaluate((grid) =>
      [...grid.querySelectorAll(".rows > *")].map((row) => ({
        name: row.querySelector(".name, .text")?.title,
        text: row.textContent,
        classes: [...row.classList],
        samples: [...row.querySelectorAll(".cost, .heat")].map((cell) =>
          Number(/([\d,]+) samples?$/.exec(cell.title)?.[1].replaceAll(",", "") ?? 0),
        ),
      })),
    );
  }

  // From and to are parts of the element's width.
  async drag(label, from, to) {
    const { x, y, width, height } = await this.page
      .getByLabel(label, { exact: true })
      .boundingBox();
    await this.page.mouse.move(x + from * width, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(x + to * width, y + height / 2, { steps: 3 });
    await this.page.mouse.up();
    await this.settle();
  }

  async selectedSamples() {
    return samplesIn(await this.text("Selected"));
  }

  filters() {
    return new URLSearchParams(new URL(this.page.url()).hash.slice(1)).getAll("f");
  }

  // The pixels of the canvases below an element that are not blank, and a checksum of them.
  ink(label) {
    return this.page.getByLabel(label, { exact: true }).evaluate((element) => {
      const ink = { pixels: 0, sum: 0 };
      for (const canvas of element.querySelectorAll("canvas")) {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        for (const pixel of new Uint32Array(data.buffer)) {
          ink.pixels += Number(pixel !== 0);
          ink.sum = (ink.sum * 31 + pixel) % 1_000_000_007;
        }
      }
      return ink;
    });
  }

  // Walks down the widest boxes until one has this name. Returns the text of its tooltip.
  async walkTo(label, name) {
    await this.page.getByRole("application", { name: label }).focus();

    for (let step = 0; step < 40; step++) {
      await this.page.keyboard.press("ArrowDown");
      const tooltip = await this.page.getByRole("tooltip").innerText();
      if (tooltip.split("\n")[0] === name) {
        return tooltip;
      }
    }
    assert.fail(`no box is called ${name}`);
  }
}

export function samplesIn(text) {
  return Number(/([\d,]+) samples?/.exec(text)[1].replaceAll(",", ""));
}

// As the page has them: for each event its self and its total samples.
export function samplesOfRow({ self, total }) {
  return (self ?? total).flatMap((_, event) =>
    [self, total].filter(Boolean).map((costs) => costs[event].samples),
  );
}
