import assert from "node:assert/strict";
import { test } from "node:test";
import { program, samplesIn } from "../harness.js";
import { assertSameRows } from "./tables.js";

export function testSavedPage({ workspace, viewer, recording, report }) {
  const bake = recording.nameOf("bake");
  const code = { view: "code", function: `${recording.nameOf("knead")}\t${recording.module}` };

  function save(name, ...words) {
    workspace.run(
      program,
      "export",
      recording.file,
      "--format",
      "html",
      "-o",
      name,
      ...recording.options,
      ...words,
    );
    return `file://${workspace.folder}/${name}`;
  }

  test("a saved page has the numbers, zoom, search and sorting, and no filters", async () => {
    const address = save("saved.html");
    await viewer.open(address);
    assertSameRows(await viewer.rows("Function table"), report().rows);

    for (const tab of await viewer.page.getByRole("tab").allInnerTexts()) {
      await viewer.click(tab, "tab");
      assert.equal(await viewer.page.getByRole("alert").count(), 0, tab);
    }

    await viewer.open(address, { view: "flame" });
    const total = report().rows.find((row) => row.name === bake).total[0].samples;
    assert.equal(samplesIn(await viewer.walkTo("Flame graph", bake)), total);
    await viewer.press("m");
    const actions = await viewer.page.getByRole("menuitem").allInnerTexts();
    assert.ok(
      actions.some((action) => action.startsWith("Copy")) &&
        !actions.some((action) => action.startsWith("Focus")),
    );

    await viewer.press("Escape");
    await viewer.walkTo("Flame graph", bake);
    await viewer.press("Enter");
    assert.match(viewer.page.url(), /zoom=/);
    await viewer.search(bake);
    assert.equal(
      samplesIn(await viewer.text("Matched")),
      report("--focus", `*${bake}*`).events[0].samples,
    );

    await viewer.open(address, { view: "table" });
    await viewer.click(`${recording.event}: Total`);
    assert.equal(
      (await viewer.rows("Function table"))[0].samples[1],
      report("--sort", "total").rows[0].total[0].samples,
    );
    await viewer.search("knead");
    assert.equal((await viewer.rows("Function table")).length, 1);
  });

  test("a saved page says whether it holds source", async () => {
    await viewer.open(save("with.html"), code);
    assert.match(await viewer.text("Filters"), /It holds source text/);
    assert.match(await viewer.text("Source"), /the hot line/);

    await viewer.open(save("without.html", "--no-source"), code);
    assert.match(await viewer.text("Filters"), /It holds no source text/);
    assert.doesNotMatch(await viewer.text("Source"), /the hot line/);
    assert.ok((await viewer.rows("Assembly")).length > 5);
  });
}
