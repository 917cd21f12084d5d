// Starts the Chromium that is on the PATH, or that CHROMIUM names.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function launchChromium() {
  const executablePath =
    process.env.CHROMIUM ??
    (process.env.PATH ?? "")
      .split(delimiter)
      .map((folder) => join(folder, "chromium"))
      .find((path) => existsSync(path));
  if (!executablePath) throw new Error("Install chromium, or set CHROMIUM.");
  const offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", offline],
  });
}
