/**
 * @typedef {object} Time One function's milliseconds.
 * @property {string} name
 * @property {number} self
 * @property {number} total
 */

/**
 * @typedef {object} Frame A stretch of time in a function, in any unit.
 * @property {string} name
 * @property {number} start
 * @property {number} length
 * @property {number} depth
 */

/**
 * Self and total times from nested frames, counting recursion once.
 * @param {Frame[]} frames
 * @param {number} milliseconds in a unit
 * @returns {Time[]}
 */
export function timesOfFrames(frames, milliseconds) {
  /** @type {Time[]} */
  const times = [];
  /** @type {Time[]} */
  const stack = [];
  const ordered = frames.toSorted(
    (a, b) => a.start - b.start || a.depth - b.depth,
  );
  for (const { name, length, depth } of ordered) {
    stack.length = depth;
    const self = length * milliseconds;
    const recurs = stack.some((outer) => outer.name === name);
    if (depth > 0) stack[depth - 1].self -= self;
    stack.push({ name, self, total: recurs ? 0 : self });
    times.push(stack[depth]);
  }
  return times;
}

/**
 * Adds up the rows that share a name.
 * @param {Time[]} times
 * @param {(name: string) => string} rename
 */
function byName(times, rename) {
  /** @type {Map<string, Time>} */
  const sums = new Map();
  for (const time of times) {
    const name = rename(time.name);
    const sum = sums.get(name) ?? { name, self: 0, total: 0 };
    sum.self += time.self;
    sum.total += time.total;
    sums.set(name, sum);
  }
  return sums;
}

/**
 * @typedef {object} Rules
 * @property {number} [runs] how many runs the reader's times are of
 * @property {(milliseconds: number) => number} [slack] the error allowed
 * @property {(name: string) => string} [rename] applied to both sides
 */

/**
 * Every way in which a reader's times differ from the right ones.
 * @param {Time[]} found
 * @param {Time[]} expected per run
 * @param {Rules} rules
 */
export function differences(found, expected, rules) {
  const { runs = 1, slack = () => 0.001, rename = String } = rules;
  const [left, right] = [byName(found, rename), byName(expected, rename)];
  const problems = [];
  for (const name of new Set([...left.keys(), ...right.keys()])) {
    // Some formats have this frame as their root, so only its own time is set.
    /** @type {("self" | "total")[]} */
    const figures =
      name === rename("<top level>") ? ["self"] : ["self", "total"];
    for (const figure of figures) {
      const read = left.get(name)?.[figure] ?? 0;
      const truth = (right.get(name)?.[figure] ?? 0) * runs;
      if (!(Math.abs(read - truth) <= slack(truth))) {
        problems.push(`${name}: ${figure} is ${read} ms, not ${truth} ms`);
      }
    }
  }
  return problems;
}
