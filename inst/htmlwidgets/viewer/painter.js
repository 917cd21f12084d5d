// Drawing boxes, labels and axes, the same way in every graph.
import { formatInstant, formatTime } from "./format.js";
import { FONT, boxColour, inkColours, texturesFor } from "./palette.js";

/** @import { App } from "./app.js" */
/** @import { Range } from "./profile.js" */
/** @import { Box, Frame } from "./types.js" */

export const ROW = 20;
const LABEL_PADDING = 4;
const NARROWEST_LABEL = 18;

/**
 * Clears a canvas and fits it to the screen's pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {number} top
 * @returns {Frame}
 */
export function startFrame(canvas, width, height, top = 0) {
  const scale = window.devicePixelRatio;
  const wide = Math.round(width * scale);
  const high = Math.round(height * scale);
  if (canvas.width !== wide || canvas.height !== high) {
    Object.assign(canvas, { width: wide, height: high });
  }
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const context = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d")
  );
  context.setTransform(scale, 0, 0, scale, 0, -Math.round(top * scale));
  context.clearRect(0, top - 1, width + 1, height + 2);
  context.font = FONT;
  context.textBaseline = "middle";
  return { context, width, height, top };
}

/**
 * @param {Box[]} boxes
 * @returns {(x: number, y: number) => Box | undefined}
 */
export function boxFinder(boxes) {
  return (x, y) =>
    boxes.find(
      (box) =>
        y >= box.y && y < box.y + ROW && x >= box.x && x < box.x + box.width,
    );
}

export class Painter {
  /**
   * @param {App} app
   * @param {Frame} frame
   */
  constructor(app, frame) {
    this.app = app;
    this.frame = frame;
    this.context = frame.context;
    this.ink = inkColours(app.state.isDark);
    this.textures = texturesFor(app.state.isDark);
    this.emphasis = app.emphasis();
  }

  /** @param {number} node */
  standsOut(node) {
    return this.emphasis?.has(node) ?? true;
  }

  /**
   * @param {number} y
   * @param {number} height
   */
  isVisible(y, height = ROW) {
    return (
      y + height > this.frame.top && y < this.frame.top + this.frame.height
    );
  }

  /**
   * Fills a node's shape, of any form.
   * @param {number} node
   * @param {number} waitShare
   * @param {(from: number) => void} fill Fills it from a share of its width on.
   */
  shape(node, waitShare, fill) {
    const { app, context } = this;
    const kind = app.scene.kind(node);
    const isLit = this.standsOut(node);
    // A comparison's colours are its verdicts, so they stay.
    const isMatch = isLit && this.emphasis?.isByName && app.model.profile;
    context.globalAlpha = isLit ? 1 : 0.3;
    context.fillStyle = boxColour(
      isMatch ? "match" : kind,
      app.state.isDark,
      app.nodeName(node),
    );
    fill(0);
    if (kind === "gc") {
      context.fillStyle = this.textures.dots;
      fill(0);
    } else if (waitShare > 0) {
      context.fillStyle = this.textures.stripes;
      fill(1 - waitShare);
    }
    context.globalAlpha = 1;
  }

  /**
   * @param {Box} box
   * @param {number} waitShare
   */
  box({ node, value, x, y, width, stretch }, waitShare) {
    const { context } = this;
    const inner = width > 3 ? width - 1 : width;
    this.shape(node, waitShare, (from) =>
      context.fillRect(x + from * inner, y, (1 - from) * inner, ROW - 1),
    );
    if (node === this.app.state.node) {
      context.strokeStyle = this.ink.text;
      context.lineWidth = 2;
      context.strokeRect(x + 1, y + 1, Math.max(0, inner - 2), ROW - 3);
    }
    if (width < NARROWEST_LABEL) return;
    const number = (stretch ? formatTime : this.app.scene.format)(value);
    const label = this.label(node, number, width - 2 * LABEL_PADDING);
    if (!label) return;
    context.fillText(label.name, x + LABEL_PADDING, y + ROW / 2);
    if (label.number) {
      const after = x + LABEL_PADDING + this.textWidth(`${label.name}  `);
      context.globalAlpha *= 0.72;
      context.fillText(label.number, after, y + ROW / 2);
    }
    context.globalAlpha = 1;
  }

  /**
   * What fits of a node's name and number, with the context set to write it.
   * @param {number} node
   * @param {string} number
   * @param {number} room
   */
  label(node, number, room) {
    if (room < NARROWEST_LABEL) return null;
    const { app, context } = this;
    const { fun, recursion } = app.scene.calls;
    const library = app.model.libraries[fun[node]];
    const kind = app.scene.kind(node);
    const mark =
      kind === "slower" ? "\u25b2 " : kind === "faster" ? "\u25bc " : "";
    const name = mark + app.nodeName(node) + (recursion[node] ? " \u21bb" : "");
    context.font = library ? `italic ${FONT}` : FONT;
    context.fillStyle = this.ink.text;
    context.globalAlpha = this.standsOut(node) ? 1 : 0.55;
    // A stripped library's frames already have its name.
    const isTagged = library && library !== name;
    for (const text of isTagged ? [`${name} [${library}]`, name] : [name]) {
      if (this.textWidth(`${text}  ${number}`) <= room) {
        return { name: text, number };
      }
    }
    return { name: this.shorten(name, room), number: "" };
  }

  /** @param {string} text */
  textWidth(text) {
    return this.context.measureText(text).width;
  }

  /**
   * @param {string} text
   * @param {number} room
   */
  shorten(text, room) {
    const width = this.textWidth(text);
    if (width <= room) return text;
    const letters = [...text];
    const guess = Math.floor((letters.length * room) / width);
    for (let count = guess; count > 1; count -= 1 + (count >> 4)) {
      const short = `${letters.slice(0, count).join("")}\u2026`;
      if (this.textWidth(short) <= room) return short;
    }
    return "";
  }

  /**
   * Text that is no part of a box.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {{room?: number, align?: CanvasTextAlign, isBold?: boolean}} options
   */
  note(text, x, y, { room = Infinity, align = "left", isBold = false } = {}) {
    const { context } = this;
    context.font = isBold ? `600 ${FONT}` : FONT;
    context.fillStyle = isBold ? this.ink.text : this.ink.muted;
    context.textAlign = align;
    context.fillText(this.shorten(text, room), x, y);
    context.textAlign = "left";
  }

  /**
   * Marks calls too narrow to draw, or that there is more out of sight.
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  remainder(x, y, width, height) {
    this.context.fillStyle = this.ink.faint;
    this.context.fillRect(x, y, width, height);
  }

  /**
   * A row of times, at round intervals.
   * @param {Range} range
   * @param {number} y
   */
  axis({ from, to }, y) {
    const { width } = this.frame;
    const rough = ((to - from) * 90) / width;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * ([1, 2, 5].find((n) => n * power >= rough) ?? 10);
    for (let tick = Math.ceil(from / step); tick * step < to; tick++) {
      const x = Math.round(((tick * step - from) / (to - from)) * width);
      const text = formatInstant(tick * step, step);
      this.remainder(x, y + 3, 1, ROW - 6);
      if (x + 6 + this.textWidth(text) < width) {
        this.note(text, x + 4, y + ROW / 2);
      }
    }
  }
}
