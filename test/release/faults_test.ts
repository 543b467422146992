import assert from "node:assert/strict";
import { CAN_MOUNT, KILL_SWITCH, onDisk } from "../build/helpers.ts";
import { assertRecovers, FOLDER, LINE, undisturbed, withEarlierRelease } from "./disturbed.ts";
import { NEVER, SECOND, writesIn } from "./helpers.ts";

const calm = await undisturbed();

Deno.test("release carries on after a disk that is full, or read-only", { ignore: !CAN_MOUNT }, async () => {
  await using here = await withEarlierRelease();
  await here.refuses(LINE, /Read-only file system.*out\/.*Make it writable/, {}, onDisk("ro"));
  Deno.removeSync(here.at("out"));
  await here.refuses(LINE, /needs about .* are free/, {}, onDisk("size=300k"));
  Deno.removeSync(here.at("out"), { recursive: true });
  assert.deepEqual(writesIn(here.hub), []);

  const full = /No space left.*out\/.*Free some disk space/;
  await here.refuses(`${LINE} --skip-disk-check`, full, {}, onDisk("size=300k"));
  assert.match(await here.run(`status ${SECOND} --releases-dir out`), /split +stopped/);
  await assertRecovers(here, calm);
});

Deno.test("release carries on after a power cut has torn its records, and after a worker has died", async () => {
  await using here = await withEarlierRelease();
  const tear = (path) => Deno.writeTextFileSync(here.at(FOLDER, path), '{"chunk":7,"ro\0\0\0', { append: true });
  assert.equal((await here.start(LINE, { KILL_AT: "25" }, KILL_SWITCH).finished).code, 137);
  ["work/chunks.jsonl", "data/manifest.jsonl", "state/activity.json"].forEach(tear);
  assert.match(await here.run(`status ${SECOND} --releases-dir out`), /: stopped/);

  const command = here.start(LINE);
  here.hub.fault = async ({ url }) => void (url.pathname.includes("/commit/") && await command.kill());
  assert.equal((await command.finished).code, 137);
  tear("work/milled.jsonl");
  here.hub.fault = () => {};
  const { code, stderr } = await here.start(LINE, { WORKER_DIES_IN: "millRange" }, KILL_SWITCH).finished;
  assert.equal(code, 1);
  assert.match(stderr, /^error: A worker died: .*same command again/m);
  await assertRecovers(here, calm);
});

Deno.test("release gives up on a server that stays silent, and outlasts one that stalls", async () => {
  await using here = await withEarlierRelease();
  const hurried = { WIKIMILL_STALL_TIMEOUT: "1", WIKIMILL_RETRIES: "0" };
  const silent = /was silent for 1.*Gave up after 1 attempt: run the same command again/;
  here.dumps.fault = ({ start }) => start > 0 ? NEVER : undefined;
  await here.refuses(LINE, silent, hurried);
  here.dumps.fault = () => {};
  here.hub.fault = ({ method }) => method === "PUT" ? NEVER : undefined;
  await here.refuses(LINE, silent, hurried);

  // The Hub acts on each of these, and never answers.
  const stalls = new Set([/^PUT/, /\/commit\/build/, /\/commit\/main/, /^POST .*\/tag\//]);
  here.hub.fault = ({ method, url }, proceed) =>
    stalls.delete(stalls.values().find((stall) => stall.test(`${method} ${url.pathname}`)))
      ? (proceed(), NEVER)
      : undefined;
  await here.run(LINE, { WIKIMILL_STALL_TIMEOUT: "1" });
  assert.equal(stalls.size, 0);
  await assertRecovers(here, calm);
});
