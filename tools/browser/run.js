// Checks the installed package's viewer in Chromium:
//   R_LIBS=library npm test [-- pattern of test names]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const here = import.meta.dirname;
using folder = mkdtempDisposableSync(join(tmpdir(), "proftree-browser-"));
execFileSync("Rscript", [join(here, "fixtures.R"), folder.path], {
  stdio: "inherit",
});
const { status } = spawnSync(
  process.execPath,
  [
    "--test",
    "--test-concurrency=1",
    "--test-reporter=spec",
    ...process.argv.slice(2).map((name) => `--test-name-pattern=${name}`),
    join(here, "*.test.js"),
  ],
  { stdio: "inherit", env: { ...process.env, PROFTREE_PAGES: folder.path } },
);
process.exitCode = status ?? 1;
