// Links between call paths and source lines, in both directions.
import { positives } from "./tree.js";

/** @import { ProfileScene } from "./profile-scene.js" */

/**
 * The line that most of a path's calls came from, and the hottest line in its
 * own code. Either is 0 if there is none.
 * @param {ProfileScene} scene
 * @param {number} node
 */
export function placesOfPath(scene, node) {
  const { stacks, stackPlace, placeLine, nearestPlace } = scene.profile;
  const { nodeOf, fun, isInverted } = scene.calls;
  if (isInverted || !scene.profile.hasLines) return { site: 0, body: 0 };
  const total = scene.underStack();
  const nearest = nearestPlace();
  const sites = new Float64Array(placeLine.length);
  const bodies = new Float64Array(placeLine.length);
  for (let stack = 1; stack < stacks.size; stack++) {
    if (nodeOf[stack] !== node) continue;
    const above = stacks.parent[stack];
    if (nodeOf[above] !== node) sites[nearest[above]] += total[stack];
    bodies[stackPlace[stack]] += total[stack];
  }
  // Without source, a function's lines are those of arguments that it forced.
  const body = scene.profile.hasSource[fun[node]] ? hottestPlace(bodies) : 0;
  return { site: hottestPlace(sites), body };
}

/** @param {Float64Array} byPlace */
export function hottestPlace(byPlace) {
  return positives(byPlace).reduce(
    (best, place) => (!best || byPlace[place] > byPlace[best] ? place : best),
    0,
  );
}

/**
 * Lines' figures for only the samples in or under some nodes.
 * @param {ProfileScene} scene
 * @param {(node: number) => boolean} isChosen
 */
export function linesUnder(scene, isChosen) {
  const { tree, nodeOf } = scene.calls;
  const isUnder = tree.inherit(tree.parent.map((_, at) => +isChosen(at)));
  const byStack = scene.inBranch(scene.measure);
  return scene.sumLines(byStack.map((sum, at) => sum * isUnder[nodeOf[at]]));
}

/**
 * Flags the nodes that ran while a line was on the stack: the function that
 * the line is in, and all that it called.
 * @param {ProfileScene} scene
 * @param {number} place
 */
export function pathsOfPlace(scene, place) {
  const { stacks, stackPlace } = scene.profile;
  const { tree, nodeOf, isInverted } = scene.calls;
  const isUnder = stacks.inherit(stackPlace.map((at) => +(at === place)));
  const sums = isInverted ? scene.byStack(scene.measure) : scene.underStack();
  const flags = new Float64Array(tree.size);
  for (let stack = 0; stack < stacks.size; stack++) {
    if (isUnder[stack] && sums[stack] > 0) flags[nodeOf[stack]] = 1;
  }
  return isInverted ? tree.addUp(flags).total : flags;
}
