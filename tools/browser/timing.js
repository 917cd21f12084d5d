// Times a page for inst/benchmarks/viewer.R, and prints milliseconds as JSON:
//   node timing.js proftree|profvis page.html
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.js";

const LIMIT_MS = 60000;

/**
 * Runs in the page. Notes the end of the first frame that has the graph in it.
 * @param {string} tool
 */
function watchFirstPaint(tool) {
  const isDrawn = () =>
    tool === "profvis"
      ? document.querySelector(".profvis-flamegraph .cell")
      : document.getElementById("viewer")?.shadowRoot?.querySelector("canvas");
  const note = () => Object.assign(window, { painted: performance.now() });
  const check = () =>
    isDrawn() ? setTimeout(note) : requestAnimationFrame(check);
  requestAnimationFrame(check);
}

// Runs in the page. Each figure is from an input to the end of the frame that
// shows it, so it includes up to 17 ms of waiting for that frame.
async function timeActions() {
  const root = document.getElementById("viewer")?.shadowRoot;
  /** @param {string} key */
  const press = (key) =>
    root
      ?.querySelector(".scroller")
      ?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  /** @param {string} text */
  const click = (text) =>
    [...(root?.querySelectorAll("button, label") ?? [])]
      .find((control) => control.textContent === text)
      ?.dispatchEvent(new MouseEvent("click"));
  /** @param {() => unknown} action */
  const time = async (action) => {
    await new Promise((done) => setTimeout(done, 200));
    const start = performance.now();
    action();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
  };
  /** @param {string[]} keys */
  const median = async (keys) => {
    const times = [];
    while (times.length < 5) times.push(await time(() => keys.map(press)));
    return times.sort((a, b) => a - b)[2];
  };
  press("ArrowDown");
  return {
    zoom: await median(["ArrowDown", "Enter"]),
    timeline: await time(() => press("2")),
    "timeline.zoom": await median(["+"]),
    unfold: await time(() => ["Reset", "Icicle", "Simplify"].map(click)),
    functions: await time(() => click("Functions")),
  };
}

const [tool, file] = process.argv.slice(2);
// A page that is stuck cannot be closed; on exit Playwright ends its browser.
setTimeout(() => process.exit(1), LIMIT_MS).unref();
await using browser = await launchChromium();
const page = await browser.newPage({
  viewport: { width: 1400, height: 900 },
});
page.setDefaultTimeout(0);
await page.addInitScript(watchFirstPaint, tool);
await page.goto(pathToFileURL(file).href, { waitUntil: "commit" });
const paint = await (
  await page.waitForFunction(() => Reflect.get(window, "painted"))
).jsonValue();
const actions = tool === "profvis" ? {} : await page.evaluate(timeActions);
console.log(JSON.stringify({ paint, ...actions }));
