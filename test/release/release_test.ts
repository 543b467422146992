import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { sampleEntities } from "../build/helpers.ts";
import { READ_TOKEN, TOKEN } from "../support/stand_in_hub.ts";
import { injectOnce } from "../support/stand_in_hub/faults.ts";
import { ENTITIES, filesAt, FIRST, MAIN_REPOS, REPOS, SECOND, stateOf, world, writesIn } from "./helpers.ts";

/** More entities, and no German, so that main has files to lose. */
const LATER = [...ENTITIES, ...sampleEntities(60, 2).filter(({ id }) => !ENTITIES.some((old) => old.id === id))]
  .map((entity) => ({ ...entity, aliases: { en: entity.aliases?.en ?? [{ language: "en", value: entity.id }] } }));

Deno.test("two releases in a row, through every fault of the Hub, and a rollback", async (t) => {
  await using here = await world({ [FIRST]: ENTITIES, [SECOND]: LATER });
  const { hub, repo } = here;
  Object.assign(hub, { pageSize: 3, partSize: 5000 });

  await t.step("the first is uploaded once, tagged, and gone from the disk", async () => {
    assert.match(await here.run(`release ${FIRST} 20260507`), /Release 20260928 is on main and tagged .* 14 repos/);
    await here.assertPublished("main", ENTITIES);
    const stored = [...hub.repos.values()].flatMap(({ objects }) => [...objects.values()]);
    assert.equal(hub.storage.bytesReceived, stored.reduce((total, { length }) => total + length, 0));
    assert.deepEqual(here.local(/\.parquet$|\.gz|work|wikidata-/), []);
    assert.ok(REPOS.every((name) => !repo(name).isPrivate));
  });

  await t.step("the second replaces it in one commit", async () => {
    const waiting = injectOnce(hub);
    waiting.delete("createRace");
    await here.run(`release latest ${FIRST} --accept-fewer-rows`);
    assert.deepEqual([...waiting], []);
    await here.assertPublished("main", LATER);
    await here.assertPublished(FIRST, ENTITIES);
    for (const one of REPOS.map((name) => repo(name))) {
      assert.deepEqual([[...one.branches.keys()], [...one.tags.keys()]], [["main"], [FIRST, SECOND]]);
      assert.equal(one.resolve(SECOND), one.resolve("main"));
      assert.deepEqual(one.log().filter((title) => title !== "Seed"), [
        `Release ${SECOND}`,
        `Release ${FIRST}`,
        "initial commit",
      ]);
    }
    assert.equal(REPOS.filter((name) => repo(name).tree().has("NOTES.txt")).length, 1);
  });

  await t.step("a rerun writes nothing, here or on another machine", async () => {
    hub.requests = here.dumps.requests = [];
    assert.match(await here.run(`release ${SECOND}`), /is already tagged/);
    assert.match(await here.run(`release ${SECOND} --releases-dir elsewhere`), /is already tagged/);
    assert.deepEqual(writesIn(hub), []);
  });

  await t.step("rollback restores the first without an upload", async () => {
    const before = stateOf(hub);
    await here.refuses("rollback 20250101", /Their tags are 20260928, 20261005/);
    assert.match(await here.run(`rollback ${FIRST} --dry-run`), /Would roll 14 repos back/);
    assert.deepEqual(stateOf(hub), before);
    hub.storage.bytesReceived = 0;
    await here.run(`rollback ${FIRST}`);
    for (const one of REPOS.map((name) => repo(name))) {
      const { "NOTES.txt": _, ...main } = filesAt(one, "main");
      assert.deepEqual(main, filesAt(one, FIRST));
      assert.deepEqual(filesAt(one, SECOND), before[one.id][SECOND]);
    }
    assert.equal(hub.storage.bytesReceived, 0);
  });
});

Deno.test("the recipes, one at a time, leave their markers and the same release", async () => {
  await using here = await world({ [FIRST]: ENTITIES });
  const folder = `releases/${FIRST}`, env = { WIKIDATA_RELEASE: FIRST, WIKIDATA_PREVIOUS_RELEASE: "" };
  injectOnce(here.hub, ["createRace"]);
  await here.run(`download-dump ${FIRST}`);
  here.dumps.requests = [];
  assert.match(await here.run("split-dump --chunk-size 100k", env), /split: \d+ chunks, 120 entities/);
  const chunks = here.text(`${folder}/data/manifest.jsonl`).trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(chunks.reduce((total, { rows }) => total + rows, 0), 120);
  assert.equal(here.text(`${folder}/data/split.done`), `${chunks.length} chunks, 120 entities\n`);
  Deno.removeSync(here.at(folder, "dump"), { recursive: true });
  const [, main, scholar] = /main: (\d+) entities.*\nscholar: (\d+) entities/.exec(
    await here.run("route-release", env),
  );
  assert.ok(+scholar > 0 && +main + +scholar === 120);

  await here.refuses(`finalise-release ${FIRST}`, /Run `wikimill run-release 20260928 main` first/);
  await here.run("run-release --private", { ...env, WIKIDATA_SCHOLAR: "1" });
  assert.deepEqual([...here.hub.repos.keys()].filter((id) => !id.includes("scholar")), []);
  assert.deepEqual(here.local(/\/wikidata-[^/]*$/).map((path) => path.split("/")[2]), MAIN_REPOS.toSorted());
  await here.run(`run-release ${FIRST} main --keep-files`, { WIKIDATA_SCHOLAR: "1", WIKIDATA_RELEASE: SECOND });
  await here.assertPublished(`build-${FIRST}`, ENTITIES);
  await here.refuses(`promote-release ${FIRST} 20260507`, /not finalised.*finalise-release 20260928 main/);

  await here.run(`finalise-release ${FIRST}`);
  assert.ok(
    existsSync(here.at(folder, "state/finalise.done")) && !existsSync(here.at(`${folder}-scholar/state/finalise.done`)),
  );
  await here.run("promote-release main", env);
  const { state, steps } = JSON.parse(await here.run("status --json", env));
  assert.equal(state, "stopped");
  assert.deepEqual(steps.filter((step) => step.state === "waiting").map(({ step, set }) => `${step} ${set}`), [
    "finalise scholar",
    "promote scholar",
  ]);
  await here.run(`release ${FIRST}`);
  await here.assertPublished(FIRST, ENTITIES);
  assert.equal(here.local(/\/wikidata-[^/]*$/).length, 7);
  assert.deepEqual(here.dumps.requests, []);
  assert.ok(REPOS.every((name) => here.repo(name).isPrivate));
});

Deno.test("what is wrong with the token, the rights or the names is said before any long work", async () => {
  await using here = await world({ [FIRST]: ENTITIES });
  const line = `release ${FIRST}`;
  await here.refuses(line, /There is no Hub token/, { HF_TOKEN: "" });
  await here.refuses(line, /may only read/, { HF_TOKEN: READ_TOKEN });
  await here.refuses(line, /token has a space/, { HF_TOKEN: `${TOKEN}\nmore` });
  await here.refuses(`${line} --hub-url ${here.dumps.url}`, /did not answer as the Hub does/);
  await here.refuses(`${line} --format bz2`, /has no md5 .* Try --format gz/);
  await here.refuses(`${line} --hub-user strangers`, /403 Forbidden/);
  await here.refuses(`${line} --hub-user ../up`, /is no name of a Hub repo/);
  await here.refuses("release ../up", /is no release/);
  await here.refuses(line, /from 1 to 3/, { WIKIDATA_DUMP_CONNECTIONS: "4" });
  Deno.writeTextFileSync(here.at("token"), `\ufeff${TOKEN}\r\n`);
  await here.refuses(`release ${SECOND} --hf-home .`, /has no md5 for wikidata-20261005-all.json.gz/, { HF_TOKEN: "" });
  assert.equal(here.hub.repos.size, 0);

  here.hub.create("miller/wikidata-labels").put({ "en/old.parquet": "rows" });
  await here.refuses(line, /Main has files that no tag holds. Name their release with --previous/);
  await here.refuses(`${line} old --private`, /exists and is public/);
  assert.ok(here.dumps.bytesSent < 1000);

  const huge = { "content-range": `bytes 0-0/${2 ** 52}`, etag: '"huge"' };
  here.dumps.fault = ({ path }) => path.endsWith(".gz") ? { status: 206, headers: huge } : undefined;
  await here.refuses(`${line} old`, /needs about .* are free.*--skip-disk-check/);
  await here.refuses(`download-dump ${FIRST}`, /needs about .* are free/);
});
