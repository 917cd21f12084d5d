// The icicle: callers above callees, equal paths merged, hottest at the left.
import { ROW, boxFinder } from "./painter.js";

/** @import { Painter } from "./painter.js" */
/** @import { Box, Drawing, Scene } from "./types.js" */

const SIDE_GAP = 16;
// Below what is visible, rows are laid out only to learn how far it scrolls.
const SPARE_BOXES = 20000;

/**
 * Rows of the boxes that are at least a pixel wide. `rest` is the part of a box
 * that its narrower children take.
 * @param {Scene} scene
 * @param {Float64Array} total
 * @param {{node: number, x: number, scale: number, depth: number}} start
 *   `scale` is pixels for each unit, and `depth` the rows that are needed.
 */
export function layOutRows(scene, total, { node, x, scale, depth }) {
  /** @type {(node: number, x: number) => Box & {rest: number, restX: number}} */
  const place = (node, x) => {
    const value = total[node];
    return { node, value, x, y: 0, width: value * scale, rest: 0, restX: 0 };
  };
  const rows = [];
  let row = total[node] > 0 ? [place(node, x)] : [];
  for (let spare = SPARE_BOXES; row.length && spare > 0;) {
    if (rows.push(row) > depth) spare -= row.length;
    const below = [];
    for (const box of row) {
      box.restX = box.x;
      for (const child of scene.children(box.node)) {
        const width = total[child] * scale;
        if (width < 1) {
          box.rest += width;
        } else {
          below.push(place(child, box.restX));
          box.restX += width;
        }
      }
    }
    row = below;
  }
  return rows;
}

/**
 * Where each side goes, with its heading drawn. All are to one scale.
 * @param {Painter} painter
 */
export function divideSides(painter) {
  const { scene, state } = painter.app;
  const sides = scene.sides();
  const width = (painter.frame.width + SIDE_GAP) / sides.length - SIDE_GAP;
  const largest = Math.max(...sides.map(({ total }) => total[state.zoom]));
  return sides.map(({ title, total }, i) => {
    const x = i * (width + SIDE_GAP);
    const value = total[state.zoom];
    const heading = `${title}: ${value ? scene.format(value) : "not called"}`;
    if (title) painter.note(heading, x, ROW / 2, { room: width, isBold: true });
    if (i > 0) {
      const { top, height } = painter.frame;
      painter.remainder(x - SIDE_GAP / 2, top, 1, height);
    }
    return { total, x, width, largest, top: title ? ROW + 2 : 0 };
  });
}

/**
 * @param {Painter} painter
 * @returns {Drawing}
 */
export function drawIcicle(painter) {
  const { scene, state } = painter.app;
  const depth = (painter.frame.top + painter.frame.height) / ROW;
  /** @type {Box[]} */
  const boxes = [];
  let height = 0;
  for (const { total, x, width, largest, top } of divideSides(painter)) {
    const start = { node: state.zoom, x, scale: width / largest, depth };
    const rows = layOutRows(scene, total, start);
    height = Math.max(height, top + (rows.length + 1) * ROW);
    rows.forEach((row, level) => {
      const y = top + level * ROW;
      if (!painter.isVisible(y, 2 * ROW)) return;
      for (const box of row) {
        box.y = y;
        boxes.push(box);
        painter.box(box, scene.waitShare(box.node));
        if (box.rest) painter.remainder(box.restX, y + ROW, box.rest, ROW - 1);
      }
    });
  }
  return { height, boxAt: boxFinder(boxes) };
}
