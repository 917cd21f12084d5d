// The search field. Enter visits the matching paths, hottest first.
import { div, element, onKeys } from "./dom.js";
import { formatCount } from "./format.js";
import { rememberLast } from "./memo.js";
import { positives } from "./tree.js";

/** @import { App } from "./app.js" */
/** @import { Scene } from "./types.js" */

// A match narrower than this share of the graph is zoomed in on.
const NARROWEST_MATCH = 0.02;

export class Search {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.input = element("input", {
      type: "search",
      placeholder: "Search  /",
      "aria-label": "Search functions",
      spellcheck: "false",
    });
    this.result = element("output", { class: "muted" });
    this.element = div("search", this.result, this.input);
    this.found = rememberLast(
      (/** @type {Scene} */ scene, /** @type {string} */ query) => {
        const matches = app.matches(query);
        const { tree, fun } = scene.calls;
        const weight = scene.weight();
        const key = fun.map((id) => Number(id > 0 && matches[id]));
        const nodes = positives(weight).filter((node) => key[node]);
        return {
          nodes: nodes.sort((a, b) => weight[b] - weight[a]),
          total: tree.totalByKey(weight, key, 2)[1],
        };
      },
    );
    this.input.addEventListener("input", () => this.setQuery(this.input.value));
    onKeys(this.input, ({ shiftKey }) => ({
      Enter: () => this.visit(shiftKey ? -1 : 1),
      ...(this.input.value && { Escape: () => this.setQuery("") }),
    }));
  }

  /** @param {string} query */
  setQuery(query) {
    if (this.input.value !== query) this.input.value = query;
    this.app.update({ query, node: -1, fun: -1, place: 0 });
  }

  /** @param {number} step */
  visit(step) {
    const { app } = this;
    const { query, node } = app.state;
    const found = query ? this.found(app.scene, query).nodes : [];
    const at = found.indexOf(node);
    const next = found.at(
      at < 0 ? Math.min(0, step) : (at + step) % found.length,
    );
    if (next === undefined) return;
    app.select(next);
    const weight = app.scene.weight();
    /** @param {number} top */
    const isSeenFrom = (top) => weight[next] >= NARROWEST_MATCH * weight[top];
    if (!isSeenFrom(app.state.zoom)) {
      app.zoomTo(app.scene.calls.tree.path(next).find(isSeenFrom) ?? next);
    }
  }

  describe() {
    const { scene, state, model } = this.app;
    const { nodes, total } = this.found(scene, state.query);
    const at = nodes.indexOf(state.node);
    const count = formatCount(nodes.length, "path");
    if (at >= 0) return `${at + 1} of ${count}`;
    // Versions, or a process and its workers, have no common total.
    const hasTotal =
      total && model.profile && scene.calls.tree.roots.length < 2;
    return hasTotal ? `${scene.format(total)} in ${count}` : count;
  }

  render() {
    this.result.textContent = this.app.state.query && this.describe();
  }
}
