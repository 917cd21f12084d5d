// Call trees: rebuilt from the steps that C's folding gave, and turned over.
import { Tree } from "./tree.js";

/** @import { Profile } from "./profile.js" */

// These are src/r_viewer.c's codes.
const STEP_STAY = 0;
const STEP_NEW_COMPILE = 2;
const STEP_NEW_ROOT = 3;
const STEP_EARLIER = 4;

/**
 * @typedef {object} Calls
 * @property {Tree} tree
 * @property {Int32Array} fun By node; 0 for the profiled code itself.
 * @property {Int32Array} recursion By node: its greatest depth, or 0.
 * @property {Int32Array} nodeOf By raw stack.
 * @property {boolean} isInverted
 */

/**
 * @param {Profile} profile
 * @param {string} folding A digit for each switch, as in "101".
 * @returns {Calls}
 */
export function foldedCalls({ columns, stacks, stackFun, names }, folding) {
  const step = columns.integers(`step.${folding}`, 1);
  const recursion = columns.integers(`recursion.${folding}`);
  const parent = new Int32Array(recursion.length);
  const fun = new Int32Array(recursion.length);
  const nodeOf = new Int32Array(stacks.size);
  parent[0] = -1;
  fun[0] = columns.integers(`root.${folding}`)[0];
  let newest = 0;
  for (let stack = 1; stack < stacks.size; stack++) {
    const code = step[stack];
    const above = nodeOf[stacks.parent[stack]];
    if (code === STEP_STAY) {
      nodeOf[stack] = above;
    } else if (code >= STEP_EARLIER) {
      nodeOf[stack] = newest - (code - STEP_EARLIER);
    } else {
      nodeOf[stack] = ++newest;
      parent[newest] = code === STEP_NEW_ROOT ? -1 : above;
      fun[newest] =
        code === STEP_NEW_COMPILE ? names.length - 1 : stackFun[stack];
    }
  }
  const tree = new Tree(parent.subarray(0, newest + 1));
  return { tree, fun, recursion, nodeOf, isInverted: false };
}

/**
 * The tree bottom up. Each sampled path climbs towards its root, and at each
 * step the paths that came the same way are split by their next function.
 * @param {Calls} calls
 * @param {Int32Array} sampledStacks
 * @returns {Calls}
 */
export function invertedCalls({ tree, fun, nodeOf }, sampledStacks) {
  const isSampled = new Uint8Array(tree.size);
  for (const stack of sampledStacks) isSampled[nodeOf[stack]] = 1;
  const parents = tree.roots.map(() => -1);
  const funs = tree.roots.map((root) => (root === 0 ? 0 : fun[root]));
  const reached = new Int32Array(tree.size);
  const next = new Int32Array(tree.size);
  /** @type {number[][]} */
  const groups = tree.roots.map(() => []);
  for (let node = 0; node < tree.size; node++) {
    const above = tree.parent[node];
    reached[node] = above < 0 ? tree.roots.indexOf(node) : reached[above];
    next[node] = node;
    if (isSampled[node]) groups[reached[node]].push(node);
  }
  const childFor = new Int32Array(fun.reduce((a, b) => Math.max(a, b)) + 1);
  const pending = groups.map((leaves, node) => ({ leaves, node }));
  for (let group = pending.pop(); group; group = pending.pop()) {
    const firstNew = parents.length;
    const firstPending = pending.length;
    for (const leaf of group.leaves) {
      const at = next[leaf];
      // Of the roots, only a focused function is a caller.
      if (at < 0 || !fun[at] || (at > 0 && tree.parent[at] < 0)) continue;
      if (childFor[fun[at]] < firstNew) {
        childFor[fun[at]] = parents.length;
        pending.push({ leaves: [], node: parents.length });
        parents.push(group.node);
        funs.push(fun[at]);
      }
      reached[leaf] = childFor[fun[at]];
      pending[firstPending + reached[leaf] - firstNew].leaves.push(leaf);
      next[leaf] = tree.parent[at];
    }
  }
  return {
    tree: new Tree(Int32Array.from(parents)),
    fun: Int32Array.from(funs),
    recursion: new Int32Array(parents.length),
    nodeOf: nodeOf.map((node) => reached[node]),
    isInverted: true,
  };
}

/**
 * The node that stands for the same call in another folding, or -1.
 * @param {number} node
 * @param {Calls} from
 * @param {Calls} to
 */
export function matchingNode(node, from, to) {
  const root = from.tree.roots.indexOf(node);
  if (root >= 0) return to.tree.roots[root] ?? -1;
  if (node < 0 || from.isInverted || to.isInverted) return -1;
  return to.nodeOf[from.nodeOf.indexOf(node)] ?? -1;
}
