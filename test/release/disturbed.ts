/** One release over an earlier one, for tests that disturb it and compare the outcome with an undisturbed run's. */
import assert from "node:assert/strict";
import { KILL_SWITCH, sampleEntities } from "../build/helpers.ts";
import { FIRST, gzipDump, REPOS, SECOND, stateOf, world } from "./helpers.ts";

const DUMP = gzipDump(sampleEntities(400, 3), 0);
/** The other repos are new, and must not get the earlier release's tag. */
const EARLIER = REPOS.slice(3);

export const FOLDER = `out/${SECOND}`;
export const LINE = `release ${SECOND} ${FIRST} --releases-dir out --accept-fewer-rows ` +
  "--chunk-size 100k --file-size 20k --commit-size 10k";

export async function withEarlierRelease() {
  const here = await world();
  here.dumps.putRelease(SECOND, "gz", DUMP);
  for (const name of EARLIER) here.hub.create(`miller/${name}`).put({ "xx/old.parquet": name, "README.md": "old" });
  return here;
}

function outcomeOf(here) {
  return { hub: stateOf(here.hub), paths: here.local(/./), chunks: here.text(`${FOLDER}/data/manifest.jsonl`) };
}

export async function undisturbed() {
  await using here = await withEarlierRelease();
  const began = performance.now();
  const { code, stderr } = await here.start(LINE, { KILL_AT: "Infinity" }, KILL_SWITCH).finished;
  assert.equal(code, 0, stderr);
  return {
    milliseconds: performance.now() - began,
    outcome: outcomeOf(here),
    bytesUploaded: here.hub.storage.bytesReceived,
    changes: Number(/(\d+) changes/.exec(stderr)[1]),
    requests: [...here.hub.requests, ...here.dumps.requests.filter(({ start }) => start > 0).map(({ path }) => path)],
  };
}

/** At any moment, main has the old table or the old table has its tag. */
export function assertNothingLost(here) {
  for (const repo of EARLIER.map((name) => here.repo(name))) {
    assert.ok(repo.tree(repo.tags.has(FIRST) ? FIRST : "main").has("xx/old.parquet"));
  }
}

/** With the servers well again, the same command must finish the release, and send little twice. */
export async function assertRecovers(here, calm) {
  assertNothingLost(here);
  here.hub.fault = here.dumps.fault = () => {};
  await here.run(LINE);
  assert.deepEqual(outcomeOf(here), calm.outcome);
  assert.ok(here.hub.storage.bytesReceived < 1.2 * calm.bytesUploaded);
}
