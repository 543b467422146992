import assert from "node:assert/strict";
import { fractions, sampleEntities } from "../build/helpers.ts";
import { FIRST, gzipDump, KILL_SWITCH, REPOS, SECOND, stateOf, world } from "./helpers.ts";

const SEED = Number(Deno.env.get("SEED") ?? 1);
const DUMP = gzipDump(sampleEntities(400, 3), 0);
const LINE = `release ${SECOND} ${FIRST} --accept-fewer-rows --chunk-size 100k --file-size 20k --commit-size 10k`;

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

async function withEarlierRelease() {
  const here = await world();
  here.dumps.putRelease(SECOND, "gz", DUMP);
  // Some repos are new, and must not get the earlier release's tag.
  for (const name of REPOS.slice(3)) {
    here.hub.create(`miller/${name}`).put({ "xx/old.parquet": name, "README.md": "old" });
  }
  return here;
}

Deno.test("release ends in the same state after kill -9", async (t) => {
  await using calm = await withEarlierRelease();
  const { code, stderr } = await calm.start(LINE, { KILL_AT: "Infinity" }, KILL_SWITCH).finished;
  assert.equal(code, 0, stderr);

  for (
    const [name, disturb] of Object.entries({ "at requests": killAtRequests, "at writes to the disk": killAtWrites })
  ) {
    await t.step(name, async () => {
      await using here = await withEarlierRelease();
      await disturb(here, calm, Number(/(\d+) changes/.exec(stderr)[1]));
      await here.run(LINE);
      assert.deepEqual(stateOf(here.hub), stateOf(calm.hub));
      assert.deepEqual(here.local(/./), calm.local(/./));
      const chunks = `releases/${SECOND}/data/manifest.jsonl`;
      assert.equal(here.text(chunks), calm.text(chunks));
      assert.ok(here.hub.storage.bytesReceived < 1.2 * calm.hub.storage.bytesReceived);
    });
  }
});

async function killAtWrites(here, _, changes) {
  for (const fraction of fractions(4, SEED)) {
    const { code, stderr } = await here.start(LINE, { KILL_AT: `${Math.ceil(fraction * changes / 3)}` }, KILL_SWITCH)
      .finished;
    assertNothingLost(here);
    if (code === 0) return;
    assert.equal(code, 137, stderr);
  }
}

async function killAtRequests(here, calm) {
  const seen = [...calm.hub.requests, ...calm.dumps.requests.filter(({ start }) => start > 0).map(({ path }) => path)];
  const places = fractions(STAGES.length, SEED);
  for (const [index, stage] of STAGES.entries()) {
    // Earlier runs have done some of the requests, so the later ones might never come.
    let left = 1 + Math.floor(places[index] * seen.filter((request) => stage.test(request)).length / 3);
    const command = here.start(LINE), isDue = (request) => stage.test(request) && --left === 0;
    here.hub.fault = async ({ method, url }, proceed) => {
      if (isDue(`${method} ${url.pathname}`)) await (proceed(), command.kill());
    };
    here.dumps.fault = async ({ path, start }) => void (start > 0 && isDue(path) && await command.kill());
    const { code, stderr } = await command.finished;
    assert.equal(code, 137, `${stage}: ${stderr}`);
    assertNothingLost(here);
  }
  here.hub.fault = here.dumps.fault = () => {};
}

/** At any moment, main has the old table or the old table has its tag. */
function assertNothingLost(here) {
  for (const repo of REPOS.slice(3).map((name) => here.repo(name))) {
    assert.ok(repo.tree(repo.tags.has(FIRST) ? FIRST : "main").has("xx/old.parquet"));
  }
}
