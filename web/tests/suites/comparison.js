import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { before, test } from "node:test";
import { program } from "../harness.js";
import { native, oddFunctionName } from "../recordings.js";

export function testComparison({ workspace, viewer }) {
  const sides = ["before.data", "vs", "after.data"];
  let address;

  // The change removes `rise`, and makes the thread do more of everything else.
  before(async () => {
    native.record(workspace, "before.data");
    const path = `${workspace.folder}/bakery.cpp`;
    writeFileSync(path, readFileSync(path, "utf8").replace("  rise(5);", "  burn();burn();"));
    native.record(workspace, "after.data");
    address = await workspace.serve(...sides);
  });

  async function assertChanges(...words) {
    const { functions } = workspace.json("diff", ...words);
    const shown = await viewer.rows("Function table");
    assert.deepEqual(
      shown.slice(0, 2).map((row) => row.name),
      functions.slice(0, 2).map((row) => row.name),
    );

    const points = Math.abs(100 * (functions[0].after - functions[0].before)).toFixed(1);
    assert.ok(shown[0].text.includes(`${points} pt`), shown[0].text);
  }

  test("tables have the changes of `diff`", async () => {
    await viewer.open(address);
    await assertChanges(...sides);

    await viewer.click("Tables", "tab");
    await viewer.click("Total change");
    await viewer.page.getByRole("button", { name: "Total change" }).click();
    await viewer.settle();
    const [fallen] = (await viewer.rows("Function table")).filter((row) => row.name === "rise");
    assert.equal(fallen.samples.at(-1), 0);

    for (const tab of ["Top-down", "Bottom-up", "Callers"]) {
      await viewer.click(tab, "tab");
      assert.ok(
        (await viewer.page.getByRole("columnheader", { name: "Total change" }).count()) > 0,
      );
    }
  });

  test("the flame graph has a box for removed code", async () => {
    await viewer.open(address, { view: "flame", f: "focus:rise\tbakery" });
    assert.match(
      await viewer.walkTo("Flame graph", "rise"),
      /Total after\s+0\.0% · 0 ns · 0 samples/,
    );
  });

  test("both versions of a function stand side by side", async () => {
    await viewer.open(address, { view: "code", function: "bake\tbakery" });
    assert.match(await viewer.text("Before"), /call\s+rise/);
    assert.doesNotMatch(await viewer.text("After"), /call\s+rise/);
    assert.ok((await viewer.text("After")).includes(oddFunctionName));
  });

  test("a saved page holds the comparison", async () => {
    workspace.run(program, "export", "after.data", "--before", "before.data", "-o", "diff.html");
    await viewer.open(`file://${workspace.folder}/diff.html`);
    await assertChanges(...sides);

    await viewer.click("Code", "tab");
    assert.equal(await viewer.page.getByRole("grid", { name: "Assembly" }).count(), 2);
  });

  test("two spans of one recording are compared", async () => {
    await viewer.open(await workspace.serve("before.data"), { view: "table" });
    await viewer.drag("Whole recording", 0.02, 0.3);
    await viewer.click("Use as baseline");
    await viewer.drag("Whole recording", 0.6, 0.95);

    const [first, second] = viewer
      .filters()
      .map((step) => step.replace(/\w+:(\d+)-(\d+)/, "$1ns..$2ns"));
    await assertChanges("before.data", "--before-time", first, "--after-time", second);
  });
}
