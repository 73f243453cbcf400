import assert from "node:assert/strict";
import { test } from "node:test";
import { oddThreadName } from "../recordings.js";

export function testTimeline({ viewer, recording, open, report }) {
  async function assertSpanIsKept() {
    const [start, end] = viewer.filters().at(-1).replace("time:", "").split("-");
    const [event] = report("--time", `${start}ns..${end}ns`).events;

    assert.ok(event.samples < report().events[0].samples);
    assert.equal(await viewer.selectedSamples(), event.samples);
  }

  test("tracks show running and sleeping, and a drag keeps a span", async () => {
    await open({ view: "timeline" });
    assert.match(await viewer.text("Legend"), /running\s+sleeping/);
    assert.ok((await viewer.ink("Tracks")).pixels > 1000);
    assert.ok((await viewer.ink("Event rate")).pixels > 1000);

    await viewer.drag("Tracks", 0.3, 0.8);
    await assertSpanIsKept();
    await viewer.drag("Event rate", 0.9, 0.2);
    assert.equal(viewer.filters().length, 2);
    await assertSpanIsKept();

    await viewer.drag("Whole recording", 0.1, 0.6);
    assert.equal(viewer.filters().length, 1);
    await assertSpanIsKept();
  });

  test("threads are dropped and picked, and have a flame chart", async () => {
    const bake = recording.nameOf("bake");
    await open({ view: "timeline", f: `focus:${bake}\t${recording.module}` });
    await viewer.walkTo("Flame chart", bake);

    await open({ view: "timeline" });
    const inThread = report("--thread", oddThreadName).events[0].samples;
    await viewer.search("script");
    await viewer.click(`Keep ${oddThreadName}`, "checkbox");
    assert.equal(await viewer.selectedSamples(), report().events[0].samples - inThread);
    await viewer.click(`Only ${oddThreadName}`);
    assert.equal(await viewer.selectedSamples(), inThread);

    await viewer.click(oddThreadName);
    assert.ok((await viewer.ink("Flame chart")).pixels > 100);
  });

  test("a drag over the heat map keeps a span", async () => {
    await open({ view: "timeline" });
    await viewer.click("Heat map");
    assert.ok((await viewer.ink("Heat map")).pixels > 1000);

    await viewer.drag("Heat map", 0.3, 0.6);
    await assertSpanIsKept();
  });
}
