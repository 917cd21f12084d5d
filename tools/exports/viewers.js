// The readers that are written in JavaScript: speedscope and Chrome's DevTools.
import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
// @ts-expect-error This module of the package has no declarations.
import { analyzeTrace } from "@paulirish/trace_engine/analyze-trace.mjs";
import { Ajv } from "ajv";
import { timesOfFrames } from "./times.js";

const release = import.meta.resolve("speedscope/dist/release/");

/** @param {string} file */
export function checkSpeedscopeSchema(file) {
  const read = (/** @type {string | URL} */ path) =>
    JSON.parse(readFileSync(path, "utf8"));
  const ajv = new Ajv({ strict: false });
  if (
    !ajv.validate(read(new URL("file-format-schema.json", release)), read(file))
  ) {
    throw new Error(ajv.errorsText());
  }
}

/** @param {string} text such as "1.25ms" or "1,024", which is nanoseconds */
function toMilliseconds(text) {
  const [, value, unit] = /^([\d.,]+)(\D*)$/.exec(text) ?? [];
  /** @type {Record<string, number>} */
  const units = { s: 1e3, ms: 1, µs: 1e-3, ns: 1e-6, "": 1e-6 };
  return Number(value.replaceAll(",", "")) * units[unit];
}

/**
 * speedscope's table of functions, for each of a file's first `count` profiles.
 * @param {import("playwright-core").Browser} browser
 * @param {string} file
 * @param {number} count
 */
export async function readInSpeedscope(browser, file, count) {
  const args = JSON.stringify([basename(file), readFileSync(file, "base64")]);
  writeFileSync(`${file}.js`, `speedscope.loadFileFromBase64(...${args})`);
  // The table draws only the rows that are in view.
  await using page = await browser.newPage({
    viewport: { width: 900, height: 16000 },
    offline: true,
  });
  await page.goto(`${release}index.html#localProfilePath=${file}.js`);
  const tables = [];
  for (let index = 0; index < count; index++) {
    await page.getByText("Sandwich", { exact: false }).first().click();
    if (index > 0) await page.keyboard.press("n");
    if (count > 1)
      await page
        .getByText(`(${index + 1}/${count})`)
        .first()
        .waitFor();
    const table = page.locator("tr:has(td):visible");
    await table.first().waitFor();
    const rows = await table.evaluateAll((found) =>
      found.map((row) =>
        Array.from(row.children, (cell) => cell.textContent ?? ""),
      ),
    );
    tables.push(
      rows.map(([total, self, name]) => ({
        name,
        self: toMilliseconds(self.split(" ")[0]),
        total: toMilliseconds(total.split(" ")[0]),
      })),
    );
  }
  return tables;
}

/**
 * The call tree that DevTools builds, for each process.
 * @param {string} file
 */
export async function readInDevTools(file) {
  const { parsedTrace } = await analyzeTrace(file);
  const processes = [...parsedTrace.data.Renderer.processes];
  processes.sort(([a], [b]) => a - b);
  return processes.map(([, { threads }]) => {
    const frames = [...threads.values()][0].entries.map(
      (/** @type {any} */ entry) => ({
        name: entry.name,
        start: entry.ts,
        length: entry.dur,
        depth: parsedTrace.data.Renderer.entryToNode.get(entry).depth,
      }),
    );
    return timesOfFrames(frames, 1e-3);
  });
}
