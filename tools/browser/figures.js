// Takes the README's pictures of the viewer: R_LIBS=library npm run figures
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.js";

/** @type {[file: string, page: string, theme: "light" | "dark", keys: string[]][]} */
const FIGURES = [
  ["viewer", "script", "light", Array(4).fill("ArrowDown")],
  ["viewer-timeline", "workers", "dark", ["2"]],
  ["viewer-sunburst", "script", "dark", ["3"]],
  ["viewer-comparison", "comparison", "light", []],
];

using folder = mkdtempDisposableSync(join(tmpdir(), "proftree-figures-"));
execFileSync("Rscript", ["tools/browser/figures.R", folder.path]);
await using browser = await launchChromium();
for (const [file, name, colorScheme, keys] of FIGURES) {
  const viewport = { width: 1100, height: 680 };
  const page = await browser.newPage({ viewport, colorScheme });
  await page.goto(pathToFileURL(join(folder.path, `${name}.html`)).href);
  await page.waitForSelector("[aria-busy=false]");
  for (const key of keys) await page.keyboard.press(key);
  await page.locator("h1").click();
  await page.waitForSelector("[aria-busy=false]");
  const path = `man/figures/${file}.png`;
  await page.screenshot({ path });
  execFileSync("pngquant", [
    "--force",
    "--nofs",
    "--output",
    path,
    "128",
    path,
  ]);
}
