import assert from "node:assert/strict";
import { test } from "node:test";
import { samplesOfRow } from "../harness.js";

export function assertSameRows(shown, reported, most = 12) {
  assert.ok(reported.length > 0);
  assert.deepEqual(
    shown.slice(0, most).map((row) => [row.name, row.samples]),
    reported.slice(0, most).map((row) => [row.name, samplesOfRow(row)]),
  );
}

export function testTables({ workspace, viewer, recording, open, report }) {
  test("the summary has the recording, its hottest functions and the findings", async () => {
    await open({});
    const checked = workspace.json("check", recording.file);
    const summary = await viewer.page.locator("main").innerText();

    assertSameRows(await viewer.rows("Function table"), report().rows);
    assert.ok(summary.includes(checked.recording.hostname));
    assert.ok(summary.includes(`${checked.samples.toLocaleString("en-US")} samples`));
    assert.match(await viewer.text("Trust"), /Stacks [\d.]+% reach the entry of their thread/);
    assert.equal(await viewer.selectedSamples(), report().events[0].samples);
  });

  test("each table has the rows of `report`", async () => {
    await open({ view: "table" });

    for (const title of ["Line", "File", "Module", "Tier", "Thread", "Process", "Function"]) {
      await viewer.click(title);
      assertSameRows(await viewer.rows(`${title} table`), report("--by", title.toLowerCase()).rows);
    }
  });

  test("a table is sorted and searched", async () => {
    await open({ view: "table" });
    const names = async () => (await viewer.rows("Function table")).map((row) => row.name);

    await viewer.click(`${recording.event}: Total`);
    const [first] = await viewer.rows("Function table");
    assert.equal(first.samples[1], report("--sort", "total").rows[0].total[0].samples);

    await viewer.page.getByRole("columnheader").first().getByRole("button").click();
    await viewer.settle();
    assert.deepEqual(await names(), (await names()).toSorted());

    await viewer.search("KNEAD");
    assert.deepEqual(await names(), [recording.nameOf("knead")]);
    await viewer.search("no such name");
    assert.match(await viewer.grid("Function table").innerText(), /Nothing to show/);
  });

  test("another event comes first when it is chosen", async () => {
    await open({ view: "table" });
    await viewer.page.getByLabel("Event", { exact: true }).selectOption(recording.otherEvent);
    await viewer.settle();

    const [shown] = await viewer.rows("Function table");
    const [reported] = report("--event", recording.otherEvent).rows;
    assert.deepEqual(
      [shown.name, shown.samples.slice(0, 2)],
      [reported.name, samplesOfRow(reported)],
    );
  });
}
