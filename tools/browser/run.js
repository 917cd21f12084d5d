// Checks the installed package's viewer in Chromium:
//   R_LIBS=library npm test [-- pattern of test names]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const here = import.meta.dirname;
const folder = mkdtempSync(join(tmpdir(), "proftree-browser-"));
try {
  execFileSync("Rscript", [join(here, "fixtures.R"), folder], {
    stdio: "inherit",
  });
  const tests = readdirSync(here).filter((name) => name.endsWith(".test.js"));
  const { status } = spawnSync(
    process.execPath,
    [
      "--test",
      "--test-concurrency=1",
      "--test-reporter=spec",
      ...process.argv.slice(2).map((name) => `--test-name-pattern=${name}`),
      ...tests.map((name) => join(here, name)),
    ],
    { stdio: "inherit", env: { ...process.env, PROFTREE_PAGES: folder } },
  );
  process.exitCode = status ?? 1;
} finally {
  rmSync(folder, { recursive: true });
}
