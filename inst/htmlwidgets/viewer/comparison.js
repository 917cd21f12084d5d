// A comparison: one tree of the paths of two versions, drawn once for each to
// the same scale, so that a path which only one of them has can be seen.
import { span } from "./dom.js";
import { formatTime } from "./format.js";
import { rememberEach } from "./memo.js";
import { ALL_PATHS_LABEL, numberColumn } from "./table-columns.js";
import { Tree } from "./tree.js";

/** @import { Columns } from "./columns.js" */
/** @import { Column, Fact, Model, Scene } from "./types.js" */

/** @type {["other", "faster", "slower"]} */
const VERDICTS = ["other", "faster", "slower"];

/**
 * @param {Columns} columns
 * @returns {Model}
 */
export function comparisonModel(columns) {
  const versions = columns.strings("versions");
  const sceneOf = rememberEach((/** @type {number} */ version) =>
    comparisonScene(columns, version, [versions[0], versions[version]]),
  );
  return {
    title: columns.strings("title")[0],
    summary: columns.strings("summary"),
    notes: columns.strings("notes"),
    settings: { tab: "functions" },
    names: ["", ...columns.strings("name")],
    libraries: ["", ...columns.strings("library")],
    profile: null,
    versions,
    scene: ({ version }) => sceneOf(version),
  };
}

/** @param {number} change */
function formatChange(change) {
  return (
    (change > 0 ? "+" : change < 0 ? "\u2212" : "") +
    formatTime(Math.abs(change))
  );
}

// The figures of two versions, with a row for each path or each function.
class Changes {
  /**
   * @param {Columns} columns
   * @param {"path" | "fun"} table
   * @param {number} version
   * @param {string[]} titles The two versions' names.
   */
  constructor(columns, table, version, titles) {
    /** @param {string} name */
    this.integers = (name) => columns.integers(`${table}.${name}.${version}`);
    /** @param {string} name */
    this.times = (name) =>
      columns.doubles(`${table}.${name}.${version}`).map((time) => time / 1000);
    this.titles = titles;
    this.fun = this.integers("id");
    this.verdict = this.integers("verdict");
    this.isBounded = this.integers("bounded");
    this.totals = [this.times("old.total"), this.times("new.total")];
    this.change = this.totals[1].map((time, row) => time - this.totals[0][row]);
    this.lower = this.times("lower");
    this.upper = this.times("upper");
  }

  /** @param {number} row */
  describeTimes(row) {
    return this.titles
      .map((title, side) => `${title} ${formatTime(this.totals[side][row])}`)
      .join(", ");
  }

  /** @param {number} row */
  describeInterval(row) {
    const ends = [this.lower[row], this.upper[row]];
    return this.isBounded[row] ? ends.map(formatChange).join(" to ") : "";
  }

  /** @param {number} row */
  describeVerdict(row) {
    const [before, after] = this.totals.map((total) => total[row]);
    const verdict = ["not detectable", "\u25bc faster", "\u25b2 slower"][
      this.verdict[row]
    ];
    if (!this.verdict[row] || (before && after)) return verdict;
    return `${verdict}, ${after ? "appeared" : "vanished"}`;
  }

  /** @returns {Column[]} */
  tableColumns() {
    /** @type {(row: number, text: string) => HTMLElement} */
    const coloured = (row, text) =>
      span(this.verdict[row] ? VERDICTS[this.verdict[row]] : "muted", text);
    return [
      ...this.titles.map((title, side) => ({
        ...numberColumn(title, this.totals[side], formatTime),
        hint: title,
      })),
      {
        title: "Change",
        width: 90,
        value: (row) => this.change[row],
        cell: (row) => coloured(row, formatChange(this.change[row])),
      },
      {
        title: "Interval",
        width: 180,
        isOptional: true,
        cell: (row) => span("muted", this.describeInterval(row)),
      },
      {
        title: "Verdict",
        width: 150,
        isOptional: true,
        value: (row) => this.verdict[row],
        cell: (row) =>
          this.verdict[row] > 0 && coloured(row, this.describeVerdict(row)),
      },
    ];
  }
}

/**
 * The function table, whose rows are functions' ids.
 * @param {Changes} functions
 * @param {Map<number, number>} rowOf
 * @param {Int32Array} isWorker By function.
 */
function changedFunctions(functions, rowOf, isWorker) {
  /** @param {number} fun */
  const at = (fun) => rowOf.get(fun) ?? 0;
  /** @type {Column[]} */
  const columns = functions.tableColumns().map(({ cell, value, ...rest }) => ({
    ...rest,
    cell: (fun) => cell(at(fun)),
    value: value && ((fun) => value(at(fun))),
  }));
  if (isWorker.includes(1)) {
    columns.push({
      title: "Process",
      width: 80,
      value: (fun) => isWorker[fun],
      cell: (fun) => (isWorker[fun] ? "workers" : "main"),
    });
  }
  return { rows: [...functions.fun], columns, sortBy: "" };
}

/**
 * @param {Columns} columns
 * @param {number} version
 * @param {string[]} titles
 * @returns {Scene}
 */
function comparisonScene(columns, version, titles) {
  const paths = new Changes(columns, "path", version, titles);
  const functions = new Changes(columns, "fun", version, titles);
  const rowOf = new Map([...functions.fun].map((fun, row) => [fun, row]));
  const tree = new Tree(paths.integers("parent").map((id) => id - 1));
  const weight = paths.totals[0].map(
    (old, node) => old + paths.totals[1][node],
  );
  const selves = [paths.times("old.self"), paths.times("new.self")];
  return {
    calls: {
      tree,
      fun: paths.fun,
      recursion: new Int32Array(tree.size),
      nodeOf: new Int32Array(),
      isInverted: false,
    },
    sides: () =>
      titles.map((title, side) => ({ title, total: paths.totals[side] })),
    weight: () => weight,
    children: rememberEach((node) => tree.rankedChildren(node, weight)),
    format: formatTime,
    kind: (node) => VERDICTS[paths.verdict[node]],
    waitShare: () => 0,
    pathFacts(node) {
      const change = formatChange(paths.change[node]);
      /** @type {Fact[]} */
      const facts = [
        ["This path", paths.describeTimes(node)],
        ["Change", `${change} (${paths.describeVerdict(node)})`],
        ["Interval", paths.describeInterval(node)],
        [
          "Self",
          selves
            .map((self, side) => `${titles[side]} ${formatTime(self[node])}`)
            .join(", "),
        ],
      ];
      return facts.filter(([, value]) => value);
    },
    functionFacts(fun) {
      const row = rowOf.get(fun);
      if (row === undefined) return [];
      return [[ALL_PATHS_LABEL, functions.describeTimes(row)]];
    },
    pathColumns: () => paths.tableColumns(),
    functionTable: () =>
      changedFunctions(functions, rowOf, columns.integers("worker", 1)),
  };
}
