// A table that makes elements only for the rows in sight.
import { button, div, element, onKeys, setContent } from "./dom.js";

/** @import { Column } from "./types.js" */

const ROW_HEIGHT = 22;
const TEXT_ROOM = 380;
// Browsers cannot make an element much taller; past this the scroll bar is
// coarser instead.
const TALLEST = 1e7;

/**
 * @typedef {object} TableActions
 * @property {(row: number) => void} choose By click or arrow key.
 * @property {(row: number) => void} [open] By double-click or Enter.
 * @property {(row: number | undefined) => void} [point]
 * @property {(title: string) => void} [sort]
 * @property {(row: number) => Record<string, () => void>} [keys]
 */

/**
 * @typedef {object} TableContent
 * @property {number[]} rows
 * @property {Column[]} columns
 * @property {number} [chosen]
 * @property {Int32Array} [depth] By row, in a tree.
 * @property {string} [empty] What to say when there are no rows.
 * @property {{title: string, isAscending: boolean}} [order]
 */

/**
 * Leaves out optional columns, from the left, until the text has room.
 * @param {Column[]} columns
 * @param {number} room
 */
function fitColumns(columns, room) {
  let excess = columns.reduce(
    (sum, { width = TEXT_ROOM }) => sum + width,
    -room,
  );
  return columns.filter(({ isOptional, width = 0 }) => {
    if (!isOptional || excess <= 0) return true;
    excess -= width;
    return false;
  });
}

export class Table {
  /**
   * @param {string} label
   * @param {TableActions} actions
   */
  constructor(label, actions) {
    this.actions = actions;
    /** @type {TableContent} */
    this.content = { rows: [], columns: [] };
    /** @type {number[]} */
    this.visible = [];
    this.head = element("div", { class: "row head", role: "row" });
    this.rows = div("rows");
    this.body = div("body", this.rows);
    this.element = element(
      "div",
      { class: "table", role: "grid", tabindex: "0", "aria-label": label },
      this.head,
      this.body,
    );
    this.element.addEventListener("scroll", () => this.drawRows());
    this.rows.addEventListener("click", (event) => {
      const row = this.rowAt(event);
      if (row === undefined) return;
      actions.choose(row);
      if (event.detail === 2) actions.open?.(row);
    });
    this.rows.addEventListener("mousemove", (event) =>
      actions.point?.(this.rowAt(event)),
    );
    this.rows.addEventListener("mouseleave", () => actions.point?.(undefined));
    onKeys(this.element, ({ target }) =>
      target === this.element ? this.keys() : {},
    );
  }

  /**
   * @param {MouseEvent} event
   * @returns {number | undefined}
   */
  rowAt({ target }) {
    const row = target instanceof Element && target.closest(".row");
    return row ? this.visible[[...this.rows.children].indexOf(row)] : undefined;
  }

  pageSize() {
    return Math.max(1, Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1);
  }

  /** @returns {Record<string, () => void>} */
  keys() {
    const { rows, chosen = NaN } = this.content;
    const at = rows.indexOf(chosen);
    /** @param {number} position */
    const go = (position) => () => {
      const row = rows[Math.max(0, Math.min(rows.length - 1, position))];
      if (row === undefined) return;
      this.content.chosen = row;
      this.actions.choose(row);
      this.reveal(row);
    };
    return {
      ArrowUp: go(at - 1),
      ArrowDown: go(at + 1),
      PageUp: go(at - this.pageSize()),
      PageDown: go(at + this.pageSize()),
      Home: go(0),
      End: go(rows.length),
      ...(at >= 0 && { Enter: () => this.actions.open?.(chosen) }),
      ...(at >= 0 && this.actions.keys?.(chosen)),
    };
  }

  /** @param {TableContent} content */
  show(content) {
    const { rows } = content;
    const columns = fitColumns(content.columns, this.element.clientWidth);
    this.content = { ...content, columns };
    const widths = columns.map(({ width }) =>
      width ? `${width}px` : "minmax(180px, 1fr)",
    );
    this.element.style.setProperty("--columns", widths.join(" "));
    this.element.ariaRowCount = String(rows.length + 1);
    this.body.style.height = `${Math.min(TALLEST, rows.length * ROW_HEIGHT)}px`;
    const focused = [...this.head.children].findIndex((cell) =>
      cell.matches(":focus-within"),
    );
    setContent(
      this.head,
      columns.map((column) => this.heading(column)),
    );
    this.head.children[focused]?.querySelector("button")?.focus();
    this.drawRows();
  }

  /** @param {Column} column */
  heading({ title, width, value, hint }) {
    const { sort } = this.actions;
    const { order } = this.content;
    const cell = element(
      "div",
      { class: width ? "cell number" : "cell", role: "columnheader" },
      sort && value ? button(title, () => sort(title)) : title,
    );
    cell.title = hint ?? "";
    if (order?.title === title) {
      cell.ariaSort = order.isAscending ? "ascending" : "descending";
    }
    return cell;
  }

  // Pixels of rows for each pixel of scrolling.
  gearing() {
    const room = this.element.clientHeight - ROW_HEIGHT;
    const height = this.content.rows.length * ROW_HEIGHT;
    return height > TALLEST ? (height - room) / (TALLEST - room) : 1;
  }

  /** @param {number} row */
  reveal(row) {
    const position = this.content.rows.indexOf(row);
    const first = (this.element.scrollTop * this.gearing()) / ROW_HEIGHT;
    const size = this.pageSize();
    if (position < 0 || (position >= first && position + 1 <= first + size)) {
      return;
    }
    const isNext = position > first - 2 && position < first + size + 1;
    const near = position < first ? position : position + 1 - size;
    const top = (isNext ? near : position - (size >> 1)) * ROW_HEIGHT;
    this.element.scrollTop = top / this.gearing();
    this.drawRows();
  }

  drawRows() {
    const { rows, empty } = this.content;
    const { scrollTop } = this.element;
    const top = scrollTop * this.gearing();
    const first = Math.floor(top / ROW_HEIGHT);
    this.visible = rows.slice(first, first + this.pageSize() + 2);
    this.rows.style.top = `${scrollTop - (top % ROW_HEIGHT)}px`;
    setContent(this.rows, [
      ...this.visible.map((row, i) => this.drawRow(row, first + i)),
      rows.length === 0 && div("empty", empty),
    ]);
  }

  /**
   * @param {number} row
   * @param {number} position
   */
  drawRow(row, position) {
    const cells = this.content.columns.map(({ cell, width, value, bar }) => {
      const attributes = { class: width ? "cell number" : "cell" };
      const result = element("div", attributes, cell(row));
      result.role = "gridcell";
      if (value) result.dataset.value = String(value(row));
      if (bar) result.style.setProperty("--bar", String(bar(row) || 0));
      return result;
    });
    const result = element("div", { class: "row", role: "row" }, ...cells);
    const { depth } = this.content;
    if (depth) result.ariaLevel = String(depth[row] + 1);
    result.ariaRowIndex = String(position + 2);
    result.ariaSelected = String(row === this.content.chosen);
    return result;
  }
}
