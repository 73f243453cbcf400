import assert from "node:assert/strict";
import { test } from "node:test";

const instructionsIn = async (viewer) =>
  (await viewer.rows("Assembly")).filter((row) => /[0-9a-f]{4}/.test(row.text));

const openerFor =
  ({ open, recording }) =>
  (name) =>
    open({ view: "code", function: `${name}\t${recording.module}` });

function testListing(context) {
  const { workspace, viewer, recording } = context;
  const knead = recording.nameOf("knead");
  const openCode = openerFor(context);

  test("source and assembly have the costs of `annotate`, and are linked", async () => {
    await openCode(knead);
    const hotLine = viewer.grid("Source").getByRole("row").filter({ hasText: "the hot line" });
    const annotated = workspace.json("annotate", recording.file, knead, "--event", recording.event);

    const sampled = (await instructionsIn(viewer)).filter((row) => row.samples[0] > 0);
    for (const row of sampled) {
      const isShown = ({ address, text }) =>
        row.text.includes(address.toString(16) + text.split(" ")[0]);
      const candidates = annotated.instructions.filter(isShown);
      assert.ok(
        candidates.some(({ self, called }) => (self || called) === row.samples[0]),
        row.text,
      );
    }
    assert.ok(sampled.length > 0);
    assert.ok((await viewer.page.locator(".jumps .backward").count()) > 0);

    await hotLine.hover();
    assert.ok((await viewer.grid("Assembly").locator(".linked").count()) > 0);
    await viewer.grid("Assembly").locator(".linked").first().hover();
    assert.match(await hotLine.getAttribute("class"), /linked/);
  });

  test("inlined calls fold, and keep their cost", async () => {
    await openCode(knead);
    const count = () => viewer.grid("Assembly").getAttribute("aria-rowcount").then(Number);
    const unfolded = await count();

    await viewer.click("Fold inlined calls", "checkbox");
    assert.ok((await count()) < unfolded);

    await viewer.grid("Source").getByRole("row").filter({ hasText: "the hot line" }).click();
    await viewer.grid("Source").getByRole("row").filter({ hasText: "sink = stir" }).click();
    await viewer.settle();
    const heading = (await viewer.rows("Assembly")).find(
      (row) => row.name === recording.nameOf("stir") && row.samples[0] > 20,
    );
    assert.ok(heading);

    await viewer.grid("Assembly").locator(".inlined").first().click();
    await viewer.click("Fold inlined calls", "checkbox");
    assert.equal(await count(), unfolded);
  });
}

export function testCode(context) {
  const { workspace, viewer, recording, open } = context;
  const openCode = openerFor(context);
  testListing(context);

  test("a region leads to its code", async () => {
    await open({ view: "regions" });
    const [hottest] = workspace.json("regions", recording.file).regions;
    const [shown] = await viewer.rows("Regions");
    assert.equal(shown.samples[0], hottest.self);
    assert.ok(shown.text.includes(hottest.start.toString(16)));

    await viewer.row("Regions", shown.name).dblclick();
    await viewer.settle();
    const selected = await viewer.grid("Assembly").locator("[aria-selected=true]").innerText();
    assert.ok(selected.includes(hottest.start.toString(16)));
    assert.ok((await instructionsIn(viewer)).length > 5);
  });

  if (recording.module === "[java]") {
    test("compilations are listed by tier, and each opens", async () => {
      await open({ view: "regions" });
      assert.match(await viewer.text("Kinds of code"), /c2/);

      await viewer
        .grid("Compilations")
        .getByRole("row")
        .filter({ hasText: "c2" })
        .first()
        .dblclick();
      await viewer.settle();
      assert.ok((await instructionsIn(viewer)).length > 5);
    });

    test("another version of a method is chosen", async () => {
      await openCode(recording.nameOf("stir"));
      const hottest = await viewer.text("In this code");

      await viewer.page.getByLabel("versions").selectOption({ index: 1 });
      await viewer.settle();
      assert.match(viewer.page.url(), /version=/);
      assert.notEqual(await viewer.text("In this code"), hottest);
    });
  } else {
    test("a click follows a call", async () => {
      await openCode("bake");
      await viewer.grid("Assembly").getByRole("link", { name: "rise" }).click();
      await viewer.settle();
      assert.equal(await viewer.page.locator("main h2").innerText(), "rise");
    });
  }
}
