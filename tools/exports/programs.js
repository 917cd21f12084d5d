// The readers that are programs. Each returns what it read as `Time`s.
import { spawnSync } from "node:child_process";
import { timesOfFrames } from "./times.js";

/**
 * A program's output. A warning counts as a failure.
 * @param {string} program
 * @param {...string} args
 */
function run(program, ...args) {
  const result = spawnSync(program, args, {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (result.status !== 0 || result.stderr) {
    throw new Error(`${program}: ${result.error ?? result.stderr}`);
  }
  return result.stdout;
}

/** @param {string} text digits, perhaps with commas */
const number = (text) => Number(text.replaceAll(",", "")) || 0;

/**
 * @param {string} file
 * @param {string} measure
 */
export function readPprof(file, measure) {
  const flags = ["-top", "-unit=ns", "-nodefraction=0", "-nodecount=0"];
  flags.push(`-sample_index=${measure}`);
  const row = /^ *(\d+)(?:ns)? +\S+% +\S+% +(\d+)(?:ns)? +\S+% +(.*)$/gm;
  return Array.from(
    run("go", "tool", "pprof", ...flags, file).matchAll(row),
    ([, self, total, name]) => ({
      name,
      self: number(self) / 1e6,
      total: number(total) / 1e6,
    }),
  );
}

/**
 * @param {string} file
 * @param {string} event
 */
export function readCallgrind(file, event) {
  return ["no", "yes"].flatMap((inclusive) => {
    const flags = ["--auto=no", "--threshold=100", `--inclusive=${inclusive}`];
    flags.push(`--show=${event}`, `--sort=${event}`, "--show-percs=no");
    const report = run("callgrind_annotate", ...flags, file);
    return Array.from(
      report.matchAll(/^ *([\d,]+|\.) +[^:\n]*:(.*)$/gm),
      ([, cost, name]) => ({
        name,
        self: inclusive === "no" ? number(cost) / 1e6 : 0,
        total: inclusive === "yes" ? number(cost) / 1e6 : 0,
      }),
    );
  });
}

/**
 * The boxes of the flame graph, on one side of `<workers>`.
 * @param {string} file
 * @param {boolean} ofWorkers
 */
export function readFlameGraph(file, ofWorkers) {
  const script =
    process.env.FLAMEGRAPH ?? "/usr/share/perl5/Devel/NYTProf/flamegraph.pl";
  const svg = run("perl", script, "--minwidth=0", "--width=100000000", file);
  const box =
    /<title>(.*) \(([\d,]+) samples.*<\/title><rect x="([\d.]+)" y="([\d.]+)"/g;
  const boxes = [...svg.matchAll(box)];
  const levels = [...new Set(boxes.map((match) => Number(match[4])))];
  levels.sort((a, b) => b - a);
  const frames = boxes
    .map(([, name, length, x, y]) => ({
      name: name.replaceAll(/&\w+;/g, ""),
      start: Number(x),
      length: number(length),
      depth: levels.indexOf(Number(y)) - 1,
    }))
    .filter(({ depth }) => depth >= 0);
  const edge =
    frames.find(({ name }) => /^\W*workers\W*$/.test(name))?.start ?? Infinity;
  const side = frames.filter(({ start }) => start >= edge === ofWorkers);
  return timesOfFrames(side, 1e-6);
}

/**
 * The nodes that Graphviz drew, inside the workers' cluster or outside it.
 * @param {string} file
 * @param {boolean} ofWorkers
 */
export function readDot(file, ofWorkers) {
  /** @type {{objects: any[]}} */
  const { objects } = JSON.parse(run("dot", "-Tjson", file));
  const workers = objects.find((object) => object.nodes)?.nodes ?? [];
  return objects
    .filter((node) => node.self && workers.includes(node._gvid) === ofWorkers)
    .map((node) => ({
      name: node._ldraw_.find((/** @type {any} */ step) => step.text).text,
      self: node.self / 1e6,
      total: node.total / 1e6,
    }));
}
