// Numbers as text, rounded as the R console rounds them.

/** @typedef {[name: string, size: number][]} Units */

/** @type {Units} */
const TIME_UNITS = [
  ["ns", 1],
  ["\u00b5s", 1e3],
  ["ms", 1e6],
  ["s", 1e9],
  ["min", 60e9],
  ["h", 3600e9],
];

/** @type {Units} */
const BYTE_UNITS = [
  ["B", 1],
  ["kB", 1e3],
  ["MB", 1e6],
  ["GB", 1e9],
  ["TB", 1e12],
];

/**
 * @param {number} value
 * @param {Units} units
 */
function unitFor(value, units) {
  const rounded = Number(Math.abs(value).toPrecision(3));
  return units.findLast(([, size]) => size <= rounded) ?? units[0];
}

/**
 * @param {number} value
 * @param {Units} units
 */
function formatQuantity(value, units) {
  const [name, size] = unitFor(value, units);
  return value ? `${Number((value / size).toPrecision(3))} ${name}` : "0";
}

/** @param {number} nanoseconds */
export function formatTime(nanoseconds) {
  return formatQuantity(nanoseconds, TIME_UNITS);
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  return formatQuantity(bytes, BYTE_UNITS);
}

/**
 * A point in time, with enough digits to tell it from one `step` away.
 * @param {number} nanoseconds
 * @param {number} step
 */
export function formatInstant(nanoseconds, step) {
  const [name, size] = unitFor(nanoseconds, TIME_UNITS.slice(0, 4));
  const digits = Math.ceil(Math.log10(size / step) - 1e-9);
  const number = (nanoseconds / size).toFixed(Math.min(9, Math.max(0, digits)));
  return nanoseconds ? `${Number(number)} ${name}` : "0";
}

/** @param {number} share From 0 to 1. */
export function formatShare(share) {
  if (!(share > 0)) return "0%";
  if (share < 0.0005) return "<0.1%";
  return `${(100 * share).toFixed(share < 0.0995 ? 1 : 0)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCount(count, noun) {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}
