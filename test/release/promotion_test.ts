import assert from "node:assert/strict";
import { parquetWriteBuffer } from "hyparquet-writer";
import { cardOf, ENTITIES, filesAt, FIRST, SECOND, stateOf, world, writesIn } from "./helpers.ts";

const foreignTable = (rows) =>
  new Uint8Array(parquetWriteBuffer({ columnData: [{ name: "id", data: Array(rows).fill("Q1"), type: "STRING" }] }));

Deno.test("promotion over another publisher's repos refuses with every reason, and each can be overridden", async () => {
  await using here = await world({ [FIRST]: ENTITIES.map((entity, i) => i ? entity : { ...entity, novel: 1 }) });
  const { hub } = here,
    old = { "all/a.parquet": foreignTable(500), "all/b.parquet": foreignTable(600), LICENSE: "CC0" };
  const entities = hub.create("mill-org/wikidata-entities").put(old), before = filesAt(entities, "main");
  const env = { WIKIDATA_PREVIOUS_RELEASE: "20260507" }, owner = "--hub-user mill-org";
  const stderr = await here.refuses(
    `release ${FIRST} --limit 100 ${owner}`,
    /is not promoted, and main is as it was/,
    env,
  );
  assert.match(stderr, /set 1 value aside.*--accept-quarantine/);
  assert.match(stderr, /trial or a subset.*--accept-partial to replace it: mill-org\/wikidata-entities\./);
  assert.match(stderr, /--accept-fewer-rows if that is right: mill-org\/wikidata-entities \(\d+ against 1,100\)\./);
  assert.ok([...hub.repos.values()].every((repo) => repo.tags.size === 0 && !repo.tree().has("README.md")));
  await here.refuses(`release ${FIRST} ${owner}`, /holds a build with other options \(--limit 100\)/, env);

  const promote =
    `promote-release ${FIRST} 20260507 main ${owner} --accept-quarantine --accept-partial --accept-fewer-rows`;
  hub.requests = [];
  const plan = await here.run(`${promote} --dry-run`);
  assert.match(
    plan,
    /wikidata-entities: tag main as 20260507; on main, write 1 file, delete 2 .* delete build-20260928/,
  );
  assert.deepEqual(writesIn(hub), []);

  // One branch that someone has changed holds back the whole set.
  const labels = here.repo("wikidata-labels", "mill-org"), state = stateOf(hub);
  labels.put({ "en/extra.parquet": "rows" }, `build-${FIRST}`);
  await here.refuses(promote, /not finalised in mill-org\/wikidata-labels\. Run `wikimill finalise-release/);
  await here.run(`finalise-release ${FIRST} ${owner}`);
  assert.deepEqual(stateOf(hub), state);

  await here.run(promote);
  assert.deepEqual(filesAt(entities, "20260507"), before);
  assert.deepEqual(Object.keys(filesAt(entities, FIRST)), [
    ".gitattributes",
    "LICENSE",
    "README.md",
    "all/part-0-of-1.parquet",
  ]);
  assert.deepEqual([...labels.tags.keys()], [FIRST]);
  assert.match(cardOf(labels), /It is a trial/);
  await here.refuses(`release ${FIRST} ${owner} --releases-dir full`, /is on a trial or a subset/);
});

Deno.test("promotion weighs a release against the card of the one before", async () => {
  await using here = await world({ [FIRST]: ENTITIES.slice(0, 60), [SECOND]: ENTITIES });
  await here.run(`release ${SECOND}`);
  const stderr = await here.refuses(`release ${FIRST}`, /Main has the newer release 20261005\. Add --accept-older/);
  assert.match(stderr, /fewer rows .*miller\/wikidata-entities \(\d+ against \d+\)/);

  // A tag that exists does not vouch for what was put on main after it.
  const claims = here.repo("wikidata-claims").put({ "all/late.parquet": "no Parquet" });
  const promote = `promote-release ${FIRST} ${SECOND} --accept-older`;
  await here.refuses(promote, /Cannot count the rows on main of miller\/wikidata-claims/);
  await here.refuses(`${promote} --accept-fewer-rows`, /no tag holds, and the tag 20261005 is taken/);
  claims.tag(FIRST);
  await here.refuses(`${promote} --accept-fewer-rows`, /The tag 20260928 is on other files/);
});

Deno.test("files that the Hub does not list as sent are not deleted", async () => {
  await using here = await world({ [FIRST]: ENTITIES });
  here.hub.fault = ({ url }, proceed) => {
    const { json, ...reply } = proceed();
    if (!url.pathname.includes("/tree/")) return;
    return {
      ...reply,
      json: json.map((entry) => ({ ...entry, lfs: entry.lfs && { ...entry.lfs, oid: "0".repeat(64) } })),
    };
  };
  await here.refuses(`run-release ${FIRST}`, /does not list .* as it was sent/);
  assert.equal(here.local(/\.parquet$/).length, JSON.parse(here.text(`releases/${FIRST}/manifest.json`)).files.length);

  here.hub.fault = () => {};
  await here.run(`run-release ${FIRST}`);
  await here.refuses(`run-release ${FIRST} --hub-user mill-org`, /is gone, .* uploaded for another --hub-user/);
});
