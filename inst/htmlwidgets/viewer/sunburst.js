// The sunburst: the icicle's rows bent into rings, clockwise from the top.
import { divideSides, layOutRows } from "./icicle.js";

/** @import { Painter } from "./painter.js" */
/** @import { Box, Drawing } from "./types.js" */

const TURN = 2 * Math.PI;
const LABELLED_RING = 15;
const THIN_RING = 4;
const THICKEST_RING = 60;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} from
 * @param {number} to
 * @param {number} inner
 * @param {number} outer
 */
function traceSector(context, from, to, inner, outer) {
  context.beginPath();
  context.arc(0, 0, outer, from - TURN / 4, to - TURN / 4);
  context.arc(0, 0, inner, to - TURN / 4, from - TURN / 4, true);
  context.closePath();
}

/**
 * Writes along a circle, the right way up in its lower half too.
 * @param {Painter} painter
 * @param {string} text
 * @param {number} angle Of the text's middle.
 * @param {number} radius
 */
function writeOnArc(painter, text, angle, radius) {
  const { context } = painter;
  const side = Math.cos(angle) < 0 ? -1 : 1;
  let along = -painter.textWidth(text) / 2;
  for (const letter of text) {
    const width = painter.textWidth(letter);
    context.save();
    context.rotate(angle + (side * (along + width / 2)) / radius);
    context.translate(0, -radius);
    context.scale(side, side);
    context.fillText(letter, -width / 2, 0);
    context.restore();
    along += width;
  }
}

/**
 * @param {Painter} painter
 * @param {Box} box
 * @param {number} perimeter In the box's units.
 * @param {number} inner
 * @param {number} outer
 */
function drawSector(painter, box, perimeter, inner, outer) {
  const { app, context, ink } = painter;
  const from = (TURN * box.x) / perimeter;
  const size = (TURN * box.width) / perimeter;
  const isThin = outer - inner < LABELLED_RING - 1;
  if (!isThin) outer -= 1;
  painter.shape(box.node, app.scene.waitShare(box.node), (share) => {
    const gap = isThin ? Math.min(size / 2, 0.75 / inner) : 0;
    traceSector(
      context,
      from + share * (size - gap),
      from + size - gap,
      inner,
      outer,
    );
    context.fill();
  });
  const isSelected = box.node === app.state.node;
  if (isSelected || (!isThin && size * inner > 3 && size < TURN - 1e-6)) {
    context.strokeStyle = isSelected ? ink.text : ink.paper;
    context.lineWidth = isSelected ? 2 : 0.75;
    traceSector(context, from, from + size, inner, outer);
    context.stroke();
  }
  if (isThin) return;
  const middle = (inner + outer) / 2;
  const room = Math.min(size, TURN / 2) * middle - 8;
  const label = painter.label(box.node, app.scene.format(box.value), room);
  if (label) {
    const text = `${label.name}  ${label.number}`.trim();
    writeOnArc(painter, text, from + size / 2, middle);
  }
  context.globalAlpha = 1;
}

/**
 * @param {Painter} painter
 * @param {ReturnType<typeof divideSides>[number]} side
 * @param {number} radius
 */
function layOutRings({ app }, { total, largest }, radius) {
  const hole = Math.min(48, radius / 3);
  const room = radius - hole;
  const scale = (TURN * radius) / largest;
  const start = { node: app.state.zoom, x: 0, scale, depth: room / THIN_RING };
  const rows = layOutRows(app.scene, total, start);
  // Where the rings cannot all have labels, the outer ones are thin.
  const even = Math.min(THICKEST_RING, room / Math.max(1, rows.length - 1));
  const thick = Math.max(LABELLED_RING, even);
  const edges = [hole];
  for (let level = 1; level < rows.length; level++) {
    const inner = edges[level - 1];
    const isThick = even === thick || inner + thick < hole + 0.6 * room;
    const outer = inner + (isThick ? thick : THIN_RING);
    if (outer > radius + 0.5) break;
    edges.push(outer);
  }
  return { rows, edges };
}

/**
 * @param {Painter} painter
 * @param {ReturnType<typeof divideSides>[number]} side
 * @returns {Drawing["boxAt"]}
 */
function drawDisc(painter, side) {
  const { app, context, frame } = painter;
  const radius = Math.max(30, Math.min(side.width, frame.height) / 2 - 8);
  const perimeter = TURN * radius;
  const { rows, edges } = layOutRings(painter, side, radius);
  const centre = { x: side.x + side.width / 2, y: frame.height / 2 };
  context.save();
  context.translate(centre.x, centre.y);
  for (let level = 1; level < edges.length; level++) {
    for (const box of rows[level]) {
      drawSector(painter, box, perimeter, edges[level - 1], edges[level]);
    }
  }
  // A rim shows where calls go deeper than the rings.
  context.fillStyle = painter.ink.faint;
  const rim = edges[edges.length - 1];
  for (const { x, width } of rows[edges.length] ?? []) {
    traceSector(
      context,
      x / radius,
      (x + width) / radius,
      rim,
      rim + THIN_RING,
    );
    context.fill();
  }
  for (const { node, value } of rows[0] ?? []) {
    const room = 2 * edges[0] - 10;
    const align = "center";
    painter.note(app.nodeName(node), 0, -8, { room, align, isBold: true });
    painter.note(app.scene.format(value), 0, 9, { room, align });
  }
  context.restore();
  return (x, y) => {
    const distance = Math.hypot(x - centre.x, y - centre.y);
    const level = edges.findIndex((edge) => distance < edge);
    if (level === 0) return rows[0]?.[0];
    const angle = (Math.atan2(x - centre.x, centre.y - y) + TURN) % TURN;
    const along = angle * radius;
    return rows[level]?.find(
      (box) => along >= box.x && along < box.x + box.width,
    );
  };
}

/**
 * @param {Painter} painter
 * @returns {Drawing}
 */
export function drawSunburst(painter) {
  const finders = divideSides(painter).map((side) => drawDisc(painter, side));
  return {
    height: 0,
    boxAt: (x, y) => finders.map((find) => find(x, y)).find(Boolean),
  };
}
