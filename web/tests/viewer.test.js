// Drives every view and action on a native and a JVM recording. The numbers must be those of
// `report`, and the console must stay empty.
import assert from "node:assert/strict";
import { after, afterEach, before, describe } from "node:test";
import { testActions } from "./suites/actions.js";
import { testCode } from "./suites/code.js";
import { testComparison } from "./suites/comparison.js";
import { testOddInput } from "./suites/odd_input.js";
import { testSavedPage } from "./suites/saved_page.js";
import { testStacks } from "./suites/stacks.js";
import { testTables } from "./suites/tables.js";
import { testTimeline } from "./suites/timeline.js";
import { launchBrowser, Viewer, Workspace } from "./harness.js";
import { jvm, native } from "./recordings.js";

const workspace = new Workspace();
const browser = await launchBrowser();
const viewer = await Viewer.start(browser);

afterEach(() => assert.deepEqual(viewer.problems.splice(0), []));

after(async () => {
  await browser.close();
  workspace.close();
});

for (const recording of [native, jvm]) {
  describe(recording.title, () => {
    const context = {
      ...{ workspace, viewer, recording },
      open: (state) => viewer.open(context.address, state),
      report: (...words) => workspace.json("report", recording.file, ...words),
    };

    before(async () => {
      recording.record(workspace);
      context.address = await workspace.serve(recording.file, ...recording.options);
    });

    for (const suite of [
      testTables,
      testStacks,
      testActions,
      testTimeline,
      testCode,
      testSavedPage,
    ]) {
      suite(context);
    }
  });
}

describe("a comparison", () => testComparison({ workspace, viewer }));
describe("odd input", () => testOddInput({ workspace, viewer }));
