// What the graphs draw, and how they respond.
import assert from "node:assert/strict";
import { test } from "node:test";
import { expected, openViewer, parseQuantity, shows } from "./driver.js";

/** @import { Driver } from "./driver.js" */

const ALL_PATHS = "Function's total, all paths";

/**
 * Checks that all widths are their numbers to one scale, and lists the labels.
 * @param {Driver} viewer
 */
async function labelsToScale(viewer) {
  const boxes = (await viewer.boxes()).filter(({ texts }) => texts[1]);
  const scale = boxes[0].width / parseQuantity(boxes[0].texts[1]);
  for (const { width, texts } of boxes) {
    const ratio = width / parseQuantity(texts[1]) / scale;
    assert.ok(Math.abs(ratio - 1) < 0.011, `${texts} is ${width} wide`);
  }
  return boxes.map(({ texts }) => texts.join(" "));
}

test("an icicle's widths and numbers are its paths' figures", async (t) => {
  const viewer = await openViewer(t, "recorded");
  const { tree } = expected("recorded").folded;
  for (const [measure, column] of [
    ["Real time", "total"],
    ["CPU", "cpu"],
    ["Waiting", "wait"],
    ["Allocation", "alloc"],
  ]) {
    await viewer.click(measure);
    assert.ok((await labelsToScale(viewer)).length >= 4);
    for (const { y, texts } of await viewer.boxes()) {
      const isRow = tree.some(
        (row) =>
          row.depth === y / 20 &&
          texts[0].startsWith(row.name) &&
          shows(texts[1] ?? "", row[column]),
      );
      assert.ok(isRow || !texts[1], `${texts} is not in as.data.frame()`);
    }
  }
});

test("a function's total is beside its path's, and named", async (t) => {
  const viewer = await openViewer(t, "known");
  await viewer.use("click", "solve");
  await viewer.use("hover", "solve");
  for (const place of /** @type {const} */ ([".tooltip", ".details"])) {
    const facts = await viewer.facts(place);
    assert.equal(facts["This path"], "8 s (40%)");
    assert.equal(facts[ALL_PATHS], "10 s");
  }
});

test("waiting and collection have a texture", async (t) => {
  const viewer = await openViewer(t, "known");
  for (const view of ["Icicle", "Timeline"]) {
    await viewer.click(view);
    const textured = (await viewer.boxes()).filter((box) => box.texture > 0.9);
    assert.deepEqual(textured.map(({ texts }) => texts[0]).sort(), [
      "<GC>",
      "Sys.sleep",
    ]);
  }
});

test("zooming, and the ways back", async (t) => {
  const viewer = await openViewer(t, "known");
  const top = async () => (await labelsToScale(viewer))[0];
  await viewer.use("dblclick", "fit");
  await viewer.use("dblclick", "solve");
  assert.equal(await top(), "solve 8 s");
  await viewer.click("Collapse recursion");
  assert.equal(await top(), "solve 8 s");
  await viewer.click("Back");
  assert.equal(await top(), "fit 12 s");
  await viewer.click("main");
  assert.equal(await top(), "main 20 s");
  await viewer.click("Reset");
  assert.equal(await top(), "known 20 s");
});

test("the sunburst's angles are its paths' shares", async (t) => {
  const viewer = await openViewer(t, "known");
  await viewer.click("Sunburst");
  const { width = 0, height = 0 } = (await viewer.canvas.boundingBox()) ?? {};
  // The second of four rings.
  const radius = 48 + (1.5 * (height / 2 - 56)) / 4;
  /** @param {number} share */
  const at = (share) => ({
    position: {
      x: width / 2 + radius * Math.sin(2 * Math.PI * share),
      y: height / 2 - radius * Math.cos(2 * Math.PI * share),
    },
  });
  let start = 0;
  const { tree } = expected("known").folded;
  for (const { name, total } of tree.filter(({ depth }) => depth === 2)) {
    for (const share of [start + 0.01, (start += total / 20) - 0.01]) {
      await viewer.canvas.hover(at(share));
      const facts = await viewer.facts(".tooltip");
      assert.equal(facts.name, name);
      assert.ok(shows(facts["This path"], total));
    }
  }
  await viewer.canvas.dblclick(at(0.3));
  await viewer.settle();
  assert.deepEqual((await viewer.texts()).slice(-2), ["fit", "12 s"]);
});

test("the timeline has calls in order, and zooms and pans", async (t) => {
  const viewer = await openViewer(t, "known");
  /** @param {number} depth */
  const row = async (depth) => {
    await labelsToScale(viewer);
    return (await viewer.boxes())
      .filter(({ y }) => y === 20 * (depth + 1))
      .sort((a, b) => a.x - b.x)
      .map(({ texts }) => texts.join(" "));
  };
  await viewer.click("Timeline");
  assert.deepEqual(await row(2), [
    "load 4 s",
    "fit 10 s",
    "plot 2 s",
    "fit 2 s",
    "walk \u21bb 2 s",
  ]);
  await viewer.use("dblclick", "fit");
  assert.deepEqual(await row(3), ["solve 6 s", "<GC> 2 s"]);
  await viewer.press("ArrowLeft");
  assert.deepEqual(await row(2), ["load 2 s", "fit 8 s"]);
  await viewer.drag(viewer.canvas, 0.75, 0.25);
  assert.equal(await viewer.text(".range"), "7 s to 17 s (10 s)");
  await viewer.press("+");
  assert.equal(await viewer.text(".range"), "9.5 s to 14.5 s (5 s)");
  await viewer.page.keyboard.down("Control");
  await viewer.page.mouse.wheel(0, -40);
  await viewer.root.getByText("(3.35 s)").waitFor();
  await viewer.page.keyboard.up("Control");
  await viewer.click("Reset");
  assert.deepEqual(await row(0), ["known 20 s"]);
});

test("a recording's timeline is prof_samples()", async (t) => {
  const viewer = await openViewer(t, "recorded");
  const { samples, tree } = expected("recorded").folded;
  await viewer.click("Timeline");
  const { width = 0 } = (await viewer.canvas.boundingBox()) ?? {};
  const start = samples[0].time - samples[0].duration;
  const perPixel = (samples[samples.length - 1].time - start) / width;
  const boxes = (await viewer.boxes()).filter(({ texts }) => texts[1]);
  assert.ok(boxes.length >= 6);
  for (const box of boxes) {
    /** @param {number} sample */
    const rowOf = (sample) => {
      let row = tree[samples[sample]?.id - 1];
      while (row?.depth > box.y / 20 - 1) row = tree[row.parent - 1];
      return row;
    };
    const time = start + (box.x + box.width / 2) * perPixel;
    let first = samples.findIndex((sample) => sample.time > time);
    let last = first;
    const row = rowOf(first);
    while (rowOf(first - 1) === row) first--;
    while (rowOf(last + 1) === row) last++;
    const from = samples[first].time - samples[first].duration;
    assert.ok(box.texts[0].startsWith(row.name));
    assert.ok(shows(box.texts[1], samples[last].time - from), `${box.texts}`);
    assert.ok(Math.abs(box.x - (from - start) / perPixel) < 0.5);
  }
});

test("workers have a tree of their own, and a lane each", async (t) => {
  const viewer = await openViewer(t, "workers");
  assert.deepEqual(await labelsToScale(viewer), [
    "parallel 4 s",
    "map 4 s",
    "wait 4 s",
  ]);
  await viewer.click("Workers");
  assert.deepEqual(await labelsToScale(viewer), [
    "<workers> 6 s",
    "task 6 s",
    "fit 4 s",
  ]);
  await viewer.click("Timeline");
  const texts = await viewer.texts();
  assert.ok(
    ["Main process", "node 1", "node 2"].every((x) => texts.includes(x)),
  );
  await labelsToScale(viewer);
  const tasks = (await viewer.boxes()).filter(
    ({ texts }) => texts[0] === "task",
  );
  assert.deepEqual(
    tasks.map(({ texts }) => texts[1]),
    ["4 s", "2 s"],
  );
  assert.ok(Math.abs(tasks[1].x - tasks[0].width / 4) < 1);
});

test("boxes and lines are linked both ways", async (t) => {
  const viewer = await openViewer(t, "recorded");
  const chosen = () => viewer.text(".table:visible [aria-selected=true] code");
  await viewer.use("click", "bootstrap");
  assert.equal(await chosen(), "  fits <- bootstrap(orders)");
  await viewer.use("click", "fetch_prices");
  assert.equal(await chosen(), "  prices <- fetch_prices()");
  const rows = await viewer.rows("Source");
  const line = rows.find(({ Code }) => Code.text.includes("<- fetch_prices()"));
  const path = (await viewer.facts(".details"))["This path"];
  assert.ok(line && line.Selected.text && path.startsWith(line.Selected.text));
  assert.ok(
    rows.every(
      ({ Code, Selected }) => !Code.text.includes("rbind") || !Selected.text,
    ),
  );

  await viewer.table("Source").getByText("Sys.sleep(0.2)").hover();
  await viewer.settle();
  const lit = (await viewer.boxes()).filter(({ alpha }) => alpha === 1);
  assert.deepEqual(
    lit.map(({ texts }) => texts[0]),
    ["fetch_prices", "Sys.sleep"],
  );
});

test("the keyboard alone selects, zooms and searches", async (t) => {
  const viewer = await openViewer(t, "known");
  const selected = async () => (await viewer.facts(".details")).name;
  await viewer.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight");
  assert.equal(await selected(), "load");
  await viewer.press("Enter");
  assert.deepEqual(await labelsToScale(viewer), ["load 4 s", "Sys.sleep 4 s"]);
  await viewer.press("Backspace", "/", "S", "o", "l");
  assert.equal(await viewer.text("output"), "10 s in 2 paths");
  const lit = (await viewer.boxes()).filter(({ alpha }) => alpha === 1);
  assert.deepEqual(
    lit.map(({ texts }) => texts.join(" ")),
    ["solve 8 s", "solve 2 s"],
  );
  await viewer.press("Enter", "Enter");
  assert.equal((await viewer.facts(".details"))["This path"], "2 s (10%)");
  await viewer.press("Escape", "Escape", "2");
  assert.equal(await viewer.text("[aria-pressed=true]"), "Timeline");
});

test("it starts in the profile's view, and in the system's theme", async (t) => {
  const viewer = await openViewer(t, "preset", { colorScheme: "dark" });
  const paper = () =>
    viewer.root.evaluate((root) => getComputedStyle(root).backgroundColor);
  assert.deepEqual((await labelsToScale(viewer)).slice(0, 2), [
    "known 16 s",
    "dgesv [liblapack.so] 6 s",
  ]);
  assert.equal(await paper(), "rgb(24, 27, 32)");
  await viewer.root.getByLabel("Light or dark").click();
  await viewer.settle();
  assert.equal(await paper(), "rgb(255, 255, 255)");
});

test("names are drawn as typed", async (t) => {
  const viewer = await openViewer(t, "odd");
  const names = expected("odd").folded.tree.map(({ name }) => name);
  assert.deepEqual(
    (await viewer.boxes()).map(({ texts }) => texts[0]),
    names,
  );
  assert.equal(await viewer.text("h1"), "</title></script>");
});

test("a stack 5,000 deep can be followed to its end", async (t) => {
  const viewer = await openViewer(t, "deep");
  await viewer.click("Sunburst");
  for (const view of ["Timeline", "Icicle"]) {
    await viewer.click(view);
    await viewer.root.locator(".scroller").evaluate((scroller) => {
      scroller.scrollTop = scroller.scrollHeight;
      return new Promise(requestAnimationFrame);
    });
    await viewer.settle();
    assert.ok((await viewer.texts()).includes("f5000"));
  }
  await viewer.table("Call tree").focus();
  await viewer.press("End");
  assert.equal(await viewer.text(".table [aria-selected=true] .name"), "f5000");
});

test("an empty profile says so in every view", async (t) => {
  const viewer = await openViewer(t, "empty");
  for (const view of ["Timeline", "Sunburst", "Icicle"]) {
    await viewer.click(view, "Functions", "Calls", "Source", "Tree");
    assert.ok((await viewer.texts()).includes("This profile has no samples."));
  }
});
