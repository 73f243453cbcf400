import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { program, samplesIn } from "../harness.js";
import { oddFunctionName } from "../recordings.js";

function writerFor(workspace) {
  return (name, lines) => {
    writeFileSync(`${workspace.folder}/${name}`, Buffer.from(lines.join("\n"), "latin1"));
    return name;
  };
}

export function testOddInput({ workspace, viewer }) {
  const write = writerFor(workspace);

  test("names stay text in every view, live and saved", async () => {
    const names = [oddFunctionName, 'a\\b"c<T>', "<!--", "bell\x01", "bad\xff"];
    const shown = [oddFunctionName, 'a\\b"c<T>', "<!--", "bell\\x01", "bad\\xff"];
    const file = write(
      "odd.folded",
      names.map((name, index) => `main;${name} ${50 - index}`),
    );
    workspace.run(program, "export", file, "-o", "odd.html");

    for (const address of [await workspace.serve(file), `file://${workspace.folder}/odd.html`]) {
      await viewer.open(address);
      assert.deepEqual(
        (await viewer.rows("Function table")).map((row) => row.name),
        [...shown, "main"],
      );

      for (const tab of await viewer.page.getByRole("tab").allInnerTexts()) {
        await viewer.click(tab, "tab");
        assert.equal(await viewer.page.locator("img, [role=alert]").count(), 0, tab);
      }
    }

    await viewer.open(await workspace.serve(file), { view: "table" });
    await viewer.choose(viewer.row("Function table", "bad\\xff"), "Focus");
    assert.equal(await viewer.selectedSamples(), 46);
  });

  test("incomplete stacks stand apart", async () => {
    await viewer.open(
      await workspace.serve(write("cut.folded", ["[incomplete: depth limit];a 9", "a 1"])),
      { view: "flame" },
    );
    assert.equal(samplesIn(await viewer.walkTo("Flame graph", "[incomplete: depth limit]")), 9);
    assert.match(await viewer.text("Legend"), /incomplete stack/);
  });

  test("long tables and deep trees render only what is in sight", async () => {
    const deep = Array.from({ length: 3000 }, (_, depth) => `deep${depth}`).join(";");
    const wide = Array.from({ length: 30_000 }, (_, index) => `main;f${index} ${index + 1}`);
    const address = await workspace.serve(write("large.folded", [`${deep} 900000000`, ...wide]));

    await viewer.open(address, { view: "table", sort: "+name" });
    await viewer.press("ArrowDown", "End");
    const rows = await viewer.rows("Function table");
    assert.ok(rows.length < 50);
    assert.equal(rows.at(-1).name, "main");

    await viewer.open(address, { view: "bottom-up", search: "f17777" });
    assert.deepEqual(
      (await viewer.rows("Call tree")).map((row) => row.samples),
      [[17_778]],
    );

    await viewer.open(address, { view: "flame" });
    await viewer.page
      .getByLabel("Flame graph", { exact: true })
      .evaluate((graph) => graph.scrollTo(0, 1e6));
    await viewer.settle();
    assert.ok((await viewer.ink("Flame graph")).pixels > 10_000);
  });

  test("labels have tables and filter", async () => {
    const files = [write("one*.folded", ["main;a 3"]), write("one-more.folded", ["main;b 5"])];
    await viewer.open(await workspace.serve(...files), { view: "table" });
    await viewer.click("file");

    await viewer.choose(viewer.row("file table", "one*.folded"), "Focus");
    assert.equal(await viewer.selectedSamples(), 3);
  });

  test("a stale bookmark and a stopped server are explained", async () => {
    const address = await workspace.serve(write("small.folded", ["main;a 3"]));
    await viewer.open(address, { view: "flame", f: "focus:gone\tapp" });
    assert.match(
      await viewer.page.getByRole("alert").innerText(),
      /no sampled function is called gone/,
    );

    await viewer.click("Undo the last filter");
    workspace.servers.at(-1).kill("SIGKILL");
    await once(workspace.servers.at(-1), "exit");
    await viewer.click("Tables", "tab");
    assert.match(await viewer.page.getByRole("alert").innerText(), /still running/);

    // The browser itself logs each request that fails.
    viewer.problems = viewer.problems.filter(
      (problem) => !problem.startsWith("Failed to load resource"),
    );
  });
}
