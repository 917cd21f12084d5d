// The callers and the callees of the selected function.
import { div } from "./dom.js";
import { rememberLast } from "./memo.js";
import { functionColumn, numberColumn, shareColumn } from "./table-columns.js";
import { Table } from "./table.js";
import { positives } from "./tree.js";

/** @import { App } from "./app.js" */
/** @import { ProfileScene } from "./profile-scene.js" */

export class CallsTab {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.tables = ["Callers", "Callees"].map((label) => {
      /** @type {Table} */
      const table = new Table(label, {
        choose: (chosen) => table.show({ ...table.content, chosen }),
        open: (fun) => app.selectFunction(fun),
      });
      return table;
    });
    this.element = div("calls", ...this.tables.map(({ element }) => element));
    this.sums = rememberLast(
      (/** @type {ProfileScene} */ scene, /** @type {number} */ fun) =>
        scene.sumCalls(fun),
    );
  }

  render() {
    const { model, state } = this.app;
    const scene = this.app.profileScene();
    if (!scene) return;
    const fun = state.fun >= 0 ? state.fun : scene.calls.fun[state.zoom];
    const { callers, callees } = this.sums(scene, fun);
    const whole = fun
      ? scene.byFunction(state.measure).total[fun]
      : scene.branchWeight();
    const name = model.names[fun];
    /** @type {(table: Table, title: string, sums: Float64Array, empty: string) => void} */
    const show = (table, title, sums, empty) => {
      const share = (/** @type {number} */ row) => sums[row] / whole;
      table.show({
        rows: positives(sums).sort((a, b) => sums[b] - sums[a]),
        columns: [
          { ...numberColumn("Total", sums, scene.format), bar: share },
          { ...shareColumn(share), hint: `Of ${name}'s total, all paths` },
          { ...functionColumn(title, model), hint: "Double-click to follow" },
        ],
        empty,
      });
    };
    const unchosen = "Select a box or a function to see its callers.";
    show(
      this.tables[0],
      `Callers of ${name}`,
      callers,
      fun ? "None." : unchosen,
    );
    show(this.tables[1], `Called by ${name}`, callees, "None.");
  }
}
