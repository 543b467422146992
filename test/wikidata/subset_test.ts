import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { item, ndjson, sampleEntities, site, statement } from "../build/helpers.ts";
import { entitiesOf, latestRevisions, referenceTables } from "../support/reference.ts";
import { assertFolders, query } from "../support/tables.ts";

const REAL = fileURLToPath(new URL("../../../shared/data/wikidata/entities.json.gz", import.meta.url));
const ignore = !existsSync(REAL);
const real = ignore ? [] : entitiesOf(new TextDecoder().decode(gunzipSync(Deno.readFileSync(REAL))));

function valuesOf(entity, property) {
  const statements = (entity.claims?.[property] ?? []).filter(({ rank }) => rank !== "deprecated");
  return statements.map(({ mainsnak }) => mainsnak.datavalue?.value.id);
}

function withSubclasses(entities, roots) {
  const classes = new Set(roots), latest = [...latestRevisions(entities).values()];
  for (const superclass of classes) {
    for (const entity of latest) if (valuesOf(entity, "P279").includes(superclass)) classes.add(entity.id);
  }
  return [...classes];
}

const isInstanceOf = (classes) => (entity) => valuesOf(entity, "P31").some((value) => classes.includes(value));

/** Builds with `flags`, and compares with the reference for the entities and folders that should be kept. */
async function assertSubset(here, input, entities, flags, isInside, folders = /./) {
  const summary = await here.build([input, ...flags.split(" ")]);
  const expected = new Map([...referenceTables(entities, isInside)].filter(([folder]) => folders.test(folder)));
  assert.ok(expected.size > 0);
  await assertFolders(here.out, expected);
  return summary;
}

/** Few languages and sites make few files, and so a quick test. */
const FEW = "--languages en,fr --sites enwiki", FEW_FOLDERS = /\/(all|en|fr|mul|enwiki)$/;
const has = (map, ...keys) => (entity) => keys.some((key) => key in (entity[map] ?? {}));

for (
  const [flags, isInside, folders = FEW_FOLDERS] of [
    ["--languages EN --languages de --sites dewiki,frwiki", undefined, /\/(all|en|de|mul|dewiki|frwiki)$/],
    ["--tables claims_labels,entities --languages en", undefined, /(claims_labels|entities)\/(all|en|mul)$/],
    [`--instance-of q5,Q4167836 ${FEW}`, isInstanceOf(["Q5", "Q4167836"])],
    [`--has-property P18,P625 ${FEW}`, has("claims", "P18", "P625")],
    [`--has-sitelink dewiki ${FEW}`, has("sitelinks", "dewiki")],
    [
      `--sets main --has-property P18 --has-sitelink enwiki --instance-of Q5 ${FEW}`,
      (entity) => [has("claims", "P18"), has("sitelinks", "enwiki"), isInstanceOf(["Q5"])].every((is) => is(entity)),
    ],
  ]
) {
  Deno.test(`build ${flags} on real entities`, { ignore }, async () => {
    using here = site();
    await assertSubset(here, REAL, real, flags, isInside, folders);
  });
}

Deno.test("build --subclasses, --sets and --ids on real entities", { ignore }, async () => {
  const api = REAL.replace("entities.json", "api-entities.json");
  const entities = entitiesOf(new TextDecoder().decode(gunzipSync(Deno.readFileSync(api))));
  const roots = [...new Set(entities.flatMap((entity) => valuesOf(entity, "P279")))].filter(Boolean);
  const classes = withSubclasses(entities, roots), count = (is) => entities.filter(is).length;
  assert.ok(count(isInstanceOf(classes)) > count(isInstanceOf(roots)));
  using here = site({ "ids.txt": real.slice(100, 140).map(({ id }) => id).join("\n") });
  await assertSubset(
    here,
    api,
    entities,
    `--instance-of ${roots} --subclasses ${FEW}`,
    isInstanceOf(classes),
    FEW_FOLDERS,
  );
  here.clear();
  await assertSubset(here, api, entities, `--sets scholar ${FEW}`, (_, set) => set === "wikidata-scholar", FEW_FOLDERS);
  here.clear();
  await assertSubset(
    here,
    REAL,
    real,
    `--ids ids.txt ${FEW}`,
    (entity) => real.slice(100, 140).includes(entity),
    FEW_FOLDERS,
  );
});

function linked(id, property, value, { rank = "normal", ...members } = {}) {
  const claim = { ...statement(property, "wikibase-entityid", { id: value }), rank };
  return item(id, undefined, { claims: { [property]: [claim] }, ...members });
}

Deno.test("--subclasses follows cycles and later lines, but not deprecated or superseded statements", async () => {
  const entities = [
    ...[10, 20, 30, 40, 50, 60].map((number) => linked(`Q${number + 1}`, "P31", `Q${number}`)),
    linked("Q12", "P31", "Q10", { rank: "deprecated" }),
    linked("Q13", "P31", "Q10", { lastrevid: 1 }),
    linked("Q13", "P31", "Q60", { lastrevid: 2 }),
    linked("Q30", "P279", "Q20"),
    linked("Q20", "P279", "Q10"),
    linked("Q10", "P279", "Q30"),
    linked("Q40", "P279", "Q10", { rank: "deprecated" }),
    linked("Q50", "P279", "Q60", { lastrevid: 2 }),
    linked("Q50", "P279", "Q10", { lastrevid: 1 }),
    linked("P60", "P279", "Q10"),
  ];
  using here = site({ "in.json": ndjson(entities) });
  const isInside = ({ id }) => ["Q11", "Q21", "Q31"].includes(id);
  const summary = await assertSubset(
    here,
    "in.json",
    entities,
    "--instance-of Q10 --subclasses --chunk-size 600",
    isInside,
  );
  assert.match(summary, /Left out 11 entities that the filters do not match\nDropped 2 older copies/);
});

Deno.test("a list of ids is taken as people type it", async () => {
  const entities = ["Q1", "Q2", "Q3", "Q4", "Q5", "Q6", "P7", "Q8"].map((id) => item(id));
  const list = '\ufeff# mine\r\nq1\r\n\r\n  wd:Q2, "Q3"\r\nhttps://www.wikidata.org/wiki/Q4#P31 # a note\r\n' +
    "<http://www.wikidata.org/entity/Q5>\tProperty:P7\r\nQ1\r\nQ99";
  using here = site({ "in.json": ndjson(entities), "ids.txt": list, "bad.txt": "Q1\nDouglas Adams", "none.txt": "\n" });
  await here.refuses(["in.json", "--ids", "bad.txt"], /bad.txt, line 2: "Douglas" is not an id/);
  await here.refuses(["in.json", "--ids", "none.txt"], /There is no id in none.txt/);
  const summary = await assertSubset(
    here,
    "in.json",
    entities,
    "--ids ids.txt",
    ({ id }) => !["Q6", "Q8"].includes(id),
  );
  assert.match(summary, /The input lacks 1 of the 7 ids listed/);
});

Deno.test("a filter that is wrong or matches nothing says so", async () => {
  using here = site({ "in.json": ndjson([linked("Q1", "P31", "Q5")]) });
  const refuses = (flags, message) => here.refuses(["in.json", ...flags.split(" ")], message);
  await refuses("--tables label", /--tables: "label" is not one of labels, descriptions, aliases, links, claims, cl/);
  await refuses("--instance-of P31", /"P31" is not an item id/);
  await refuses("--languages ../x", /"..\/x" is not a language code/);
  await refuses("--subclasses", /needs --instance-of/);
  await refuses("--instance-of Q5 --has-property P18", /Nothing in the input matches --has-property P18, so no table/);
  assert.match(await here.build(["in.json", "--languages", "xx,en"]), /Nothing in the input matches --languages xx$/m);
  assert.match(await here.build(["in.json", "--languages", "en, XX"]), /already built/);
  await assert.rejects(here.build(["in.json"]), /other options \(--languages en,xx\)/);
});

Deno.test("a subset quarantines only what belongs to it", async () => {
  const odd = (id, language) => item(id, "", { labels: { [language]: { value: "a", novel: 1 } }, novel: 2 });
  using here = site({ "in.json": ndjson([odd("Q1", "en"), odd("Q2", "fr"), odd("Q3", "en")]), "ids": "Q1 Q2" });
  await here.build(["in.json", "--ids", "ids", "--languages", "en", "--tables", "labels"]);
  assert.deepEqual((await here.quarantine()).map(({ id, path }) => [id, path]), [["Q1", "$.labels.en.novel"]]);
});

Deno.test("the manifest's coverage is that of the tables", async () => {
  const entities = sampleEntities(300, 8);
  using here = site({ "in.json": ndjson([...entities, ...entities.slice(0, 50)]) });
  await here.build(["in.json"]);
  const { coverage } = here.manifest().counts;
  for (const dataset of ["wikidata-labels", "wikidata-aliases", "wikidata-scholar-descriptions"]) {
    const [expected] = await query(`
      SELECT count(*) AS "any", count_if(en) AS en, count_if(mul) AS mul, count_if(mul AND NOT en) AS mulOnly
      FROM (SELECT bool_or(language = 'en') AS en, bool_or(language = 'mul') AS mul
        FROM '${here.out}/${dataset}/*/*.parquet' WHERE id LIKE 'Q%' GROUP BY id)`);
    assert.deepEqual(coverage[dataset], expected);
  }
});
