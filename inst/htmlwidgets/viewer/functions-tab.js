// The table of functions, sorted by any column and narrowed by the search.
import { rememberLast } from "./memo.js";
import { functionColumn } from "./table-columns.js";
import { Table } from "./table.js";

/** @import { App } from "./app.js" */
/** @import { Scene } from "./types.js" */

export class FunctionsTab {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.order = { title: "", isAscending: false };
    this.revealed = -1;
    this.table = new Table("Functions", {
      choose: (fun) => app.selectFunction(fun),
      open: () => app.model.profile && app.update({ tab: "calls" }),
      sort: (title) => this.sortBy(title),
    });
    this.element = this.table.element;
    this.sorted = rememberLast(
      (/** @type {Scene} */ scene, /** @type {this["order"]} */ order) =>
        this.sort(scene, order),
    );
  }

  /** @param {string} title */
  sortBy(title) {
    const { order } = this.table.content;
    const isAscending =
      title === order?.title ? !order.isAscending : title === "Function";
    this.order = { title, isAscending };
    this.element.scrollTop = 0;
    this.render();
  }

  /**
   * @param {Scene} scene
   * @param {{title: string, isAscending: boolean}} order
   */
  sort(scene, order) {
    const { rows, columns, sortBy } = scene.functionTable();
    columns.push(functionColumn("Function", this.app.model));
    if (!columns.some(({ title }) => title === order.title)) {
      order = { title: sortBy, isAscending: false };
    }
    const column = columns.find(({ title }) => title === order.title);
    if (!column?.value) return { rows, columns, order };
    const [key, tie] = [column.value, columns[0].value ?? Number];
    const sign = order.isAscending ? 1 : -1;
    /** @type {(a: number | string, b: number | string) => number} */
    const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
    rows.sort(
      (a, b) => sign * compare(key(a), key(b)) || compare(tie(b), tie(a)),
    );
    return { rows, columns, order };
  }

  render() {
    const { scene, state } = this.app;
    const { rows, columns, order } = this.sorted(scene, this.order);
    const matches = state.query ? this.app.matches(state.query) : null;
    this.table.show({
      rows: matches ? rows.filter((fun) => matches[fun]) : rows,
      columns,
      order,
      chosen: state.fun,
      empty: matches ? "No function matches the search." : "Nothing here.",
    });
    if (state.fun !== this.revealed) {
      this.table.reveal((this.revealed = state.fun));
    }
  }
}
