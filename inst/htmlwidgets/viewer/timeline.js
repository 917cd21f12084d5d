// The timeline: calls in the order they ran, with a lane for each process. A
// box is an unbroken stretch of samples under one call path.
import { rememberEach } from "./memo.js";
import { ROW, boxFinder } from "./painter.js";
import { Ancestors } from "./tree.js";

/** @import { Calls } from "./call-tree.js" */
/** @import { Painter } from "./painter.js" */
/** @import { Lane, Profile, Range } from "./profile.js" */
/** @import { Box, Drawing } from "./types.js" */

// Samples this many nanoseconds apart still touch.
const ROUNDING = 1000;
const FEWEST_LANE_ROWS = 3;

/**
 * A lane's samples, with neighbours that are alike joined into one.
 * @typedef {object} Track
 * @property {number} size
 * @property {Int32Array} node
 * @property {Float64Array} start
 * @property {Float64Array} end
 * @property {Uint8Array} isWaiting
 * @property {Int32Array} shared The depth it shares with the one before, or -1.
 * @property {number} deepest
 */

/**
 * @param {Profile} profile
 * @param {Calls} calls
 * @param {Ancestors} ancestors
 * @param {Lane} lane
 * @returns {Track}
 */
function buildTrack(profile, { tree, nodeOf }, ancestors, lane) {
  const wait = profile.measures.includes("wait") && profile.values("wait");
  const most = lane.end - lane.first + 1;
  const node = new Int32Array(most);
  const start = new Float64Array(most);
  const end = new Float64Array(most);
  const isWaiting = new Uint8Array(most);
  const shared = new Int32Array(most);
  let last = -1;
  let deepest = 0;
  for (let i = lane.first; i < lane.end; i++) {
    const duration = profile.duration[i];
    if (duration <= 0) continue;
    const at = nodeOf[profile.sampleStack[i]];
    const from = profile.end[i] - duration;
    const waits = wait && wait[i] > duration / 2 ? 1 : 0;
    const touches = last >= 0 && from - end[last] < ROUNDING;
    if (!touches || at !== node[last] || waits !== isWaiting[last]) {
      shared[last + 1] = touches ? ancestors.sharedDepth(at, node[last]) : -1;
      node[++last] = at;
      start[last] = from;
      isWaiting[last] = waits;
      deepest = Math.max(deepest, tree.depth[at]);
    }
    end[last] = profile.end[i];
  }
  shared[last + 1] = -1;
  return { size: last + 1, node, start, end, isWaiting, shared, deepest };
}

/**
 * The first sample that ends after a time.
 * @param {Track} track
 * @param {number} time
 */
function sampleAt({ size, end }, time) {
  let low = 0;
  for (let high = size; low < high;) {
    const middle = (low + high) >> 1;
    if (end[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The stretches within `range` that last at least `shortest`, each for the
 * depths from `top` to `bottom` above `leaf`. Depths that began together share
 * one entry, so a short stretch costs one step however deep it is.
 * @param {Track} track
 * @param {Int32Array} depth By node.
 * @param {Range} range
 * @param {number} shortest
 */
function findStretches(track, depth, range, shortest) {
  const { size, node, start, end, shared } = track;
  const openDepth = new Int32Array(track.deepest + 2);
  const openTime = new Float64Array(track.deepest + 2);
  const found = [];
  let open = -1;
  let kept = -1;
  for (
    let i = sampleAt(track, range.from);
    i < size && start[i] < range.to;
    i++
  ) {
    let bottom = depth[node[i]];
    if (bottom > kept) {
      openDepth[++open] = kept + 1;
      openTime[open] = Math.max(start[i], range.from);
    }
    kept = start[i + 1] < range.to ? shared[i + 1] : -1;
    while (bottom > kept) {
      const top = Math.max(openDepth[open], kept + 1);
      const from = openTime[open];
      const to = Math.min(end[i], range.to);
      if (to - from >= shortest) {
        found.push({ leaf: node[i], top, bottom, stretch: { from, to } });
      }
      if (top === openDepth[open]) open--;
      bottom = top - 1;
    }
  }
  return found;
}

/**
 * For each column of pixels, the depth of the sample in its middle (-1 for
 * none), and whether that was waiting.
 * @param {Track} track
 * @param {Int32Array} depth By node.
 * @param {Range} range
 * @param {number} width
 */
function probeColumns(track, depth, { from, to }, width) {
  return Array.from({ length: Math.ceil(width) }, (_, x) => {
    const time = from + ((x + 0.5) * (to - from)) / width;
    const at = sampleAt(track, time);
    const isInside = at < track.size && track.start[at] <= time;
    return {
      level: isInside ? depth[track.node[at]] : -1,
      isWaiting: isInside && track.isWaiting[at] === 1,
    };
  });
}

export class Timeline {
  /** @param {Profile} profile */
  constructor(profile) {
    this.profile = profile;
    /** @type {Set<number>} */
    this.openLanes = new Set();
    this.tracksOf = rememberEach((/** @type {Calls} */ calls) => {
      const ancestors = new Ancestors(calls.tree);
      const tracks = profile.lanes.map((lane) =>
        buildTrack(profile, calls, ancestors, lane),
      );
      return { ancestors, tracks };
    });
  }

  /** @param {number} lane */
  toggle(lane) {
    if (!this.openLanes.delete(lane)) this.openLanes.add(lane);
  }

  /**
   * @param {Painter} painter
   * @returns {Drawing}
   */
  draw(painter) {
    const { app, frame, context } = painter;
    const { lanes, extent } = this.profile;
    const { tracks } = this.tracksOf(app.scene.calls);
    const hasHeadings = lanes.length > 1 || lanes[0]?.isWorker;
    const share = Math.floor((frame.height / ROW - 1) / lanes.length) - 1;
    const limit = hasHeadings ? Math.max(FEWEST_LANE_ROWS, share) : Infinity;
    /** @type {Box[]} */
    const boxes = [];
    /** @type {number[]} */
    const headings = [];
    let y = ROW;
    lanes.forEach((lane, i) => {
      // A worker's root would only repeat its heading.
      const first = lane.isWorker ? 1 : 0;
      const all = tracks[i].deepest + 1 - first;
      const rows = this.openLanes.has(i) ? all : Math.min(all, limit);
      if (hasHeadings) {
        const mark = all <= limit ? "" : rows < all ? "\u25b8 " : "\u25be ";
        const more = rows < all ? `, ${all - rows} more levels` : "";
        painter.note(mark + lane.name + more, 0, y + ROW / 2, { isBold: true });
        headings.push(y);
        y += ROW;
      }
      if (painter.isVisible(y, rows * ROW)) {
        this.drawLane(painter, tracks[i], { y, first, rows }, boxes);
      }
      y += rows * ROW;
    });
    context.clearRect(0, frame.top - 1, frame.width, ROW + 1);
    painter.axis(app.state.range ?? extent, frame.top);
    const findBox = boxFinder(boxes);
    return {
      height: y + ROW / 2,
      boxAt: (x, y) => (y < frame.top + ROW ? undefined : findBox(x, y)),
      laneAt(y) {
        const lane = headings.findIndex((top) => y >= top && y < top + ROW);
        return lane < 0 ? undefined : lane;
      },
    };
  }

  /**
   * @param {Painter} painter
   * @param {Track} track
   * @param {{y: number, first: number, rows: number}} place
   * @param {Box[]} boxes Gains those that are drawn.
   */
  drawLane(painter, track, { y, first, rows }, boxes) {
    const { app, frame, context } = painter;
    const { depth, parent } = app.scene.calls.tree;
    const { ancestors } = this.tracksOf(app.scene.calls);
    const range = app.state.range ?? this.profile.extent;
    const scale = frame.width / (range.to - range.from);
    const highest = first + Math.max(0, Math.floor((frame.top - y) / ROW));
    const reach = Math.ceil((frame.top + frame.height - y) / ROW);
    const lowest = first + Math.min(rows, reach) - 1;
    const columns = probeColumns(track, depth, range, frame.width);
    context.globalAlpha = painter.emphasis ? 0.4 : 1;
    columns.forEach(({ level }, x) => {
      const count = Math.min(level, lowest) + 1 - first;
      if (count > 0) painter.remainder(x, y, 1, count * ROW - 1);
    });
    context.globalAlpha = 1;
    const stretches = findStretches(track, depth, range, 1 / scale);
    for (const { leaf, top, bottom, stretch } of stretches) {
      const value = stretch.to - stretch.from;
      const [x, width] = [(stretch.from - range.from) * scale, value * scale];
      let node = ancestors.atDepth(leaf, Math.min(bottom, lowest));
      for (; depth[node] >= Math.max(top, highest); node = parent[node]) {
        const rowY = y + (depth[node] - first) * ROW;
        const box = { node, value, x, width, y: rowY, stretch };
        context.clearRect(x, rowY, width, ROW);
        painter.box(box, 0);
        boxes.push(box);
      }
    }
    context.fillStyle = painter.textures.stripes;
    columns.forEach(({ level, isWaiting }, x) => {
      const row = Math.min(level - first, rows - 1);
      if (isWaiting && row >= 0) context.fillRect(x, y + row * ROW, 1, ROW - 1);
    });
  }
}
