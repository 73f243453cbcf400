import assert from "node:assert/strict";
import { test } from "node:test";
import { samplesIn } from "../harness.js";
import { assertSameRows } from "./tables.js";

function testFlameGraph({ viewer, recording, open, report }) {
  const bake = recording.nameOf("bake");
  const totalOf = (name) => report().rows.find((row) => row.name === name).total[0].samples;

  test("the flame graph is walked and zoomed, and Back undoes the zoom", async () => {
    await open({ view: "flame" });
    const whole = await viewer.ink("Flame graph");
    assert.equal(samplesIn(await viewer.walkTo("Flame graph", bake)), totalOf(bake));

    await viewer.press("Enter");
    assert.match(viewer.page.url(), /zoom=/);
    assert.notEqual((await viewer.ink("Flame graph")).sum, whole.sum);

    await viewer.page.goBack();
    await viewer.settle();
    assert.deepEqual(await viewer.ink("Flame graph"), whole);

    await viewer.page
      .getByLabel("Flame graph", { exact: true })
      .click({ position: { x: 300, y: 30 } });
    await viewer.click("Reset zoom");
    assert.doesNotMatch(viewer.page.url(), /zoom=/);
  });

  test("a search gives the share of the stacks with a match, each counted once", async () => {
    await open({ view: "flame" });
    const unmarked = await viewer.ink("Flame graph");

    await viewer.press("/");
    await viewer.page.keyboard.type(recording.nameOf("rise"));
    await viewer.settle();
    const matches = report("--focus", `*${recording.nameOf("rise")}*`).events[0].samples;
    assert.equal(samplesIn(await viewer.text("Matched")), matches);
    assert.notEqual((await viewer.ink("Flame graph")).sum, unmarked.sum);

    await viewer.press("Escape");
    assert.deepEqual(await viewer.ink("Flame graph"), unmarked);
  });

  test("the bottom-up flame graph starts from self costs", async () => {
    await open({ view: "flame" });
    await viewer.click("Bottom-up");

    const [hottest] = report().rows;
    assert.equal(
      samplesIn(await viewer.walkTo("Flame graph", hottest.name)),
      hottest.self[0].samples,
    );
  });

  test("boxes are coloured by kind or by module, in either theme", async () => {
    await open({ view: "flame" });
    assert.match(await viewer.text("Legend"), /inlined/);

    await viewer.click("By module");
    assert.ok((await viewer.text("Legend")).includes(recording.module));

    const light = await viewer.ink("Flame graph");
    await viewer.click("Light or dark");
    assert.equal(await viewer.page.locator("html").getAttribute("data-theme"), "dark");
    assert.notEqual((await viewer.ink("Flame graph")).sum, light.sum);
  });
}

function testTrees({ viewer, recording, open, report }) {
  const names = async () => (await viewer.rows("Call tree")).map((row) => row.name);

  test("the top-down tree opens along its hot path", async () => {
    await open({ view: "top-down" });
    const shown = await viewer.rows("Call tree");
    const reported = report("--tree", "top-down").rows;

    const depth = shown.findIndex((row) => row.name === recording.nameOf("knead")) + 1;
    const swapped = reported.map(({ name, self, total }) => ({ name, self: total, total: self }));
    assert.ok(depth > 2);
    assertSameRows(shown, swapped, depth);
  });

  test("the bottom-up tree is opened and closed with the keys", async () => {
    await open({ view: "bottom-up" });
    const closed = await names();

    await viewer.press("ArrowDown", "ArrowDown", "ArrowRight");
    assertSameRows(await viewer.rows("Call tree"), report("--tree", "bottom-up").rows, 2);
    await viewer.press("ArrowLeft");
    assert.deepEqual(await names(), closed);
    await viewer.press("*");
    assert.ok((await names()).includes(recording.nameOf("bake")));
  });

  test("a search opens the ways to its matches, and recursion collapses", async () => {
    await open({ view: "top-down" });
    const countRise = async () =>
      (await names()).filter((name) => name === recording.nameOf("rise")).length;

    await viewer.search("knead");
    assert.equal(await countRise(), 6);
    await viewer.click("Collapse recursion", "checkbox");
    assert.equal(await countRise(), 1);
  });
}

export function testStacks(context) {
  const { viewer, recording, open, report } = context;
  testFlameGraph(context);
  testTrees(context);

  test("callers and callees are those of `report --calls`, and the graph leads on", async () => {
    await open({ view: "table", search: "knead" });
    await viewer.choose(
      viewer.row("Function table", recording.nameOf("knead")),
      "Show callers and callees",
    );

    await viewer.search("");
    const reported = report("--calls", recording.nameOf("knead"));
    assertSameRows(await viewer.rows("Callers"), reported.callers, 3);
    assertSameRows(await viewer.rows("Callees"), reported.callees, 1);
    assert.equal(samplesIn(await viewer.text("Total")), reported.function[0].total[0].samples);

    await viewer.page
      .getByLabel("Call graph")
      .getByTitle(recording.nameOf("bake"), { exact: true })
      .first()
      .click();
    await viewer.settle();
    assertSameRows(
      await viewer.rows("Callees"),
      report("--calls", recording.nameOf("bake")).callees,
      2,
    );
  });
}
