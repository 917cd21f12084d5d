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
        const { fun } = scene.calls;
        const weight = scene.weight();
        return positives(weight)
          .filter((node) => fun[node] > 0 && matches[fun[node]])
          .sort((a, b) => weight[b] - weight[a]);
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
    const found = query ? this.found(app.scene, query) : [];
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

  render() {
    const { query, node } = this.app.state;
    const found = query ? this.found(this.app.scene, query) : [];
    const at = found.indexOf(node);
    const count = formatCount(found.length, "path");
    this.result.textContent =
      query && (at < 0 ? count : `${at + 1} of ${count}`);
  }
}
