// The viewer as a widget, in R Markdown and in Shiny.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { Driver, folder, openPage } from "./driver.js";

/** @param {Driver} viewer */
async function topLabel(viewer) {
  await viewer.settle();
  return (await viewer.boxes())[0].texts.join(" ");
}

test("a widget on its own fills the window", async (t) => {
  const viewer = new Driver(await openPage(t, "widget"));
  assert.equal(await topLabel(viewer), "known 20 s");
  assert.deepEqual(await viewer.root.boundingBox(), {
    x: 0,
    y: 0,
    width: 1200,
    height: 900,
  });
});

test("a self-contained R Markdown page holds separate viewers", async (t) => {
  const page = await openPage(t, "document");
  const [first, second, third] = [0, 1, 2].map((i) => new Driver(page, i));
  assert.equal(await topLabel(first), "known 20 s");
  await first.use("dblclick", "fit");
  assert.equal(await topLabel(first), "fit 12 s");
  assert.equal(await topLabel(second), "</title></script> 10 s");
  assert.equal(await second.root.getAttribute("data-theme"), "dark");
  assert.equal((await second.root.boundingBox())?.height, 500);
  await page.getByRole("tab", { name: "Hidden" }).click();
  assert.equal(await topLabel(third), "fit 12 s");
});

/**
 * @param {import("node:test").TestContext} test
 * @returns {Promise<string>} Its address.
 */
function startShiny(test) {
  const app = spawn("Rscript", [join(import.meta.dirname, "app.R"), folder]);
  test.after(() => app.kill());
  return new Promise((resolve, reject) => {
    let output = "";
    app.on("exit", () => reject(new Error(output)));
    app.stderr.on("data", (text) => {
      const match = (output += text).match(/http:\/\/127\.0\.0\.1:\d+(?=\s)/);
      // Shiny prints the address just before it listens.
      if (match) setTimeout(resolve, 1000, match[0]);
    });
  });
}

test("a Shiny output is rendered again, and follows the window", async (t) => {
  const page = await openPage(t, await startShiny(t));
  const [first, second] = [0, 1].map((i) => new Driver(page, i));
  assert.equal(await topLabel(second), "known 20 s");
  assert.equal(await topLabel(first), "known 20 s");

  await page.getByLabel("none").check();
  await page.getByText("Choose a profile.").waitFor();
  await page.getByRole("radio", { name: "odd" }).check();
  await first.root.getByRole("heading", { name: "</title>" }).waitFor();
  assert.equal(await topLabel(first), "</title></script> 10 s");
  assert.equal(await page.locator(".viewer").count(), 2);

  const { width } = await second.box("known");
  await page.setViewportSize({ width: 900, height: 900 });
  await second.canvas.and(page.locator(`[width="${width - 300}"]`)).waitFor();
  assert.equal((await second.box("known")).width, width - 300);
});
