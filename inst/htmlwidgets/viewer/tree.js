// Trees as arrays. Parents come before their children, a root's parent is -1,
// and nothing here recurses, so depth is no limit.

/** @typedef {{total: Float64Array, self: Float64Array}} Sums */

export class Tree {
  /** @param {Int32Array} parent */
  constructor(parent) {
    const size = parent.length;
    this.size = size;
    this.parent = parent;
    this.depth = new Int32Array(size);
    // Node 0 is nobody's child or sibling, so in these two it means none.
    this.firstChild = new Int32Array(size);
    this.nextSibling = new Int32Array(size);
    /** @type {number[]} */
    this.roots = [];
    for (let node = 0; node < size; node++) {
      const above = parent[node];
      if (above < 0) {
        this.roots.push(node);
      } else {
        this.depth[node] = this.depth[above] + 1;
        this.nextSibling[node] = this.firstChild[above];
        this.firstChild[above] = node;
      }
    }
  }

  /**
   * The nodes from the root down to this one.
   * @param {number} node
   */
  path(node) {
    const path = [];
    for (; node >= 0; node = this.parent[node]) path.push(node);
    return path.reverse();
  }

  /**
   * Which of the roots a node is under.
   * @param {number} node
   */
  rootIndex(node) {
    return this.roots.length > 1 ? this.roots.indexOf(this.path(node)[0]) : 0;
  }

  /**
   * The children that have any weight, heaviest first.
   * @param {number} node
   * @param {Float64Array} weight
   */
  rankedChildren(node, weight) {
    const children = [];
    for (let at = this.firstChild[node]; at; at = this.nextSibling[at]) {
      if (weight[at] > 0) children.push(at);
    }
    return children.sort((a, b) => weight[b] - weight[a] || a - b);
  }

  /**
   * @param {Float64Array} self
   * @returns {Sums}
   */
  addUp(self) {
    const total = self.slice();
    const parent = this.parent;
    for (let node = this.size - 1; node > 0; node--) {
      if (parent[node] >= 0) total[parent[node]] += total[node];
    }
    return { total, self };
  }

  /**
   * For each node, the nearest key at or above it. 0 is no key.
   * @param {Int32Array} key
   */
  inherit(key) {
    const nearest = key.slice();
    for (let node = 1; node < this.size; node++) {
      const above = this.parent[node];
      if (!nearest[node] && above >= 0) nearest[node] = nearest[above];
    }
    return nearest;
  }

  /**
   * Totals by key, in which a key that is on a path twice counts once.
   * @param {Float64Array} total By node.
   * @param {Int32Array} key By node.
   * @param {number} keyCount
   */
  totalByKey(total, key, keyCount) {
    const { parent, firstChild, nextSibling } = this;
    const result = new Float64Array(keyCount);
    const open = new Int32Array(keyCount);
    for (const root of this.roots) {
      let node = root;
      while (node >= 0) {
        if (open[key[node]]++ === 0) result[key[node]] += total[node];
        let next = total[node] > 0 ? firstChild[node] : 0;
        for (; !next && node >= 0; node = parent[node]) {
          open[key[node]]--;
          next = nextSibling[node];
        }
        node = next || -1;
      }
    }
    return result;
  }
}

/**
 * @param {Float64Array} values
 * @param {Int32Array} key For each value.
 * @param {number} keyCount
 */
export function sumByKey(values, key, keyCount) {
  const sums = new Float64Array(keyCount);
  for (let i = 0; i < values.length; i++) sums[key[i]] += values[i];
  return sums;
}

/**
 * The positions of the values above 0.
 * @param {Float64Array} values
 */
export function positives(values) {
  const positions = [];
  for (let i = 0; i < values.length; i++) if (values[i] > 0) positions.push(i);
  return positions;
}

// Finds ancestors in a logarithmic number of steps, by skew-binary jumps.
export class Ancestors {
  /** @param {Tree} tree */
  constructor(tree) {
    const { parent, depth } = tree;
    const jump = new Int32Array(tree.size);
    for (let node = 0; node < tree.size; node++) {
      const above = parent[node];
      if (above < 0) {
        jump[node] = node;
      } else {
        const far = jump[above];
        const isEven =
          depth[above] - depth[far] === depth[far] - depth[jump[far]];
        jump[node] = isEven ? jump[far] : above;
      }
    }
    this.tree = tree;
    this.jump = jump;
  }

  /**
   * @param {number} node
   * @param {number} level
   */
  atDepth(node, level) {
    const { parent, depth } = this.tree;
    while (depth[node] > level) {
      node = depth[this.jump[node]] < level ? parent[node] : this.jump[node];
    }
    return node;
  }

  /**
   * The depth of two nodes' nearest common ancestor, or -1 if they have none.
   * @param {number} a
   * @param {number} b
   */
  sharedDepth(a, b) {
    const { parent, depth } = this.tree;
    a = this.atDepth(a, depth[b]);
    b = this.atDepth(b, depth[a]);
    while (a !== b) {
      if (depth[a] === 0) return -1;
      const step = this.jump[a] === this.jump[b] ? parent : this.jump;
      a = step[a];
      b = step[b];
    }
    return depth[a];
  }
}
