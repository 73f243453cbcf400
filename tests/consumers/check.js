// Compares what speedscope and the Firefox Profiler make of an export with the folded stacks.
// scripts/check-exports runs this.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";

const modules = join(import.meta.dirname, "node_modules");
const [hotlens, ...recordings] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "hotlens-"));

function run(program, ...words) {
  return execFileSync(program, words, {
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: "pipe",
    env: { ...process.env, PROFILER_CLI_SESSION_DIR: scratch, PROFILER_CLI_NO_SYMBOLICATE: "1" },
  });
}

function add(sums, key, amount) {
  if (amount !== 0) {
    sums.set(key, (sums.get(key) ?? 0) + amount);
  }
}

// Folded stacks have no way to keep a semicolon.
function foldedName(name) {
  return name.replaceAll(";", ":");
}

function foldedWeights(recording) {
  const weights = new Map();
  const folded = run(hotlens, "export", recording, "--format", "folded", "--weights");

  for (const [, stack, weight] of folded.matchAll(/^(.*) (\d+)$/gm)) {
    add(weights, stack, Number(weight));
  }
  return weights;
}

// speedscope saves its own model as events that open and close frames.
function replay({ shared, profiles }) {
  const weights = new Map();
  const stack = [];
  let last = 0;

  for (const { type, frame, at } of profiles[0].events) {
    add(weights, stack.join(";"), at - last);
    last = at;
    if (type === "O") {
      stack.push(foldedName(shared.frames[frame].name));
    } else {
      stack.pop();
    }
  }
  return weights;
}

async function checkSpeedscope(browser, recording, expected) {
  const file = join(scratch, "a.speedscope.json");
  run(hotlens, "export", recording, "-o", file);

  // As its own command line opens a file.
  const loader = join(scratch, "load.js");
  const content = readFileSync(file, "base64");
  writeFileSync(loader, `speedscope.loadFileFromBase64("a.speedscope.json", "${content}")`);

  const page = await browser.newPage();
  await page.goto(
    `file://${modules}/speedscope/dist/release/index.html#localProfilePath=${loader}`,
  );
  await page.getByText("Export").waitFor();

  const download = page.waitForEvent("download");
  await page.getByText("Export").click();
  const saved = JSON.parse(readFileSync(await (await download).path(), "utf8"));
  await page.close();

  assert.deepEqual(replay(saved), expected);
  return `speedscope agrees on ${expected.size} stacks`;
}

function firefoxSelfCosts(file) {
  const profiler = (...words) => run(join(modules, ".bin/profiler-cli"), ...words);
  const threads = JSON.parse(readFileSync(file, "utf8")).threads.map((_, index) => `t-${index}`);
  const costs = new Map();

  profiler("load", file);
  try {
    profiler("thread", "select", threads.join(","));
    const table = JSON.parse(profiler("thread", "functions", "--limit", "1000000", "--json"));
    for (const { name, selfSamples } of table.functions) {
      add(costs, foldedName(name), selfSamples);
    }
  } finally {
    profiler("stop");
  }
  return costs;
}

// It counts samples, milliseconds or bytes, so only shares compare.
function checkFirefox(recording, stacks) {
  const file = join(scratch, "a.firefox.json");
  run(hotlens, "export", recording, "-o", file);

  const found = firefoxSelfCosts(file);
  const expected = new Map();
  stacks.forEach((weight, stack) => add(expected, stack.split(";").at(-1), weight));

  const sum = (costs) => costs.values().reduce((total, cost) => total + cost);
  const scale = sum(expected) / sum(found);
  assert.equal(found.size, expected.size);
  for (const [name, weight] of expected) {
    assert.ok(Math.abs(found.get(name) * scale - weight) <= 1e-4 * weight, name);
  }
  return `the Firefox Profiler on ${expected.size} functions`;
}

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
try {
  for (const recording of recordings) {
    const stacks = foldedWeights(recording);
    const first = await checkSpeedscope(browser, recording, stacks);
    console.log(`${recording}: ${first}, and ${checkFirefox(recording, stacks)}`);
  }
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
}
