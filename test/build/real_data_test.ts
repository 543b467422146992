import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { isMissing } from "../input/helpers.ts";
import { entitiesOf } from "../support/reference.ts";
import { assertTables } from "../support/tables.ts";
import { site } from "./helpers.ts";

const DATA = fileURLToPath(new URL("../../../shared/data/wikidata", import.meta.url));
const ignore = !existsSync(DATA) || isMissing("bzip2");
const ODDITIES = ignore ? [] : readdirSync(`${DATA}/oddities`).sort();

const oddity = (name) => `${DATA}/oddities/${name}`;

function entitiesIn(path) {
  const bytes = path.endsWith(".bz2")
    ? execFileSync("bzip2", ["-dc", path], { maxBuffer: Infinity })
    : Deno.readFileSync(path);
  return entitiesOf(new TextDecoder().decode(path.endsWith(".gz") ? gunzipSync(bytes) : bytes));
}

async function assertBuilds(paths) {
  using here = site();
  await here.build([...paths, "--strict"]);
  await assertTables(here.out, paths.flatMap(entitiesIn));
  return here.manifest().counts;
}

Deno.test("build gives the reference's rows for real dump lines and API answers", { ignore }, async () => {
  const counts = await assertBuilds([`${DATA}/entities.json.gz`, `${DATA}/api-entities.json.gz`]);
  assert.deepEqual([counts.entities, counts.repeatedIds], [1932, 0]);
});

Deno.test("build gives the reference's rows for every real oddity", { ignore }, async () => {
  // Files share a build unless they share an id, which would hide the rows of one of them.
  const builds = [];
  for (const path of ODDITIES.filter((name) => !/lexeme|^philippesaade/.test(name)).map(oddity)) {
    const ids = new Set(entitiesIn(path).map(({ id }) => id));
    let build = builds.find((build) => build.ids.isDisjointFrom(ids));
    if (!build) builds.push(build = { ids, paths: [] });
    build.ids = build.ids.union(ids);
    build.paths.push(path);
  }
  let stubs = 0;
  for (const { paths } of builds) stubs += (await assertBuilds(paths)).missingStubs;
  assert.equal(stubs, 3);
});

Deno.test("build names real lexemes, and sets them aside with --skip-invalid", { ignore }, async () => {
  using here = site();
  await here.refuses([oddity("lexeme-L1883.json")], /lexeme-L1883\.json, line 3.*L1883 is a lexeme.*--skip-invalid/);

  const paths = ODDITIES.filter((name) => name.includes("lexeme")).map(oddity);
  const { lexeme, other } = Object.groupBy(paths.flatMap(entitiesIn), ({ type }) => type === "lexeme" ? type : "other");
  await here.build([...paths, "--skip-invalid"]);
  await assertTables(here.out, other);
  assert.deepEqual((await here.quarantine()).map(({ id, raw }) => [id, JSON.parse(raw)]), lexeme.map((l) => [l.id, l]));
});
