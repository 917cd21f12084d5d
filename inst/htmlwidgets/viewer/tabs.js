// The tables under the graph, and the bar that chooses among them.
import { CallsTab } from "./calls-tab.js";
import { choiceBar, div } from "./dom.js";
import { FunctionsTab } from "./functions-tab.js";
import { SourceTab } from "./source-tab.js";
import { TreeTab } from "./tree-tab.js";

/** @import { App } from "./app.js" */
/** @import { State } from "./types.js" */

/** @typedef {{element: HTMLElement, tools?: HTMLElement, render(): void}} Tab */

export class Tabs {
  /** @param {App} app */
  constructor(app) {
    const { profile } = app.model;
    this.app = app;
    /** @type {[State["tab"], string, Tab][]} */
    this.tabs = [
      ["tree", "Tree", new TreeTab(app)],
      ["functions", "Functions", new FunctionsTab(app)],
    ];
    if (profile) {
      this.tabs.push(
        ["calls", "Calls", new CallsTab(app)],
        ["source", "Source", new SourceTab(app, profile)],
      );
    }
    this.bar = choiceBar(
      "Table",
      this.tabs.map(([key, title]) => [key, title]),
      (tab) => app.update({ tab }),
    );
    const tabs = this.tabs.map(([, , tab]) => tab);
    this.element = div(
      "tabs",
      div("bar", this.bar.element, ...tabs.map(({ tools }) => tools)),
      ...tabs.map(({ element }) => element),
    );
  }

  render() {
    const chosen = this.app.state.tab;
    this.bar.show(chosen);
    for (const [key, , { element, tools }] of this.tabs) {
      element.hidden = key !== chosen;
      if (tools) tools.hidden = key !== chosen;
    }
    this.tabs.find(([key]) => key === chosen)?.[2].render();
  }
}
