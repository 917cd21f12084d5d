// A profile's tables, and sums of its samples. Times are in nanoseconds. Ids
// are R's, from 1, and 0 is none; stack 0 is the root.
import { foldedCalls, invertedCalls } from "./call-tree.js";
import { rememberEach, rememberLast } from "./memo.js";
import { Tree } from "./tree.js";

/** @import { Columns } from "./columns.js" */

/** @typedef {"time" | "cpu" | "wait" | "alloc"} Measure */
/** @typedef {{from: number, to: number}} Range */
/** @typedef {{name: string, isWorker: boolean, first: number, end: number}} Lane */
/** @typedef {{path: string, name: string, text: string[], places: number[]}} SourceFile */

export class Profile {
  /** @param {Columns} columns */
  constructor(columns) {
    this.columns = columns;
    this.runs = columns.doubles("runs")[0];
    this.names = ["<top level>", ...columns.strings("name")];
    this.libraries = ["", ...columns.strings("library"), ""];
    this.hasNative = this.libraries.some(Boolean);

    const frameFun = columns.integers("frame.fun", 1);
    const framePlace = columns.integers("frame.place", 1);
    const up = columns.integers("stack.up", 1);
    const frame = columns.bits("stack.frame", up.length);
    this.stacks = new Tree(up.map((steps, id) => (id ? id - steps : -1)));
    this.stackFun = frame.map((id) => frameFun[id]);
    this.stackPlace = frame.map((id) => framePlace[id]);
    this.nearestPlace = rememberLast(() =>
      this.stacks.inherit(this.stackPlace),
    );
    this.hasSource = columns.integers("has.source", 1);

    this.placeFile = columns.integers("place.file", 1);
    this.placeLine = columns.integers("place.line", 1);
    this.hasLines = this.placeLine.length > 1;
    this.files = readFiles(columns, this.placeFile);

    this.sampleStack = columns.integers("sample.stack");
    this.duration = columns.doubles("sample.duration");
    this.end = endTimes(columns.doubles("sample.gap"), this.duration);
    this.lanes = readLanes(columns);
    this.extent = timeExtent(this.end, this.duration);
    /** @type {Measure[]} */
    this.measures = ["time"];
    if (columns.has("sample.wait")) this.measures.push("cpu", "wait");
    if (columns.has("sample.alloc")) this.measures.push("alloc");

    /** @type {(measure: Measure) => Float64Array} */
    this.values = rememberEach((measure) => this.readValues(measure));
    this.folded = rememberEach((/** @type {string} */ folding) =>
      foldedCalls(this, folding),
    );
    this.inverted = rememberEach((/** @type {string} */ folding) =>
      invertedCalls(this.folded(folding), this.sampleStack),
    );
  }

  /**
   * @param {Measure} measure
   * @returns {Float64Array}
   */
  readValues(measure) {
    if (measure === "time") return this.duration;
    if (measure !== "cpu") {
      const values = this.columns.doubles(`sample.${measure}`);
      for (let i = 0; i < values.length; i++) if (values[i] < 0) values[i] = 0;
      return values;
    }
    // Samples from a log that was joined to a recording have neither clock.
    const unclocked =
      this.columns.has("sample.unclocked") &&
      this.columns.integers("sample.unclocked");
    const cpu = this.columns.doubles("sample.wait");
    for (let i = 0; i < cpu.length; i++) {
      const isUnknown = unclocked && unclocked[i];
      cpu[i] = isUnknown ? 0 : Math.max(0, this.duration[i] - cpu[i]);
    }
    return cpu;
  }

  /**
   * A measure by raw stack: per run, or as it happened within a range. A sample
   * that is partly in the range counts in proportion.
   * @param {Measure} measure
   * @param {Range | null} range
   */
  sumByStack(measure, range) {
    const { sampleStack, duration, end } = this;
    const values = this.values(measure);
    const { from, to } = range ?? { from: -Infinity, to: Infinity };
    const scale = range ? 1 : 1 / this.runs;
    const sums = new Float64Array(this.stacks.size);
    for (let i = 0; i < values.length; i++) {
      const start = end[i] - duration[i];
      if (end[i] < from || start > to) continue;
      const share =
        start >= from && end[i] <= to
          ? 1
          : (Math.min(end[i], to) - Math.max(start, from)) / duration[i];
      sums[sampleStack[i]] += values[i] * share * scale;
    }
    return sums;
  }

  /** @param {number} place */
  placeName(place) {
    return `${this.files[this.placeFile[place]].name}:${this.placeLine[place]}`;
  }

  /** @param {number} place */
  placeText(place) {
    const { text } = this.files[this.placeFile[place]];
    return text[this.placeLine[place] - 1] ?? "";
  }
}

/**
 * @param {Columns} columns
 * @param {Int32Array} placeFile
 * @returns {SourceFile[]}
 */
function readFiles(columns, placeFile) {
  const text = columns.strings("text");
  const sizes = columns.integers("file.lines", 1);
  let end = 0;
  const files = ["", ...columns.strings("file.path")].map((path, id) => ({
    path: path || "<no file>",
    name: path.split(/[/\\]/).at(-1) || "<no file>",
    text: text.slice(end, (end += sizes[id])),
    places: /** @type {number[]} */ ([]),
  }));
  placeFile.forEach((file, place) => files[file].places.push(place));
  return files;
}

/**
 * @param {Float64Array} gaps Overwritten with the result.
 * @param {Float64Array} duration
 */
function endTimes(gaps, duration) {
  for (let i = 0, time = 0; i < gaps.length; i++) {
    gaps[i] = time += gaps[i] + duration[i];
  }
  return gaps;
}

/**
 * @param {Float64Array} end
 * @param {Float64Array} duration
 * @returns {Range}
 */
function timeExtent(end, duration) {
  let from = end.length ? Infinity : 0;
  let to = -Infinity;
  for (let i = 0; i < end.length; i++) {
    if (end[i] - duration[i] < from) from = end[i] - duration[i];
    if (end[i] > to) to = end[i];
  }
  return { from, to: Math.max(to, from + 1) };
}

/**
 * @param {Columns} columns
 * @returns {Lane[]}
 */
function readLanes(columns) {
  const counts = columns.integers("lane.samples");

  let end = 0;
  return columns
    .strings("lane.worker")
    .map((worker, i) => ({
      name: worker || "Main process",
      isWorker: worker !== "",
      first: end,
      end: (end += counts[i]),
    }))
    .filter((lane) => lane.end > lane.first);
}
