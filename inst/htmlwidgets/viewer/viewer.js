// Puts a viewer together inside an element, shielded from the page's styles.
import { App } from "./app.js";
import { unpackColumns } from "./columns.js";
import { comparisonModel } from "./comparison.js";
import { Details } from "./details.js";
import { div, element, onDrag, onKeys, setContent } from "./dom.js";
import { Graph } from "./graph.js";
import { Overview } from "./overview.js";
import { profileModel } from "./profile-scene.js";
import { Tabs } from "./tabs.js";
import { Toolbar } from "./toolbar.js";
import { Trail } from "./trail.js";

/** @import { Model } from "./types.js" */

/** @typedef {{show(data: string, theme?: string): Promise<void>}} Viewer */

// How long a drag or a zoom must rest before the tables follow it.
const SETTLE_MS = 120;

class Layout {
  /**
   * @param {Model} model
   * @param {boolean} isDark
   */
  constructor(model, isDark) {
    const app = new App(model, isDark, (isMoving) => this.schedule(isMoving));
    this.app = app;
    this.toolbar = new Toolbar(app);
    this.overview = model.profile && new Overview(app, model.profile);
    this.trail = new Trail(app);
    this.graph = new Graph(app);
    this.details = new Details(app);
    this.tabs = new Tabs(app);
    this.element = div(
      "viewer",
      this.toolbar.element,
      this.overview?.element,
      this.trail.element,
      this.graph.element,
      this.details.element,
      this.divider(),
      this.tabs.element,
    );
    this.element.tabIndex = -1;
    this.frame = 0;
    this.timer = 0;
    this.isAllStale = false;
    this.settledScene = app.scene;
    onKeys(this.element, ({ target }) => this.keys(target));
  }

  // Dragging it, or the arrow keys, share the height between graph and tables.
  divider() {
    const attributes = { class: "divider", role: "separator", tabindex: "0" };
    const divider = element("div", { ...attributes, "aria-label": "Resize" });
    /** @param {number} height */
    const resize = (height) => {
      const both =
        this.graph.element.offsetHeight + this.tabs.element.offsetHeight;
      const share = Math.max(0.1, Math.min(0.9, height / both));
      this.graph.element.style.flexGrow = String(100 * share);
      this.tabs.element.style.flexGrow = String(100 * (1 - share));
      this.schedule(false);
    };
    onDrag(divider, (from) => {
      const height = this.graph.element.offsetHeight;
      return (to) => resize(height + to.y - from.y);
    });
    onKeys(divider, () => ({
      ArrowUp: () => resize(this.graph.element.offsetHeight - 40),
      ArrowDown: () => resize(this.graph.element.offsetHeight + 40),
    }));
    return divider;
  }

  /**
   * @param {EventTarget | null} target
   * @returns {Record<string, () => void>}
   */
  keys(target) {
    const { app, toolbar } = this;
    const focusGraph = () => this.graph.scroller.focus();
    if (target === toolbar.search.input) return { Escape: focusGraph };
    if (target instanceof HTMLSelectElement) return {};
    const views = toolbar.views.map(([view], i) => [
      String(i + 1),
      () => {
        app.update({ view });
        focusGraph();
      },
    ]);
    return {
      ...Object.fromEntries(views),
      ...(this.graph.isTimeline() && this.graph.zoomKeys()),
      "/": () => toolbar.search.input.select(),
      Escape: () => app.escape(),
      Backspace: () => app.goBack(),
    };
  }

  /** @param {boolean} isGraphOnly */
  schedule(isGraphOnly) {
    this.isAllStale ||= !isGraphOnly;
    this.element.ariaBusy = "true";
    this.frame ||= requestAnimationFrame(() => this.render());
  }

  render() {
    this.frame = 0;
    // A hidden element has no size; it is drawn when it gets one.
    if (!this.element.clientWidth) return;
    const hadFocus = this.element.matches(":focus-within");
    this.element.dataset.theme = this.app.state.isDark ? "dark" : "light";
    this.trail.render();
    if (this.isAllStale) {
      for (const part of [this.toolbar, this.details, this.tabs]) part.render();
      this.settledScene = this.app.scene;
      this.isAllStale = false;
    }
    this.overview?.render();
    this.graph.render();
    // Keys must go on working when the focused button is replaced or disabled.
    if (hadFocus && !this.element.querySelector(":focus:not(:disabled)")) {
      this.graph.scroller.focus({ preventScroll: true });
    }
    clearTimeout(this.timer);
    if (this.settledScene === this.app.scene) this.element.ariaBusy = "false";
    else this.timer = window.setTimeout(() => this.schedule(false), SETTLE_MS);
  }
}

/**
 * @param {HTMLElement} host
 * @param {string} styles
 * @param {{isPage: boolean}} options Whether the viewer is the whole page.
 * @returns {Viewer}
 */
export function createViewer(host, styles, { isPage }) {
  const shadow = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const content = div("frame");
  // Shiny writes an error's message into the host, and the slot shows it.
  shadow.replaceChildren(
    element("style", {}, styles),
    element("slot"),
    content,
  );
  /** @type {Layout | undefined} */
  let layout;
  let latest = "";
  new ResizeObserver(() => layout?.schedule(false)).observe(host);
  return {
    async show(data, theme = "auto") {
      latest = data;
      try {
        const columns = await unpackColumns(data);
        if (latest !== data) return;
        const model = (
          columns.has("versions") ? comparisonModel : profileModel
        )(columns);
        const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
        layout = new Layout(
          model,
          theme === "auto" ? prefersDark : theme === "dark",
        );
        setContent(content, [layout.element]);
        layout.isAllStale = true;
        layout.render();
        if (isPage) {
          document.title = `${model.title} \u2013 proftree`;
          layout.graph.scroller.focus();
        }
      } catch (error) {
        setContent(content, [
          div("failure", `The profile cannot be shown. ${error}`),
        ]);
        throw error;
      }
    },
  };
}
