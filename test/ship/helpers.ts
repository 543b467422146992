import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { OFFLINE } from "../../tasks/ship/smoke.ts";
import { chunksIn, item, ndjson, until } from "../build/helpers.ts";

export const execute = promisify(execFile);

/** Long enough for a build not to wait for more before it starts. */
const INPUT = ndjson(Array.from({ length: 50 }, (_, i) => item(`Q${i + 1}`, "x".repeat(200_000))));
const PIPED_BUILD = ["build", "-", "--out", "out", "--chunk-size", "1MB"];

/** Starts `command` with `INPUT` in a pipe that stays open until `endInput`. */
async function startPiped([program, ...args], cwd) {
  const child = new Deno.Command(program, { args, cwd, env: OFFLINE, stdin: "piped", stdout: "piped", stderr: "piped" })
    .spawn();
  const input = child.stdin.getWriter();
  await input.write(Buffer.from(INPUT)).catch(() => {});
  let isRunning = true;
  const finished = child.output().then(({ code, signal, stdout, stderr }) => {
    isRunning = false;
    return { code, signal, stdout: Buffer.from(stdout).toString(), stderr: Buffer.from(stderr).toString() };
  });
  return { child, finished, isRunning: () => isRunning, endInput: () => input.close().catch(() => {}) };
}

/** A build into `cwd/out` that has made some chunks, and waits for more input. */
export async function startWaitingBuild(command, cwd, flags = []) {
  const run = await startPiped([...command, ...PIPED_BUILD, ...flags], cwd);
  await until(run, () => chunksIn(`${cwd}/out`) > 0);
  return run;
}

/** Runs that build again, to its end. */
export async function assertResumes(command, cwd) {
  const run = await startPiped([...command, ...PIPED_BUILD], cwd);
  await run.endInput();
  const { code, stdout, stderr } = await run.finished;
  assert.equal(code, 0, stderr);
  assert.match(stderr, /Continuing after \d+ chunk/);
  assert.match(stdout, /^Built out .* 50 entities/);
}
