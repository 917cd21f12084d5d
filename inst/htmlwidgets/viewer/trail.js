// The bar over the graph: where it is zoomed to, the ways back, and the key.
import { button, choiceBar, div, element, setContent, span } from "./dom.js";
import { formatInstant, formatTime } from "./format.js";
import { boxColour } from "./palette.js";

/** @import { App } from "./app.js" */
/** @import { Kind } from "./palette.js" */
/** @import { Model } from "./types.js" */

const MOST_CRUMBS = 5;

/**
 * @param {Model} model
 * @returns {[Kind, string, string][]} With each one's texture.
 */
function legendEntries({ profile }) {
  if (!profile) {
    return [
      ["slower", "", "\u25b2 slower"],
      ["faster", "", "\u25bc faster"],
      ["other", "", "no detectable change"],
    ];
  }
  /** @type {[boolean, Kind, string, string][]} */
  const entries = [
    [profile.hasSource.includes(1), "source", "", "with source"],
    [profile.hasNative, "native", "", "native"],
    [profile.measures.includes("wait"), "r", "stripes", "waiting"],
    [profile.names.includes("<GC>"), "gc", "dots", "GC"],
  ];
  return entries.filter(([isUsed]) => isUsed).map(([, ...entry]) => entry);
}

export class Trail {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.back = button("Back", () => app.goBack(), { title: "Backspace" });
    this.reset = button("Reset", () => app.reset(), { title: "Escape" });
    this.branches = choiceBar(
      "Process",
      [
        ["0", "Main process"],
        ["1", "Workers"],
      ],
      (branch) => app.zoomTo(app.scene.calls.tree.roots[Number(branch)]),
    );
    this.unit = span("muted", "in worker-seconds");
    this.range = span("range");
    this.crumbs = element("nav", { class: "crumbs", "aria-label": "Zoom" });
    this.legend = div("legend");
    this.entries = legendEntries(app.model);
    this.element = div(
      "bar trail",
      this.back,
      this.reset,
      this.branches.element,
      this.unit,
      this.range,
      this.crumbs,
      this.legend,
    );
  }

  /** @param {number[]} path */
  listCrumbs(path) {
    const { app } = this;
    const cut = path.length > MOST_CRUMBS ? path.length - MOST_CRUMBS + 1 : 0;
    return path.flatMap((node, i) => {
      if (i > 0 && i < cut - 1) return [];
      const name = i > 0 && i < cut ? "\u2026" : app.nodeName(node);
      const attributes = { class: "link", title: app.nodeName(node) };
      return [
        i > 0 && span("muted", "\u203a"),
        button(name, () => app.zoomTo(node), attributes),
      ];
    });
  }

  render() {
    const { state, scene, history } = this.app;
    const { tree } = scene.calls;
    const isTree = state.view !== "timeline";
    const path = tree.path(state.zoom);
    this.back.disabled = history.length === 0;
    this.reset.disabled =
      state.zoom === this.app.homeNode() &&
      !state.range &&
      state.fun < 0 &&
      !state.place;
    this.branches.element.hidden = tree.roots.length < 2;
    this.unit.hidden = !isTree || path[0] === 0;
    this.branches.show(path[0] === 0 ? "0" : "1");
    setContent(
      this.crumbs,
      isTree && path.length > 1 ? this.listCrumbs(path) : [],
    );
    this.range.hidden = !state.range;
    if (state.range) {
      const { from, to } = state.range;
      const [start, end] = [from, to].map((time) =>
        formatInstant(time, (to - from) / 100),
      );
      this.range.textContent = `${start} to ${end} (${formatTime(to - from)})`;
    }
    setContent(
      this.legend,
      this.entries.map(([kind, texture, text]) => {
        const swatch = span(`swatch ${texture}`);
        swatch.style.backgroundColor = boxColour(kind, state.isDark);
        return span("entry", swatch, text);
      }),
    );
  }
}
