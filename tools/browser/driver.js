// Uses a viewer as a person would, and reads what it shows.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.js";

/** @import { Locator, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

/** @typedef {Record<string, any>} Row A row of one of R's data frames. */
/** @typedef {{text: string, value: string | undefined}} Cell */
/** @typedef {{x: number, y: number, width: number, texture: number, texts: string[], font: string, alpha: number}} DrawnBox */

export const folder = process.env.PROFTREE_PAGES ?? "";
const browser = await launchChromium();
after(() => browser.close());

/**
 * R's tables for a fixture, by view and then by table.
 * @param {string} name
 * @returns {Record<string, Record<string, Row[]>>}
 */
export function expected(name) {
  return JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
}

// Runs in the page, and keeps on each canvas the calls that drew its last frame.
function watchCanvases() {
  const prototype = /** @type {any} */ (CanvasRenderingContext2D.prototype);
  for (const name of ["setTransform", "fillRect", "fillText"]) {
    const draw = prototype[name];
    prototype[name] = function (/** @type {unknown[]} */ ...values) {
      if (name === "setTransform") this.canvas.calls = [];
      const { font, globalAlpha: alpha } = this;
      const isTexture = typeof this.fillStyle !== "string";
      this.canvas.calls.push({ name, values, font, alpha, isTexture });
      draw.apply(this, values);
    };
  }
}

/**
 * Opens a page. The test fails if it has an error or asks for anything that is
 * not its own.
 * @param {TestContext} test
 * @param {string} name A fixture, or the address of a local server.
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function openPage(test, name, options = {}) {
  const viewport = { width: 1200, height: 900 };
  const page = await browser.newPage({ viewport, ...options });
  const address = name.startsWith("http:")
    ? name
    : pathToFileURL(join(folder, `${name}.html`)).href;
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(address) && !url.startsWith("data:")) faults.push(url);
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.addInitScript(watchCanvases);
  await page.goto(address);
  return page;
}

/** @type {(...values: Parameters<typeof openPage>) => Promise<Driver>} */
export const openViewer = async (...values) =>
  new Driver(await openPage(...values)).settle();

export class Driver {
  /**
   * @param {Page} page
   * @param {number} position Among the page's viewers.
   */
  constructor(page, position = 0) {
    this.page = page;
    this.root = page.locator(".viewer").nth(position);
    this.canvas = this.root.locator(".graph canvas");
  }

  async settle() {
    await this.root.and(this.page.locator("[aria-busy=false]")).waitFor();
    return this;
  }

  /** @param {string[]} labels Of buttons or switches. */
  async click(...labels) {
    for (const label of labels) {
      const controls = this.root.locator("button:visible, label");
      await controls
        .filter({ hasText: new RegExp(`^${label}$`) })
        .first()
        .click();
      await this.settle();
    }
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.settle();
    }
  }

  /** @param {string} selector */
  text(selector) {
    return this.root.locator(selector).first().textContent();
  }

  /**
   * The labelled figures in the tooltip or the bar under the graph.
   * @param {".tooltip" | ".details"} selector
   * @returns {Promise<Record<string, string>>}
   */
  facts(selector) {
    return this.root.locator(selector).evaluate((box) => ({
      name: box.querySelector(".name")?.textContent,
      ...Object.fromEntries(
        [...box.querySelectorAll(".fact")].map((fact) =>
          [...fact.children].map((part) => part.textContent),
        ),
      ),
    }));
  }

  /** @returns {Promise<{name: string, values: any[], font: string, alpha: number, isTexture: boolean}[]>} */
  drawn() {
    return this.canvas.evaluate((canvas) => /** @type {any} */ (canvas).calls);
  }

  // All the text on the graph.
  async texts() {
    const calls = (await this.drawn()).filter(
      ({ name }) => name === "fillText",
    );
    return calls.map(({ values }) => values[0]);
  }

  // The graph's labelled rectangles, with the gap after each in its width.
  async boxes() {
    /** @type {DrawnBox[]} */
    const boxes = [];
    for (const { name, values, font, alpha, isTexture } of await this.drawn()) {
      const [x, y, width] = name === "fillText" ? values.slice(1) : values;
      const under = boxes.findLast(
        (box) =>
          x >= box.x - 0.5 &&
          x < box.x + box.width &&
          y >= box.y &&
          y < box.y + 19,
      );
      if (name === "fillText" && under) {
        under.texts.push(values[0]);
        under.font = font;
      } else if (isTexture && under) {
        under.texture += width / under.width;
      } else if (name === "fillRect" && values[3] === 19 && width > 1) {
        boxes.push({
          x,
          y,
          width: width + 1,
          texture: 0,
          texts: [],
          font,
          alpha,
        });
      }
    }
    return boxes.filter(({ texts }) => texts.length);
  }

  /** @param {string} name The start of a label. */
  async box(name) {
    const box = (await this.boxes()).find(({ texts }) =>
      texts[0].startsWith(name),
    );
    assert.ok(box, `no box is labelled ${name}`);
    return box;
  }

  /**
   * @param {"hover" | "click" | "dblclick"} action
   * @param {string} name
   */
  async use(action, name) {
    const { x, y, width } = await this.box(name);
    await this.canvas[action]({ position: { x: x + width / 2, y: y + 10 } });
    await this.settle();
  }

  /**
   * @param {Locator} target
   * @param {number} from A share of its width.
   * @param {number} to
   */
  async drag(target, from, to) {
    const { x = 0, y = 0, width = 0 } = (await target.boundingBox()) ?? {};
    await this.page.mouse.move(x + from * width, y + 30);
    await this.page.mouse.down();
    await this.page.mouse.move(x + to * width, y + 30, { steps: 3 });
    await this.page.mouse.up();
    await this.settle();
  }

  /** @param {string} label */
  table(label) {
    return this.root.locator(`.table[aria-label="${label}"]`);
  }

  /**
   * Every row of a table, by scrolling through it. Cells are by heading, and
   * the last is also `last`.
   * @param {string} label
   * @returns {Promise<Record<string, Cell>[]>}
   */
  rows(label) {
    return this.table(label).evaluate((table) => {
      const titles = [...table.querySelectorAll("[role=columnheader]")].map(
        (cell) => cell.textContent,
      );
      /** @type {any[]} */
      const rows = [];
      for (
        let top = 0;
        top < table.scrollHeight;
        top += table.clientHeight - 44
      ) {
        table.scrollTop = top;
        table.dispatchEvent(new Event("scroll"));
        for (const row of table.querySelectorAll(".rows .row")) {
          const cells = [...row.children].map((cell) => ({
            text: (cell.querySelector(".name") ?? cell).textContent,
            value: cell.getAttribute("data-value") ?? undefined,
          }));
          rows[Number(row.ariaRowIndex) - 2] = {
            ...Object.fromEntries(cells.map((cell, i) => [titles[i], cell])),
            last: cells.at(-1),
            level: { value: row.ariaLevel },
          };
        }
      }
      table.scrollTop = 0;
      table.dispatchEvent(new Event("scroll"));
      return rows;
    });
  }
}

const UNITS = new Map(
  Object.entries({
    ns: 1e-9,
    "\u00b5s": 1e-6,
    ms: 1e-3,
    s: 1,
    min: 60,
    B: 1,
    kB: 1e3,
    MB: 1e6,
    GB: 1e9,
  }),
);

/**
 * Seconds or bytes, from text such as "12.5 ms (3%)".
 * @param {string} text
 */
export function parseQuantity(text) {
  const [number, unit] = text.split(" ");
  return Number(number) && Number(number) * (UNITS.get(unit) ?? NaN);
}

/**
 * Whether text shows a figure to three significant digits.
 * @param {string} text
 * @param {number} figure
 */
export function shows(text, figure) {
  return (
    Math.abs(parseQuantity(text) - figure) <= 0.0051 * Math.abs(figure) + 1e-8
  );
}

/**
 * Each row's path from its root, given its depth in a depth-first table.
 * @template Item
 * @param {Item[]} rows
 * @param {(row: Item) => [number, string]} depthAndName
 */
export function byPath(rows, depthAndName) {
  /** @type {string[]} */
  const path = [];
  return new Map(
    rows.map((row) => {
      const [depth, name] = depthAndName(row);
      path.splice(depth, Infinity, name);
      return [path.join(" > "), row];
    }),
  );
}
