import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { fractions, KILL_SWITCH } from "../build/helpers.ts";
import { rounds } from "../support/rounds.ts";
import { assertNothingLost, assertRecovers, LINE, undisturbed, withEarlierRelease } from "./disturbed.ts";

const KILLED = 137;

/** The requests of each stage. The command is killed at one of them, once the server has acted on it. */
const STAGES = [
  /^POST .*\/branch\//,
  /\.gz$/,
  /^PUT/,
  /\/commit\/build/,
  /\/resolve\/.*parquet/,
  /^POST .*\/tag\//,
  /\/commit\/main/,
  /^DELETE/,
];

/** Each starts the command again and again in one folder, and yields how each run ended. */
const KILLERS = [killAtRequests, killAtWrites, killAtMoments];

Deno.test("release ends in the same state after kill -9", async () => {
  const calm = await undisturbed();
  let kills = 0, seed = 0;
  for (; kills < rounds(10); seed++) {
    await using here = await withEarlierRelease();
    for await (const { code, stderr } of KILLERS[seed % KILLERS.length](here, calm, seed)) {
      assertNothingLost(here);
      if (code === 0) break;
      assert.equal(code, KILLED, `seed ${seed}: ${stderr}`);
      kills++;
    }
    await assertRecovers(here, calm);
    assert.ok(seed < kills, "Too few runs were killed");
  }
  console.log(`${kills} kills in ${seed} releases`);
});

async function* killAtRequests(here, { requests }, seed) {
  const places = fractions(STAGES.length, seed);
  for (const [index, stage] of STAGES.entries()) {
    // Earlier runs have done some of the requests, so the later ones might never come.
    let left = 1 + Math.floor(places[index] * requests.filter((request) => stage.test(request)).length / 3);
    const command = here.start(LINE), isDue = (request) => stage.test(request) && --left === 0;
    here.hub.fault = async ({ method, url }, proceed) => {
      if (isDue(`${method} ${url.pathname}`)) await (proceed(), command.kill());
    };
    here.dumps.fault = async ({ path, start }) => void (start > 0 && isDue(path) && await command.kill());
    yield await command.finished;
  }
}

async function* killAtWrites(here, { changes }, seed) {
  for (const fraction of fractions(6, seed)) {
    yield await here.start(LINE, { KILL_AT: `${Math.ceil(fraction * changes / 3)}` }, KILL_SWITCH).finished;
  }
}

async function* killAtMoments(here, { milliseconds }, seed) {
  for (const fraction of fractions(6, seed)) {
    const command = here.start(LINE);
    await sleep((0.15 + fraction / 3) * milliseconds);
    yield await command.kill();
  }
}
