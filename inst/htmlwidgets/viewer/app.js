// The state of one viewer, and the actions that change it.
import { matchingNode } from "./call-tree.js";
import { pathsOfPlace } from "./links.js";
import { rememberLast } from "./memo.js";
import { ProfileScene } from "./profile-scene.js";
import { nameTag } from "./table-columns.js";

/** @import { Range } from "./profile.js" */
/** @import { Model, State } from "./types.js" */

// Shorter ranges would show nothing but rounding.
const SHORTEST_RANGE = 1000;

export class App {
  /**
   * @param {Model} model
   * @param {boolean} isDark
   * @param {(isGraphOnly: boolean) => void} redraw
   */
  constructor(model, isDark, redraw) {
    this.model = model;
    this.redraw = redraw;
    /** @type {State} */
    this.state = {
      view: "icicle",
      tab: "tree",
      measure: "time",
      simplify: true,
      collapse: true,
      native: true,
      inverted: false,
      range: null,
      version: 1,
      zoom: 0,
      branch: 0,
      node: -1,
      fun: -1,
      place: 0,
      query: "",
      isDark,
      ...model.settings,
    };
    this.scene = model.scene(this.state);
    // Some profiles have nothing but workers' time.
    this.home = this.scene.calls.tree.roots.findIndex(
      (root) => this.scene.weight()[root] > 0,
    );
    this.state.zoom = this.homeNode();
    this.followZoom();
    /** @type {{zoom: number, range: Range | null}[]} */
    this.history = [];
    this.pointedPlace = 0;
    this.pathsOfPlace = rememberLast(pathsOfPlace);
    this.matches = rememberLast((/** @type {string} */ query) => {
      const wanted = query.toLowerCase();
      return model.names.map((name) => name.toLowerCase().includes(wanted));
    });
  }

  /**
   * @param {Partial<State>} changes
   * @param {boolean} isMoving Whether more follow at once, so tables can wait.
   */
  update(changes, isMoving = false) {
    const { state } = this;
    const before = this.scene.calls;
    this.scene = this.model.scene(Object.assign(state, changes));
    const after = this.scene.calls;
    if (after !== before) {
      for (const step of [state, ...this.history]) {
        step.zoom = Math.max(0, matchingNode(step.zoom, before, after));
      }
      state.node = matchingNode(state.node, before, after);
      if (state.node >= 0) state.fun = after.fun[state.node];
    }
    this.followZoom();
    this.redraw(isMoving);
  }

  // Workers' time is never added to the main process's, so the tables of
  // functions, calls and lines show the branch that the graph is in.
  followZoom() {
    const { state } = this;
    state.branch = this.scene.calls.tree.rootIndex(state.zoom);
    this.scene = this.model.scene(state);
  }

  homeNode() {
    return this.scene.calls.tree.roots[this.home] ?? 0;
  }

  // Notes the zoom and the range, for goBack().
  mark() {
    this.history.push({ zoom: this.state.zoom, range: this.state.range });
  }

  goBack() {
    this.update(this.history.pop() ?? {});
  }

  reset() {
    this.history = [];
    this.update({
      zoom: this.homeNode(),
      range: null,
      node: -1,
      fun: -1,
      place: 0,
    });
  }

  // Drops the selection, or with none the zoom.
  escape() {
    if (this.state.fun >= 0 || this.state.place) this.select(-1);
    else this.reset();
  }

  /** @param {number} zoom */
  zoomTo(zoom) {
    if (zoom < 0 || zoom === this.state.zoom) return;
    this.mark();
    this.update({ zoom });
  }

  /**
   * Selects a time range, moved to lie within the profile.
   * @param {Range} range
   * @param {boolean} isMoving
   */
  setRange({ from, to }, isMoving = false) {
    const extent = this.model.profile?.extent ?? { from, to };
    const size = Math.max(SHORTEST_RANGE, to - from);
    from = Math.max(extent.from, Math.min(from, extent.to - size));
    const isWhole = size >= extent.to - extent.from;
    this.update(
      { range: isWhole ? null : { from, to: from + size } },
      isMoving,
    );
  }

  /**
   * Selects a node, or nothing for -1, and zooms out as far as it takes.
   * @param {number} node
   */
  select(node) {
    const { tree, fun } = this.scene.calls;
    const path = tree.path(node);
    if (node >= 0 && !path.includes(this.state.zoom)) {
      const zoomed = tree.path(this.state.zoom);
      this.zoomTo(path.findLast((at, i) => at === zoomed[i]) ?? path[0]);
    }
    this.update({ node, fun: fun[node] ?? -1, place: 0 });
  }

  /** @param {number} fun */
  selectFunction(fun) {
    this.update({ node: -1, fun, place: 0 });
  }

  /** @param {number} place The line under the pointer, or 0. */
  pointAt(place) {
    if (place === this.pointedPlace) return;
    this.pointedPlace = place;
    this.redraw(true);
  }

  // The scene, if it is a profile's and not a comparison's.
  profileScene() {
    return this.scene instanceof ProfileScene ? this.scene : null;
  }

  /**
   * Which nodes stand out: those of a line, or by name those of a function or
   * of the search.
   * @returns {{has(node: number): boolean, isByName: boolean} | null}
   */
  emphasis() {
    const { node, fun, query } = this.state;
    const place = this.pointedPlace || this.state.place;
    const scene = this.profileScene();
    const funs = this.scene.calls.fun;
    if (place && scene) {
      const flags = this.pathsOfPlace(scene, place);
      return { has: (at) => flags[at] > 0, isByName: false };
    }
    if (node < 0 && fun >= 0) {
      return { has: (at) => funs[at] === fun, isByName: true };
    }
    if (!query) return null;
    const matches = this.matches(query);
    return { has: (at) => funs[at] > 0 && matches[funs[at]], isByName: true };
  }

  /** @param {number} node */
  nodeName(node) {
    const fun = this.scene.calls.fun[node];
    return fun ? this.model.names[fun] : this.model.title;
  }

  /** @param {number} node */
  nodeTag(node) {
    const { fun, recursion } = this.scene.calls;
    const library = this.model.libraries[fun[node]];
    return nameTag(this.nodeName(node), library, recursion[node]);
  }
}
