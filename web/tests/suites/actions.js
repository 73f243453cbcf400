import assert from "node:assert/strict";
import { test } from "node:test";
import { oddThreadName } from "../recordings.js";
import { assertSameRows } from "./tables.js";

export function testActions({ viewer, recording, open, report }) {
  const [bake, rise, stir] = ["bake", "rise", "stir"].map(recording.nameOf);
  const rowOf = (name) => viewer.row("Function table", name);
  const assertTable = async (...words) =>
    assertSameRows(await viewer.rows("Function table"), report(...words).rows);

  async function act(name, action) {
    await viewer.search(name);
    await viewer.choose(rowOf(name), action);
    await viewer.search("");
  }

  test("filters stack, are undone, and survive a reload", async () => {
    await open({ view: "table" });

    await act(bake, "Focus");
    await assertTable("--focus", bake);
    await act(rise, "Exclude");
    await act(stir, "Fold into callers");
    await assertTable("--focus", bake, "--drop", rise, "--fold", stir);

    await viewer.page.reload();
    await viewer.settle();
    await assertTable("--focus", bake, "--drop", rise, "--fold", stir);

    await viewer.click("Remove Exclude");
    await assertTable("--focus", bake, "--fold", stir);
    await viewer.click("Undo");
    await assertTable("--focus", bake);
    await viewer.press("u");
    await assertTable();
  });

  test("keys and the menu act on the function under the cursor", async () => {
    await open({ view: "flame" });
    await viewer.walkTo("Flame graph", bake);

    await viewer.press("y");
    assert.equal(await viewer.page.evaluate(() => navigator.clipboard.readText()), bake);
    await viewer.press("m", "ArrowDown", "Enter");
    assert.equal(await viewer.selectedSamples(), report("--drop", bake).events[0].samples);

    await viewer.press("u", "6", "ArrowDown", "ArrowDown", "f");
    assert.equal(
      await viewer.selectedSamples(),
      report("--focus", report().rows[0].name).events[0].samples,
    );

    await viewer.press("?");
    assert.match(await viewer.page.getByRole("dialog").innerText(), /Undo the last filter/);
    await viewer.press("Escape");
  });

  test("modules and threads are filtered, and inlined frames hidden", async () => {
    await open({ view: "table", by: "module" });
    await viewer.choose(viewer.row("Module table", recording.module), "Exclude");
    assert.equal(
      await viewer.selectedSamples(),
      report("--drop-module", recording.module).events[0].samples,
    );

    await open({ view: "table", by: "thread" });
    await viewer.choose(viewer.row("Thread table", oddThreadName), "Focus");
    await viewer.click("Flame graph", "tab");
    await viewer.click("Hide inlined frames", "checkbox");
    await viewer.click("Tables", "tab");
    await viewer.click("Function");
    await assertTable("--thread", oddThreadName, "--no-inlines");
  });

  test("filters that leave nothing say so, and offer the way back", async () => {
    const id = `${bake}\t${recording.module}`;
    await open([
      ["view", "flame"],
      ["f", `focus:${id}`],
      ["f", `drop:${id}`],
    ]);

    assert.match(await viewer.page.locator("main").innerText(), /No samples/);
    await viewer.click("Undo the last filter");
    assert.ok((await viewer.ink("Flame graph")).pixels > 0);
  });
}
