// The scrolling canvas that shows a graph, and its mouse and keys.
import { describePath } from "./details.js";
import { div, element, onDrag, onKeys, setContent } from "./dom.js";
import { drawIcicle } from "./icicle.js";
import { Painter, ROW, startFrame } from "./painter.js";
import { drawSunburst } from "./sunburst.js";
import { Timeline } from "./timeline.js";

/** @import { App } from "./app.js" */
/** @import { Drawing } from "./types.js" */

// Turns of the wheel closer together than this are one step for Back.
const GESTURE_MS = 500;

export class Graph {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.timeline = app.model.profile && new Timeline(app.model.profile);
    this.canvas = element("canvas");
    this.content = div("content", this.canvas);
    this.scroller = element(
      "div",
      { class: "scroller", tabindex: "0", role: "application" },
      this.content,
    );
    this.scroller.ariaLabel = "Call graph. Arrows select, and Enter zooms.";
    this.tooltip = element("div", { class: "tooltip", hidden: "" });
    this.element = div("graph", this.scroller, this.tooltip);
    /** @type {Drawing} */
    this.drawing = { height: 0, boxAt: () => undefined };
    this.shown = { view: "", zoom: 0, node: -1 };
    this.lastGesture = -Infinity;
    this.wasDragged = false;
    this.listen();
  }

  listen() {
    const { app, canvas, scroller } = this;
    scroller.addEventListener("scroll", () => app.redraw(true));
    canvas.addEventListener("mousemove", (event) => this.hover(event));
    canvas.addEventListener("mouseleave", () => (this.tooltip.hidden = true));
    canvas.addEventListener("click", (event) => this.click(event));
    canvas.addEventListener("dblclick", (event) => this.zoomAt(event));
    canvas.addEventListener("wheel", (event) => this.wheel(event), {
      passive: false,
    });
    onDrag(canvas, (from) => this.startPan(from));
    onKeys(scroller, () =>
      this.isTimeline() ? this.timelineKeys() : this.treeKeys(),
    );
  }

  isTimeline() {
    return this.app.state.view === "timeline";
  }

  /** @param {MouseEvent} event */
  boxAt({ offsetX, offsetY }) {
    return this.drawing.boxAt(offsetX, offsetY + this.scroller.scrollTop);
  }

  /** @param {MouseEvent} event */
  laneAt({ offsetY }) {
    return this.drawing.laneAt?.(offsetY + this.scroller.scrollTop);
  }

  /** @param {MouseEvent} event */
  hover(event) {
    const { tooltip, element } = this;
    const box = event.buttons ? undefined : this.boxAt(event);
    const isActive = box || this.laneAt(event) !== undefined;
    this.canvas.style.cursor = isActive ? "pointer" : "";
    tooltip.hidden = !box;
    if (!box) return;
    setContent(tooltip, describePath(this.app, box));
    const x = event.offsetX + this.scroller.offsetLeft;
    const isLeft = x + 14 + tooltip.offsetWidth > element.clientWidth;
    const left = isLeft ? x - 14 - tooltip.offsetWidth : x + 14;
    tooltip.style.left = `${Math.max(0, left)}px`;
    tooltip.style.top = `${event.offsetY + 16}px`;
  }

  /** @param {MouseEvent} event */
  click(event) {
    if (this.wasDragged) return;
    const lane = this.laneAt(event);
    if (lane === undefined) {
      this.app.select(this.boxAt(event)?.node ?? -1);
    } else {
      this.timeline?.toggle(lane);
      this.app.redraw(true);
    }
  }

  /** @param {MouseEvent} event */
  zoomAt(event) {
    const { app } = this;
    const box = this.boxAt(event);
    if (box?.stretch) {
      app.mark();
      app.setRange(box.stretch);
    } else if (box) {
      const isTop = box.node === app.state.zoom;
      app.zoomTo(isTop ? app.scene.calls.tree.parent[box.node] : box.node);
    }
  }

  /**
   * Scales the timeline's range about a point, and slides it. `at` and `slide`
   * are shares of its width.
   * @param {{scale?: number, at?: number, slide?: number}} change
   */
  moveRange({ scale = 1, at = 0.5, slide = 0 }) {
    const range = this.app.state.range ?? this.timeline?.profile.extent;
    if (!range || (scale >= 1 && !this.app.state.range)) return;
    if (performance.now() - this.lastGesture > GESTURE_MS) this.app.mark();
    this.lastGesture = performance.now();
    const size = range.to - range.from;
    const from = range.from + size * (slide + at * (1 - scale));
    this.app.setRange({ from, to: from + size * scale }, true);
  }

  // The wheel alone scrolls, as it does on the rest of a page.
  /** @param {WheelEvent} event */
  wheel(event) {
    const { deltaX, deltaY } = event;
    const width = this.scroller.clientWidth;
    const isZoom = event.ctrlKey || event.metaKey;
    if (!this.isTimeline()) return;
    if (!isZoom && Math.abs(deltaX) <= Math.abs(deltaY)) return;
    event.preventDefault();
    const scale = Math.exp(Math.max(-40, Math.min(40, deltaY)) / 100);
    this.moveRange(
      isZoom ? { scale, at: event.offsetX / width } : { slide: deltaX / width },
    );
  }

  /** @param {{x: number, y: number}} last */
  startPan(last) {
    this.wasDragged = false;
    if (!this.isTimeline()) return undefined;
    return (/** @type {{x: number, y: number}} */ point) => {
      this.wasDragged = true;
      this.moveRange({ slide: (last.x - point.x) / this.scroller.clientWidth });
      this.scroller.scrollTop += last.y - point.y;
      last = point;
    };
  }

  /** @returns {Record<string, () => void>} */
  timelineKeys() {
    return {
      ArrowLeft: () => this.moveRange({ slide: -0.2 }),
      ArrowRight: () => this.moveRange({ slide: 0.2 }),
    };
  }

  zoomKeys() {
    return {
      "+": () => this.moveRange({ scale: 0.5 }),
      "=": () => this.moveRange({ scale: 0.5 }),
      "-": () => this.moveRange({ scale: 2 }),
    };
  }

  /** @returns {Record<string, () => void>} */
  treeKeys() {
    const { app } = this;
    const { node, zoom } = app.state;
    const parent = app.scene.calls.tree.parent[node];
    const siblings = parent >= 0 ? app.scene.children(parent) : [];
    /** @param {number | undefined} target */
    const go = (target) => () => {
      if (node < 0) app.select(zoom);
      else if (target !== undefined && target >= 0) app.select(target);
    };
    return {
      ArrowUp: go(parent),
      ArrowDown: go(node < 0 ? zoom : app.scene.children(node)[0]),
      ArrowLeft: go(siblings[siblings.indexOf(node) - 1]),
      ArrowRight: go(siblings[siblings.indexOf(node) + 1]),
      Enter: () => app.zoomTo(node),
    };
  }

  // Scrolls to the top of a new graph, or to a newly selected box.
  follow() {
    const { scroller, shown } = this;
    const { view, zoom, node } = this.app.state;
    const { depth } = this.app.scene.calls.tree;
    const isNew = view !== shown.view;
    if (isNew || (zoom !== shown.zoom && !this.isTimeline())) {
      scroller.scrollTop = 0;
      this.tooltip.hidden = true;
    }
    if (view === "icicle" && node >= 0 && node !== shown.node) {
      const y = (depth[node] - depth[zoom]) * ROW;
      const least = y + ROW - scroller.clientHeight;
      if (y < scroller.scrollTop - ROW || least > scroller.scrollTop + ROW) {
        const height = Math.max(this.drawing.height, y + 3 * ROW);
        this.content.style.height = `${height}px`;
        scroller.scrollTop = y - scroller.clientHeight / 2;
      }
    }
    this.shown = { view, zoom, node };
  }

  render() {
    this.follow();
    const { app, scroller } = this;
    const { clientWidth, clientHeight, scrollTop } = scroller;
    const frame = startFrame(this.canvas, clientWidth, clientHeight, scrollTop);
    const painter = new Painter(app, frame);
    const draw = app.state.view === "icicle" ? drawIcicle : drawSunburst;
    const timeline = this.isTimeline() && this.timeline;
    this.drawing = timeline ? timeline.draw(painter) : draw(painter);
    this.content.style.height = `${Math.max(clientHeight, this.drawing.height)}px`;
    const isEmpty = app.model.profile?.lanes.length === 0;
    if (isEmpty || (!timeline && !app.scene.weight()[app.state.zoom])) {
      const text = isEmpty
        ? "This profile has no samples."
        : "Nothing was recorded here for this measure and range.";
      painter.note(text, clientWidth / 2, clientHeight / 2, {
        align: "center",
      });
    }
  }
}
