#!/usr/bin/env node
// The npm package's command: runs the bundle in the Deno that came with it.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";

const require = createRequire(import.meta.url);
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** The executable itself, since the `deno` package's own launcher passes no signal on. */
function findDeno() {
  const platform = `${process.platform}-${process.arch}${process.platform === "linux" ? "-glibc" : ""}`;
  const found = createRequire(require.resolve("deno/package.json")).resolve(`@deno/${platform}/package.json`);
  return join(dirname(found), process.platform === "win32" ? "deno.exe" : "deno");
}

function fail(error) {
  console.error(
    `error: Cannot start Deno (${error.message.split("\n")[0]}). Install wikimill again with its optional ` +
      "dependencies, on macOS, Windows or a Linux with glibc.",
  );
  process.exit(1);
}

function launch() {
  const flags = require("../package.json").config.denoFlags.split(" ");
  const args = ["run", ...flags, require.resolve("../bundle/main.js"), ...process.argv.slice(2)];
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1", WIKIMILL_LAUNCHER: String(process.pid) };
  const child = spawn(findDeno(), args, { env, stdio: "inherit" }).on("error", fail);
  for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
  child.on("exit", (code, signal) => {
    // Ending by the same signal is what makes a shell's loop stop at Ctrl-C.
    if (SIGNALS.includes(signal)) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exit(code ?? 128 + constants.signals[signal]);
  });
}

try {
  launch();
} catch (error) {
  fail(error);
}
