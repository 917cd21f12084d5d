// The strip that shows the whole run, on which a time range is selected. Its
// height is the depth of the calls, or the rate of allocation.
import { div, element, onDrag } from "./dom.js";
import { rememberLast } from "./memo.js";
import { Painter, ROW, startFrame } from "./painter.js";
import { boxColour } from "./palette.js";

/** @import { App } from "./app.js" */
/** @import { Calls } from "./call-tree.js" */
/** @import { Profile } from "./profile.js" */

const STRIP_HEIGHT = 44;
const HANDLE_REACH = 6;
// Allocations are instants, so they are gathered into bars.
const BAR_WIDTH = 8;

/**
 * Heights for each column of pixels: of all, and of its waiting and GC parts.
 * @param {Profile} profile
 * @param {Calls} calls
 * @param {boolean} isAlloc
 * @param {number} width
 */
function binSamples(profile, { tree, nodeOf, fun }, isAlloc, width) {
  const { extent, end, duration, sampleStack } = profile;
  const [all, waiting, gc] = [0, 1, 2].map(() => new Float64Array(width + 1));
  const alloc = isAlloc && profile.values("alloc");
  const wait = profile.measures.includes("wait") && profile.values("wait");
  const gcFun = profile.names.indexOf("<GC>");
  const scale = width / (extent.to - extent.from);
  const mainLanes = profile.lanes.filter((lane) => !lane.isWorker);
  for (const lane of mainLanes.length ? mainLanes : profile.lanes) {
    for (let i = lane.first; i < lane.end; i++) {
      const right = (end[i] - extent.from) * scale;
      const left = right - duration[i] * scale;
      if (alloc) {
        const bar =
          Math.floor(Math.min(width - 1, right) / BAR_WIDTH) * BAR_WIDTH;
        all[bar] += alloc[i];
      }
      if (alloc || duration[i] <= 0) continue;
      const node = nodeOf[sampleStack[i]];
      for (let x = Math.floor(left); x < right; x++) {
        const cover = Math.min(right, x + 1) - Math.max(left, x);
        const area = cover * (tree.depth[node] + 1);
        all[x] += area;
        if (fun[node] === gcFun) gc[x] += area;
        else if (wait) waiting[x] += (area * wait[i]) / duration[i];
      }
    }
  }
  return { all, waiting, gc, highest: Math.max(...all) };
}

export class Overview {
  /**
   * @param {App} app
   * @param {Profile} profile
   */
  constructor(app, profile) {
    this.app = app;
    this.profile = profile;
    this.bins = rememberLast(binSamples);
    this.canvas = element("canvas", { role: "img", "aria-label": "Overview" });
    this.window = div("window");
    this.element = div("overview", this.canvas, this.window);
    this.element.title = "Drag to select a time range";
    this.paint = rememberLast((/** @type {unknown[]} */ ..._) => this.draw());
    onDrag(this.element, ({ x }) => this.startDrag(x));
    this.element.addEventListener("dblclick", () => {
      app.mark();
      app.update({ range: null });
    });
  }

  /**
   * A drag from an edge of the range moves that edge, and one from inside it
   * moves all of it. Any other starts a new range.
   * @param {number} x
   */
  startDrag(x) {
    const { app } = this;
    const { from, to } = this.profile.extent;
    const { range } = app.state;
    const perPixel = (to - from) / this.element.clientWidth;
    const pressed = from + x * perPixel;
    /** @param {number} time */
    const isNear = (time) => Math.abs(time - pressed) < HANDLE_REACH * perPixel;
    let anchor = pressed;
    if (range && isNear(range.from)) anchor = range.to;
    else if (range && isNear(range.to)) anchor = range.from;
    const isSlide =
      range && anchor === pressed && pressed > range.from && pressed < range.to;
    let isMarked = false;
    return (/** @type {{x: number}} */ point) => {
      if (!isMarked) app.mark();
      isMarked = true;
      const time = Math.max(from, Math.min(to, from + point.x * perPixel));
      const shift = time - pressed;
      const chosen = isSlide
        ? { from: range.from + shift, to: range.to + shift }
        : { from: Math.min(anchor, time), to: Math.max(anchor, time) };
      app.setRange(chosen, true);
    };
  }

  render() {
    const { range, measure, isDark } = this.app.state;
    const { from, to } = this.profile.extent;
    this.paint(this.element.clientWidth, this.topDown(), measure, isDark);
    this.window.hidden = !range;
    if (range) {
      this.window.style.left = `${(100 * (range.from - from)) / (to - from)}%`;
      this.window.style.right = `${(100 * (to - range.to)) / (to - from)}%`;
    }
  }

  topDown() {
    const scene = this.app.profileScene();
    return this.profile.folded(scene?.folding ?? "");
  }

  draw() {
    const { measure, isDark } = this.app.state;
    const width = this.element.clientWidth;
    const frame = startFrame(this.canvas, width, STRIP_HEIGHT);
    const painter = new Painter(this.app, frame);
    const isAlloc = measure === "alloc";
    const bins = this.bins(this.profile, this.topDown(), isAlloc, width);
    const bar = isAlloc ? BAR_WIDTH - 1 : 1;
    const scale = (STRIP_HEIGHT - ROW + 2) / bins.highest;
    /** @type {(style: string | CanvasPattern, heights: Float64Array) => void} */
    const fill = (style, heights) => {
      frame.context.fillStyle = style;
      heights.forEach((height, x) => {
        if (height)
          frame.context.fillRect(x, STRIP_HEIGHT, bar, -height * scale);
      });
    };
    const idle = bins.gc.map((height, x) => height + bins.waiting[x]);
    fill(boxColour("r", isDark), bins.all);
    fill(boxColour("other", isDark), idle);
    fill(painter.textures.stripes, idle);
    fill(boxColour("gc", isDark), bins.gc);
    fill(painter.textures.dots, bins.gc);
    painter.axis(this.profile.extent, 0);
  }
}
