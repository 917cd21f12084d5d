// The figures of one path or function: in the tooltip, and under the graph.
import { button, div, element, setContent, span } from "./dom.js";
import { formatTime } from "./format.js";
import { placesOfPath } from "./links.js";
import { nameTag } from "./table-columns.js";

/** @import { App } from "./app.js" */
/** @import { Content } from "./dom.js" */
/** @import { Box } from "./types.js" */

/** @param {[label: string, value: Content][]} facts */
function listFacts(facts) {
  const items = facts.map(([label, value]) =>
    div("fact", element("dt", {}, label), element("dd", {}, value)),
  );
  return element("dl", {}, ...items);
}

/**
 * @param {App} app
 * @param {number} node
 */
function nodeFacts({ scene }, node) {
  const fun = scene.calls.fun[node];
  const [main, ...rest] = scene.pathFacts(node);
  return [main, ...(fun ? scene.functionFacts(fun, node) : []), ...rest];
}

/**
 * The tooltip's content.
 * @param {App} app
 * @param {Box} box
 * @returns {Content[]}
 */
export function describePath(app, { node, value, stretch }) {
  const facts = nodeFacts(app, node);
  if (stretch) {
    facts.unshift(["This stretch", formatTime(value)]);
  }
  const scene = app.profileScene();
  const site = scene ? placesOfPath(scene, node).site : 0;
  return [
    app.nodeTag(node),
    listFacts(facts),
    scene &&
      site > 0 &&
      div(
        "site",
        span("muted", scene.profile.placeName(site)),
        element("code", {}, scene.profile.placeText(site).trim()),
      ),
  ];
}

export class Details {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.element = element("div", { class: "details", role: "status" });
  }

  /**
   * @param {number} node
   * @returns {[string, Content][]}
   */
  sourceLinks(node) {
    const scene = this.app.profileScene();
    if (!scene) return [];
    const { site, body } = placesOfPath(scene, node);
    /** @type {(label: string, place: number) => [string, Content][]} */
    const link = (label, place) => {
      const open = () => this.app.update({ tab: "source", place });
      if (!place) return [];
      const name = scene.profile.placeName(place);
      return [[label, button(name, open, { class: "link" })]];
    };
    return [...link("Called at", site), ...link("Hottest line", body)];
  }

  /** @returns {Content[]} */
  content() {
    const { app } = this;
    const { node, fun, view } = app.state;
    if (node >= 0) {
      const facts = [...nodeFacts(app, node), ...this.sourceLinks(node)];
      return [app.nodeTag(node), listFacts(facts)];
    }
    if (fun >= 0) {
      const tag = nameTag(app.model.names[fun], app.model.libraries[fun]);
      return [tag, listFacts(app.scene.functionFacts(fun))];
    }
    const hint =
      view === "timeline"
        ? "Double-click or Ctrl and the wheel zoom, and dragging moves."
        : "Double-click to zoom.";
    return [span("muted", `Click a box to select it. ${hint}`)];
  }

  render() {
    setContent(this.element, this.content());
  }
}
