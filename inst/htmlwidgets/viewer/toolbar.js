// The heading, and the switches for the graph, the measure and folding.
import { button, choiceBar, div, element, span } from "./dom.js";
import { MEASURE_NAMES } from "./profile-scene.js";
import { Search } from "./search.js";

/** @import { App } from "./app.js" */
/** @import { State } from "./types.js" */

/** @type {["simplify" | "collapse" | "native" | "inverted", string, string][]} */
const SWITCHES = [
  ["simplify", "Simplify", "Fold dispatch, tryCatch(), eval() and pipes"],
  ["collapse", "Collapse recursion", "Show a repeating block of calls once"],
  ["native", "Native frames", "Show C, C++ and Fortran functions"],
  ["inverted", "Bottom up", "Start from the functions that spent the time"],
];

export class Toolbar {
  /** @param {App} app */
  constructor(app) {
    const { title, summary, notes, profile } = app.model;
    this.app = app;
    /** @type {[State["view"], string][]} */
    this.views = [
      ["icicle", "Icicle"],
      ["sunburst", "Sunburst"],
    ];
    if (profile) this.views.splice(1, 0, ["timeline", "Timeline"]);
    this.viewBar = choiceBar("Graph", this.views, (view) =>
      app.update({ view }),
    );
    this.measureBar = choiceBar(
      "Measure",
      (profile?.measures ?? []).map((key) => [key, this.measureName(key)]),
      (measure) => app.update({ measure }),
    );
    this.switches = SWITCHES.filter(
      ([key]) => profile && (key !== "native" || profile.hasNative),
    ).map(([key, text, hint]) => {
      const input = element("input", { type: "checkbox" });
      input.addEventListener("change", () =>
        app.update({ [key]: input.checked }),
      );
      return {
        key,
        input,
        label: element("label", { title: hint }, input, text),
      };
    });
    this.search = new Search(app);
    const theme = button("", () => app.update({ isDark: !app.state.isDark }), {
      class: "theme",
      title: "Light or dark",
      "aria-label": "Light or dark",
    });
    const figures = summary.map((text) => span("figure", text));
    this.element = element(
      "header",
      {},
      div(
        "heading",
        element("h1", { title }, title),
        div("summary", ...figures),
        theme,
      ),
      ...notes.map((note) => div("note", note)),
      div(
        "bar",
        this.viewBar.element,
        (profile?.measures.length ?? 0) > 1 && this.measureBar.element,
        this.versionMenu(),
        ...this.switches.map(({ label }) => label),
        this.search.element,
      ),
    );
  }

  // A log has one clock, and does not say which.
  /** @param {State["measure"]} measure */
  measureName(measure) {
    const hasClocks = this.app.model.profile?.measures.includes("cpu");
    return measure === "time" && !hasClocks ? "Time" : MEASURE_NAMES[measure];
  }

  versionMenu() {
    const [first, ...others] = this.app.model.versions;
    if (others.length < 2) return null;
    const options = others.map((name) => element("option", {}, name));
    const menu = element("select", {}, ...options);
    menu.addEventListener("change", () =>
      this.app.update({ version: menu.selectedIndex + 1 }),
    );
    return element("label", {}, `${first} against`, menu);
  }

  render() {
    const { state } = this.app;
    this.viewBar.show(state.view);
    this.measureBar.show(state.measure);
    for (const { key, input } of this.switches) {
      input.disabled = key === "inverted" && state.view === "timeline";
      input.checked = state[key] && !input.disabled;
    }
    this.search.render();
  }
}
