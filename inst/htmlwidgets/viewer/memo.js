// Keeping results that are slow to make.

/**
 * Repeats the last result for as long as the arguments stay the same.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Result} compute
 * @returns {(...values: Arguments) => Result}
 */
export function rememberLast(compute) {
  /** @type {{values: Arguments, result: Result} | undefined} */
  let last;
  return (...values) => {
    if (!last || last.values.some((value, i) => value !== values[i])) {
      last = { values, result: compute(...values) };
    }
    return last.result;
  };
}

/**
 * Computes the result for each key once.
 * @template Key, Result
 * @param {(key: Key) => Result} compute
 * @returns {(key: Key) => Result}
 */
export function rememberEach(compute) {
  const results = new Map();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}
