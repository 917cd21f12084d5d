// A profile's figures, by call path, function, call and line. Each is computed
// when first asked for.
import { formatBytes, formatShare, formatTime } from "./format.js";
import { rememberEach, rememberLast } from "./memo.js";
import { Profile } from "./profile.js";
import { ALL_PATHS_LABEL, numberColumn, shareColumn } from "./table-columns.js";
import { positives, sumByKey } from "./tree.js";

/** @import { Columns } from "./columns.js" */
/** @import { Kind } from "./palette.js" */
/** @import { Measure, Range } from "./profile.js" */
/** @import { Sums } from "./tree.js" */
/** @import { Column, Fact, Model, Scene } from "./types.js" */

/** @type {Record<Measure, string>} */
export const MEASURE_NAMES = {
  time: "Real time",
  cpu: "CPU",
  wait: "Waiting",
  alloc: "Allocation",
};

/** @type {Map<string, Kind>} */
const SPECIAL_KINDS = new Map([
  ["<GC>", "gc"],
  ["<compile>", "other"],
  ["<deep stack>", "other"],
  ["<idle>", "other"],
  ["<waiting>", "other"],
]);

/**
 * @param {Columns} columns
 * @returns {Model}
 */
export function profileModel(columns) {
  const profile = new Profile(columns);
  const settings = new Set(columns.strings("settings"));
  const isCpu = !settings.has("real.time") && profile.measures.includes("cpu");
  const scene = rememberLast(
    (/** @type {SceneChoices} */ ...choices) =>
      new ProfileScene(profile, ...choices),
  );
  return {
    title: columns.strings("title")[0],
    summary: columns.strings("summary"),
    notes: columns.strings("notes"),
    settings: {
      measure: isCpu ? "cpu" : "time",
      simplify: settings.has("simplify"),
      collapse: settings.has("collapse.recursion"),
      native: settings.has("native") || !profile.hasNative,
      inverted: settings.has("inverted"),
      tab: columns.column("text").count > 0 ? "source" : "tree",
    },
    names: profile.names,
    libraries: profile.libraries,
    profile,
    versions: [],
    scene: (state) =>
      scene(
        [state.simplify, state.collapse, state.native].map(Number).join(""),
        state.inverted && state.view !== "timeline",
        state.measure,
        state.range,
        state.branch,
      ),
  };
}

/** @typedef {[string, boolean, Measure, Range | null, number]} SceneChoices */

/** @implements {Scene} */
export class ProfileScene {
  /**
   * @param {Profile} profile
   * @param {string} folding
   * @param {boolean} isInverted
   * @param {Measure} measure
   * @param {Range | null} range
   * @param {number} branch Whose functions, calls and lines are summed.
   */
  constructor(profile, folding, isInverted, measure, range, branch) {
    this.profile = profile;
    this.folding = folding;
    this.measure = measure;
    this.branch = branch;
    this.perRun = profile.runs === 1 || range ? "" : " per run";
    this.calls = (isInverted ? profile.inverted : profile.folded)(folding);
    this.format = formatFor(measure);
    /** @type {(measure: Measure) => Float64Array} */
    this.byStack = rememberEach((which) => profile.sumByStack(which, range));
    /** @type {(measure: Measure) => Sums} */
    this.byPath = rememberEach((which) =>
      sumInto(this.calls, this.byStack(which)),
    );
    /** @type {(branch: number) => (measure: Measure) => Sums} */
    this.functionsOf = rememberEach((index) =>
      rememberEach((which) => this.sumFunctions(which, index)),
    );
    this.byFunction = this.functionsOf(branch);
    /** @type {(measure: Measure) => Sums} */
    this.byLine = rememberEach((which) => this.sumLines(this.inBranch(which)));
    this.underStack = rememberLast(
      () => profile.stacks.addUp(this.byStack(measure)).total,
    );
    /** @type {(node: number) => number[]} */
    this.children = rememberEach((node) =>
      this.calls.tree.rankedChildren(node, this.weight()),
    );
  }

  /**
   * By stack, with 0 for those of the other branch.
   * @param {Measure} measure
   */
  inBranch(measure, branch = this.branch) {
    const { tree, nodeOf } = this.calls;
    if (tree.roots.length === 1) return this.byStack(measure);
    const root = tree.roots[branch];
    const isUnder = tree.inherit(tree.parent.map((_, at) => +(at === root)));
    return this.byStack(measure).map((sum, at) => sum * isUnder[nodeOf[at]]);
  }

  /**
   * @param {Measure} measure
   * @param {number} branch
   */
  sumFunctions(measure, branch) {
    const calls = this.profile.folded(this.folding);
    const paths = sumInto(calls, this.inBranch(measure, branch));
    const count = this.profile.names.length;
    const self = sumByKey(paths.self, calls.fun, count);
    const total = calls.tree.totalByKey(paths.total, calls.fun, count);
    // Top-level code is credited only with what it did outside any function.
    total[0] = self[0];
    return { total, self };
  }

  /** @param {Float64Array} byStack */
  sumLines(byStack) {
    const { stacks, stackPlace, placeLine, nearestPlace } = this.profile;
    const { total } = stacks.addUp(byStack);
    return {
      total: stacks.totalByKey(total, stackPlace, placeLine.length),
      self: sumByKey(byStack, nearestPlace(), placeLine.length),
    };
  }

  /**
   * The measure of a function's calls, by caller and by callee.
   * @param {number} target
   */
  sumCalls(target) {
    // Collapsing would hide the calls that close a cycle.
    const calls = this.profile.folded(`${this.folding[0]}0${this.folding[2]}`);
    const { tree, fun } = calls;
    const { total } = sumInto(calls, this.inBranch(this.measure));
    const none = this.profile.names.length;
    /** @param {(caller: number, callee: number) => number} other */
    const sum = (other) => {
      const key = tree.parent.map((above, node) =>
        above < 0 ? none : other(fun[above], fun[node]),
      );
      return tree.totalByKey(total, key, none + 1).subarray(0, none);
    };
    return {
      callers: sum((caller, callee) => (callee === target ? caller : none)),
      callees: sum((caller, callee) => (caller === target ? callee : none)),
    };
  }

  weight() {
    return this.byPath(this.measure).total;
  }

  sides() {
    return [{ title: "", total: this.weight() }];
  }

  /**
   * @param {number} node
   * @returns {Kind}
   */
  kind(node) {
    const { names, libraries, hasSource } = this.profile;
    const fun = this.calls.fun[node];
    if (this.calls.tree.parent[node] < 0) return "other";
    if (libraries[fun]) return "native";
    return SPECIAL_KINDS.get(names[fun]) ?? (hasSource[fun] ? "source" : "r");
  }

  /** @param {number} node */
  waitShare(node) {
    const { measure, calls } = this;
    if (!this.profile.measures.includes("wait")) return 0;
    if (measure !== "time" && measure !== "wait") return 0;
    const { total, self } = this.byPath("wait");
    // Bottom up, the functions that waited are the ones under the root.
    const own = calls.isInverted ? total : self;
    const isShown = !calls.isInverted || calls.tree.depth[node] === 1;
    return isShown ? own[node] / this.weight()[node] : 0;
  }

  // Waiting and allocation are shown beside another measure, if there is any.
  extraMeasures() {
    return this.profile.measures.filter(
      (which) =>
        (which === "wait" || which === "alloc") &&
        which !== this.measure &&
        this.calls.tree.roots.some((root) => this.byPath(which).total[root]),
    );
  }

  /**
   * @param {number} node
   * @returns {Fact[]}
   */
  pathFacts(node) {
    const { total, self } = this.byPath(this.measure);
    const share = formatShare(
      total[node] / total[this.calls.tree.path(node)[0]],
    );
    /** @type {Fact[]} */
    const facts = [
      ["This path", `${this.format(total[node])}${this.perRun} (${share})`],
      ["Self", this.format(self[node])],
    ];
    for (const which of this.extraMeasures()) {
      const value = this.byPath(which).total[node];
      if (value) facts.push([MEASURE_NAMES[which], formatFor(which)(value)]);
    }
    return facts;
  }

  /**
   * @param {number} fun
   * @returns {Fact[]}
   */
  functionFacts(fun, node = -1) {
    const branch = node < 0 ? this.branch : this.calls.tree.rootIndex(node);
    const { total } = this.functionsOf(branch)(this.measure);
    return [[ALL_PATHS_LABEL, this.format(total[fun])]];
  }

  /**
   * @param {(measure: Measure) => Sums} sums
   * @param {(row: number) => number} whole What shares are of.
   * @returns {Column[]}
   */
  measureColumns(sums, whole) {
    const { total, self } = sums(this.measure);
    /** @param {Float64Array} values */
    const share = (values) => (/** @type {number} */ row) =>
      values[row] / whole(row);
    return [
      { ...numberColumn("Total", total, this.format), bar: share(total) },
      shareColumn(share(total)),
      { ...numberColumn("Self", self, this.format), bar: share(self) },
      ...this.extraMeasures().map((which) => ({
        ...numberColumn(
          MEASURE_NAMES[which],
          sums(which).total,
          formatFor(which),
        ),
        isOptional: true,
      })),
    ];
  }

  pathColumns() {
    const { tree } = this.calls;
    return this.measureColumns(
      this.byPath,
      (node) => this.weight()[tree.roots.length > 1 ? tree.path(node)[0] : 0],
    );
  }

  branchWeight() {
    return this.weight()[this.calls.tree.roots[this.branch]];
  }

  /**
   * Columns for functions or lines.
   * @param {(measure: Measure) => Sums} sums
   */
  branchColumns(sums) {
    return this.measureColumns(sums, () => this.branchWeight());
  }

  functionTable() {
    return {
      rows: positives(this.byFunction(this.measure).total),
      columns: this.branchColumns(this.byFunction),
      sortBy: "Self",
    };
  }
}

/**
 * @param {import("./call-tree.js").Calls} calls
 * @param {Float64Array} byStack
 */
function sumInto({ tree, nodeOf }, byStack) {
  return tree.addUp(sumByKey(byStack, nodeOf, tree.size));
}

/** @param {Measure} measure */
function formatFor(measure) {
  return measure === "alloc" ? formatBytes : formatTime;
}
