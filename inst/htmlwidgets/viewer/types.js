// The types that the viewer's parts share.

/** @import { Calls } from "./call-tree.js" */
/** @import { Content } from "./dom.js" */
/** @import { Kind } from "./palette.js" */
/** @import { Measure, Profile, Range } from "./profile.js" */

/**
 * All that the user has chosen.
 * @typedef {object} State
 * @property {"icicle" | "timeline" | "sunburst"} view
 * @property {"tree" | "functions" | "calls" | "source"} tab
 * @property {Measure} measure
 * @property {boolean} simplify
 * @property {boolean} collapse
 * @property {boolean} native
 * @property {boolean} inverted
 * @property {Range | null} range
 * @property {number} version Which version a comparison shows beside the first.
 * @property {number} zoom The node at the top of the graph.
 * @property {number} branch The root that it is under: 1 for the workers'.
 * @property {number} node The selected node, or -1.
 * @property {number} fun The selected function, or -1.
 * @property {number} place The selected line, or 0.
 * @property {string} query
 * @property {boolean} isDark
 */

/**
 * A profile, or a comparison of several.
 * @typedef {object} Model
 * @property {string} title
 * @property {string[]} summary
 * @property {string[]} notes What may mislead.
 * @property {Partial<State>} settings
 * @property {string[]} names By function.
 * @property {string[]} libraries By function; empty unless it is native.
 * @property {Profile | null} profile
 * @property {string[]} versions
 * @property {(state: State) => Scene} scene
 */

/**
 * The tree and figures for one choice of measure, folding and range.
 * @typedef {object} Scene
 * @property {Calls} calls
 * @property {() => {title: string, total: Float64Array}[]} sides One graph for each.
 * @property {() => Float64Array} weight By node: orders siblings; 0 hides.
 * @property {(node: number) => number[]} children Shown, and in order.
 * @property {(value: number) => string} format
 * @property {(node: number) => Kind} kind
 * @property {(node: number) => number} waitShare The part that it waited itself.
 * @property {(node: number) => Fact[]} pathFacts
 * @property {(fun: number, node?: number) => Fact[]} functionFacts
 * @property {() => Column[]} pathColumns Its rows are nodes.
 * @property {() => {rows: number[], columns: Column[], sortBy: string}} functionTable
 */

/** @typedef {[label: string, value: string]} Fact */

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: number) => Content} cell
 * @property {(row: number) => number | string} [value] What it sorts by.
 * @property {(row: number) => number} [bar] From 0 to 1.
 * @property {number} [width] In pixels; without it, what the others leave.
 * @property {string} [hint]
 * @property {boolean} [isOptional] Left out where the table is narrow.
 */

/**
 * @typedef {object} Box
 * @property {number} node
 * @property {number} value What its width stands for.
 * @property {number} x
 * @property {number} width
 * @property {number} y
 * @property {Range} [stretch] When it ran, in the timeline.
 */

/**
 * @typedef {object} Frame
 * @property {CanvasRenderingContext2D} context
 * @property {number} width
 * @property {number} height Of what is visible.
 * @property {number} top How far it is scrolled.
 */

/**
 * @typedef {object} Drawing
 * @property {number} height With what is scrolled out of sight.
 * @property {(x: number, y: number) => Box | undefined} boxAt
 * @property {(y: number) => number | undefined} [laneAt] Whose heading it is.
 */
