// Reads every export with its real reader, and compares each function's self
// and total time with prof_functions(). With proftree installed in R_LIBS:
//
//   npm ci && npm run exports
//
// It needs go, perl, callgrind_annotate, dot and chromium (or CHROMIUM),
// flamegraph.pl (Debian's, or FLAMEGRAPH), and R's jsonlite, profvis and
// proftools.
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../browser/chromium.js";
import * as programs from "./programs.js";
import { differences } from "./times.js";
import * as viewers from "./viewers.js";

/** @typedef {import("./times.js").Time} Time */

/**
 * @typedef {object} Case A profile that export.R wrote.
 * @property {string} name
 * @property {string} path of its files, less their endings
 * @property {number} runs
 * @property {Time[]} main
 * @property {Time[] | null} workers
 * @property {Record<string, Time[]> & {interval: number}} log
 */

/**
 * @param {string} title
 * @param {Time[]} found
 * @param {Time[]} expected
 * @param {import("./times.js").Rules} [rules]
 */
function compare(title, found, expected, rules = {}) {
  const problems = differences(found, expected, rules);
  if (found.length === 0) problems.unshift("nothing was read");
  const verdict = problems.length > 0 ? "FAIL" : "ok  ";
  console.log(`${verdict} ${title} (${expected.length} functions)`);
  for (const problem of problems.slice(0, 8)) console.log(`       ${problem}`);
  if (problems.length > 0) process.exitCode = 1;
}

// Folded stacks change some punctuation, and flamegraph.pl more of it.
const letters = (/** @type {string} */ name) =>
  name.replaceAll(/[<>&";:()_ ]/g, "");

/** @param {Case} profile */
function checkPrograms({ name, path, main, workers }) {
  for (const expected of workers ? [main, workers] : [main]) {
    const ofWorkers = expected === workers;
    const title = ofWorkers ? `${name}, workers` : name;
    const measure = ofWorkers ? "workers" : "time";
    const read = {
      pprof: programs.readPprof(`${path}.pprof`, measure),
      callgrind_annotate: programs.readCallgrind(`${path}.callgrind`, measure),
      dot: programs.readDot(`${path}.dot`, ofWorkers),
    };
    for (const [reader, found] of Object.entries(read)) {
      compare(`${title}: ${reader}`, found, expected);
    }
    const boxes = programs.readFlameGraph(`${path}.folded`, ofWorkers);
    compare(`${title}: flamegraph.pl`, boxes, expected, { rename: letters });
  }
}

/** @param {Case} profile */
function checkLog({ name, runs, log }) {
  // Each of a function's call paths may be off by under one interval, and
  // summaryRprof() rounds to milliseconds.
  const slack = (/** @type {number} */ time) =>
    0.5 + log.interval * (1 + 1.5 * Math.sqrt(time / log.interval));
  const rename = (/** @type {string} */ text) => text.replaceAll(" ", "_");
  compare(`${name}: prof_read`, log.prof_read, log.expected, {
    runs,
    slack,
    rename,
  });
  for (const reader of ["summaryRprof", "profvis", "proftools"]) {
    compare(`${name}: ${reader}`, log[reader], log.prof_read, {
      slack: () => (reader === "summaryRprof" ? 0.501 : 0.001),
      rename,
    });
  }
}

/**
 * @param {Case} profile
 * @param {import("playwright-core").Browser} browser
 */
async function checkViewers({ name, path, runs, main, workers }, browser) {
  viewers.checkSpeedscopeSchema(`${path}.speedscope.json`);
  const inDevTools = await viewers.readInDevTools(`${path}.trace.json`);
  const open = (/** @type {string} */ ending) =>
    viewers.readInSpeedscope(browser, `${path}.${ending}`, inDevTools.length);
  const read = {
    "trace in DevTools": inDevTools,
    "trace in speedscope": await open("trace.json"),
    speedscope: await open("speedscope.json"),
  };
  for (const [reader, [first, ...others]] of Object.entries(read)) {
    // A trace has whole microseconds, and speedscope shows two decimals.
    const shown = (/** @type {number} */ time) => (time >= 1000 ? 5 : 0.01);
    const slack = (/** @type {number} */ time) =>
      0.003 +
      0.005 * Math.sqrt(time) +
      (first === inDevTools[0] ? 0 : shown(time));
    compare(`${name}: ${reader}`, first, main, { runs, slack });
    if (workers) {
      const isCode = (/** @type {Time} */ time) =>
        !/^<(workers|top level)>$/.test(time.name);
      const [found, expected] = [others.flat(), workers].map((times) =>
        times.filter(isCode),
      );
      compare(`${name}, workers: ${reader}`, found, expected, { runs, slack });
    }
  }
}

using folder = mkdtempDisposableSync(join(tmpdir(), "proftree-exports-"));
await using browser = await launchChromium();
const script = join(import.meta.dirname, "export.R");
execFileSync("Rscript", [script, folder.path], { stdio: "inherit" });
/** @type {Case[]} */
const cases = JSON.parse(readFileSync(join(folder.path, "cases.json"), "utf8"));
for (const profile of cases) {
  checkPrograms(profile);
  checkLog(profile);
  await checkViewers(profile, browser);
}
