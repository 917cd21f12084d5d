// The difference between versions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { expected, openViewer, parseQuantity, shows } from "./driver.js";

test("both versions are drawn to one scale", async (t) => {
  const viewer = await openViewer(t, "difference");
  assert.match((await viewer.text(".summary")) ?? "", /1\.6\d* times slower/);
  const boxes = await viewer.boxes();
  const scale = boxes[0].width / 1000;
  for (const { width, texts } of boxes) {
    assert.ok(shows(texts[1], width / scale), `${texts} is ${width} wide`);
  }
  /** @param {boolean} isLeft */
  const calls = (isLeft) =>
    boxes
      .filter(({ x, y }) => x < 590 === isLeft && y === boxes[2].y)
      .map(({ texts }) => [texts[0], parseQuantity(texts[1])]);
  assert.deepEqual(calls(true), [
    ["fit", 600],
    ["\u25bc copy", 300],
  ]);
  assert.deepEqual(calls(false), [
    ["fit", 600],
    ["\u25b2 Sys.sleep", 900],
  ]);

  await viewer.use("dblclick", "\u25bc copy");
  assert.match((await viewer.facts(".details")).Change, /5 min.*vanished/);
  assert.ok((await viewer.texts()).some((text) => text.endsWith("not called")));
  await viewer.click("Reset", "Sunburst", "Tree");
  assert.equal((await viewer.rows("Call tree")).length, 6);
});

test("the functions of each version are as.data.frame()'s", async (t) => {
  const viewer = await openViewer(t, "three");
  const { functions } = expected("three").folded;
  for (const version of ["b", "c"]) {
    await viewer.root.getByLabel("a against").selectOption(version);
    await viewer.settle();
    const wanted = functions.filter((row) => row.version === version);
    const rows = await viewer.rows("Functions");
    assert.deepEqual(
      rows.map(({ last }) => last.text),
      wanted.map(({ name }) => name),
    );
    rows.forEach((row, i) => {
      assert.ok(shows(row.a.text, wanted[i]["a.time"]));
      assert.ok(shows(row[version].text, wanted[i][`${version}.time`]));
      assert.ok(
        Math.abs(Number(row.Change.value) / 1e9 - wanted[i].change) < 1e-9,
      );
      assert.equal(
        row.Verdict.text.match(/faster|slower/)?.[0] ?? "same",
        wanted[i].verdict,
      );
    });
  }
});
