// Every row of every table, against R's data frames.
import assert from "node:assert/strict";
import { test } from "node:test";
import { byPath, expected, openViewer, shows } from "./driver.js";

/** @import { Cell, Driver, Row } from "./driver.js" */

/** @typedef {Record<string, string>} Headings R's column for each heading. */

const TIME = {
  Total: "total",
  Self: "self",
  Waiting: "wait",
  Allocation: "alloc",
};

/**
 * @param {Map<string, Record<string, Cell>>} shown
 * @param {Map<string, Row>} wanted
 * @param {Headings} headings
 */
function compare(shown, wanted, headings) {
  // Less than a nanosecond is rounding.
  const used = [...wanted].filter(([, row]) => row[headings.Total] > 1e-8);
  assert.deepEqual(
    used.map(([key]) => key).filter((key) => !shown.has(key)),
    [],
  );
  for (const [key, cells] of shown) {
    for (const [heading, column] of Object.entries(headings)) {
      const figure = wanted.get(key)?.[column] ?? 0;
      const { text, value } = cells[heading] ?? { text: "", value: 0 };
      const [unit, slack] = column === "alloc" ? [1, 500] : [1e-9, 1e-6];
      const where = `${heading} of ${key} is ${value} (${text}), not ${figure}`;
      assert.ok(Math.abs(Number(value) * unit - figure) < slack, where);
      assert.ok(shows(text, Number(value) * unit), where);
    }
  }
}

/**
 * @param {Driver} viewer
 * @param {Row[]} tree
 * @param {Headings} headings
 */
async function compareTree(viewer, tree, headings = TIME) {
  await viewer.click("Tree");
  await viewer.table("Call tree").focus();
  await viewer.press("Home", "*", "End", "*", "Escape");
  const rows = await viewer.rows("Call tree");
  compare(
    byPath(rows, ({ level, last }) => [Number(level.value) - 1, last.text]),
    byPath(tree, ({ depth, name }) => [depth, name]),
    headings,
  );
}

/** @param {Row} row */
const isMain = (row) => !row.worker;

/**
 * @param {Driver} viewer
 * @param {Row[]} functions
 * @param {Headings} headings
 */
async function compareFunctions(viewer, functions, headings = TIME) {
  await viewer.click("Functions");
  const rows = await viewer.rows("Functions");
  compare(
    new Map(rows.map((row) => [row.last.text, row])),
    new Map(functions.filter(isMain).map((row) => [row.name, row])),
    headings,
  );
}

/** @type {[string, string[]][]} */
const FOLDINGS = [
  ["folded", []],
  ["unsimplified", ["Simplify"]],
  ["raw", ["Collapse recursion"]],
  ["uncollapsed", ["Simplify"]],
];

for (const name of ["recorded", "focused", "known", "workers", "odd"]) {
  test(`the tree and functions of "${name}" in each folding`, async (t) => {
    const viewer = await openViewer(t, name);
    const views = expected(name);
    for (const [view, switches] of FOLDINGS) {
      await viewer.click(...switches);
      await compareTree(viewer, views[view].tree);
      await viewer.press("Escape");
      await compareFunctions(viewer, views[view].functions);
    }
    await viewer.click("Collapse recursion", "Bottom up");
    await compareTree(viewer, views.folded.inverted);
    await viewer.press("Escape");
    await compareFunctions(viewer, views.folded.functions);
  });
}

test("the flat tables show the workers when the graph does", async (t) => {
  const viewer = await openViewer(t, "workers");
  const { functions } = expected("workers").folded;
  await viewer.click("Workers");
  await compareFunctions(
    viewer,
    functions
      .filter((row) => row.worker)
      .map((row) => ({ ...row, worker: false })),
  );
});

test("each measure", async (t) => {
  const viewer = await openViewer(t, "recorded");
  const { folded, cpu } = expected("recorded");
  /** @type {[string, typeof folded, Headings][]} */
  const measures = [
    ["CPU", cpu, TIME],
    ["Waiting", folded, { Total: "wait" }],
    ["Allocation", folded, { Total: "alloc" }],
  ];
  for (const [label, { tree, functions }, headings] of measures) {
    await viewer.click(label);
    await compareTree(viewer, tree, headings);
    await compareFunctions(viewer, functions, headings);
  }
});

test("native frames are marked, and can be hidden", async (t) => {
  const viewer = await openViewer(t, "known");
  await viewer.click("Functions");
  assert.equal(
    await viewer.text(".table:visible .tag"),
    "native: liblapack.so",
  );
  const box = await viewer.box("dgesv [liblapack.so]");
  assert.match(box.font, /italic/);
  await viewer.click("Native frames");
  await compareTree(viewer, expected("known").withoutNative.tree);
});

test("a time range is what prof_filter() keeps", async (t) => {
  const viewer = await openViewer(t, "known");
  await viewer.drag(viewer.root.locator(".overview"), 0.25, 0.75);
  assert.equal(await viewer.text(".range"), "5 s to 15 s (10 s)");
  await compareFunctions(viewer, expected("known").range.functions);
  await compareTree(viewer, expected("known").range.tree);
});

for (const name of ["recorded", "odd"]) {
  test(`the source of "${name}"`, async (t) => {
    const viewer = await openViewer(t, name);
    const { lines } = expected(name).folded;
    const rows = await viewer.rows("Source");
    const shown = new Map(rows.map((row) => [row.Line.text, row]));
    const wanted = lines.filter(({ file }) => file === lines[0].file);
    compare(shown, new Map(wanted.map((row) => [String(row.line), row])), TIME);
    for (const { line, source } of wanted) {
      assert.equal(shown.get(String(line))?.Code.text, source);
    }
  });
}

test("callers and callees", async (t) => {
  const viewer = await openViewer(t, "recorded");
  const { calls } = expected("recorded").folded;
  for (const name of ["report", "rbind", "eval", "lapply"]) {
    await viewer.click("Functions");
    await viewer.root.getByRole("searchbox").fill(name);
    await viewer.table("Functions").getByText(name, { exact: true }).dblclick();
    await viewer.settle();
    for (const [table, own, other] of [
      ["Callers", "callee", "caller"],
      ["Callees", "caller", "callee"],
    ]) {
      const wanted = calls.filter((call) => call[own] === name);
      compare(
        new Map((await viewer.rows(table)).map((row) => [row.last.text, row])),
        new Map(wanted.map((call) => [call[other], call])),
        { Total: "total" },
      );
    }
  }
});

test("functions sort by any column", async (t) => {
  const viewer = await openViewer(t, "known");
  const order = async () =>
    (await viewer.rows("Functions")).map(({ last }) => last.text);
  await viewer.click("Functions");
  assert.deepEqual((await order()).slice(0, 2), ["dgesv", "solve"]);
  await viewer.click("Total");
  assert.deepEqual((await order()).slice(0, 3), ["main", "fit", "solve"]);
  await viewer.click("Total");
  assert.equal((await order()).at(-1), "main");
  await viewer.click("Function");
  assert.deepEqual(await order(), (await order()).sort());
});

test("the tree's rows open and close", async (t) => {
  const viewer = await openViewer(t, "known");
  const count = async () => (await viewer.rows("Call tree")).length;
  const all = await count();
  await viewer.table("Call tree").locator(".toggle").nth(1).click();
  assert.equal(await count(), 2);
  await viewer.press("End", "ArrowRight");
  assert.equal(await count(), all);
});
