// The kinds of column that tables share.
import { span } from "./dom.js";
import { formatShare } from "./format.js";

/** @import { Column, Model } from "./types.js" */

export const ALL_PATHS_LABEL = "Function's total, all paths";

/**
 * @param {string} title
 * @param {Float64Array} values By row.
 * @param {(value: number) => string} format
 * @returns {Column}
 */
export function numberColumn(title, values, format) {
  return {
    title,
    width: 80,
    value: (row) => values[row] ?? 0,
    cell: (row) => (values[row] ? format(values[row]) : ""),
  };
}

/**
 * @param {(row: number) => number} share
 * @returns {Column}
 */
export function shareColumn(share) {
  return {
    title: "%",
    width: 54,
    isOptional: true,
    cell: (row) => share(row) > 0 && span("muted", formatShare(share(row))),
  };
}

/**
 * @param {string} title
 * @param {Model} model
 * @returns {Column}
 */
export function functionColumn(title, model) {
  return {
    title,
    value: (fun) => model.names[fun],
    cell: (fun) => nameTag(model.names[fun], model.libraries[fun]),
  };
}

/**
 * @param {string} name
 * @param {string} library Empty for an R function.
 * @param {number} recursion
 */
export function nameTag(name, library, recursion = 0) {
  return span(
    "tagged",
    span(library ? "name native" : "name", name),
    library && span("tag", library === name ? "native" : `native: ${library}`),
    recursion > 0 && span("tag", `recursive, ${recursion} deep`),
  );
}
