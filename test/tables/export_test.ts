import * as fc from "fast-check";
import assert from "node:assert/strict";
import { gunzipSync } from "node:zlib";
import { fractions, ndjson, sampleEntities, shuffled } from "../build/helpers.ts";
import { dumpText, entityArbitrary, generateEntities, textArbitrary } from "../support/entities.ts";
import { rounds } from "../support/rounds.ts";
import { built, byId, entity, NEEDS_REAL_DATA, partsOf, pointing, REAL_DATA, rewrite, terms } from "./helpers.ts";

const exported = async (here, folder = "out", options) => JSON.parse(await here.ok(["export", folder], options));

function assertSameEntities(actual, expected) {
  assert.deepEqual(actual.map(({ id }) => id), byId(expected).map(({ id }) => id));
  byId(expected).forEach((entity, i) => assert.deepEqual(actual[i], entity));
}

Deno.test("real dump lines come back deep-equal, with few files open", NEEDS_REAL_DATA, async () => {
  const text = gunzipSync(Deno.readFileSync(`${REAL_DATA}/entities.json.gz`)).toString();
  using here = await built(text);
  assertSameEntities(await exported(here, "out", { before: "ulimit -n 128" }), JSON.parse(text));
});

/** What the generator leaves out, empties or misfiles is filled in as Wikibase would have it. */
function dumpShaped(source, number) {
  const isSet = ([, value]) => value !== null && value !== undefined;
  const object = (members) => Object.fromEntries(Object.entries(members).filter(isSet));
  const map = (entries, convert) =>
    Object.fromEntries(Object.entries(entries ?? {}).map(([key, value]) => [key, convert(value, key)]));
  const value = ({ type, value }) => {
    if (type === "string") return value;
    if (type === "globecoordinate") return { altitude: null, precision: null, ...object(value) };
    return object(type === "wikibase-entityid" ? { id: `Q${value["numeric-id"]}`, ...value } : value);
  };
  const snak = (snak, property) =>
    object({ ...snak, property, datavalue: snak.datavalue && { ...snak.datavalue, value: value(snak.datavalue) } });
  const groups = (snaks) => map(snaks, (list, property) => list.map((each) => snak(each, property)));
  const unlessEmpty = (items) => Object.keys(items ?? {}).length > 0 ? items : undefined;
  const statement = (statement, property) =>
    object({
      ...statement,
      mainsnak: snak(statement.mainsnak, property),
      qualifiers: unlessEmpty(groups(statement.qualifiers)),
      "qualifiers-order": unlessEmpty(statement["qualifiers-order"]),
      references: unlessEmpty(
        statement.references?.map((reference) =>
          object({ ...reference, snaks: groups(reference.snaks), "snaks-order": reference["snaks-order"] ?? [] })
        ),
      ),
    });
  const letter = source.id[0],
    claims = map(source.claims ?? source.statements, (list, key) => list.map((each) => statement(each, key)));
  const term = ({ value }, language) => ({ language, value });
  return object({
    ...source,
    id: letter + number,
    redirects: undefined,
    labels: map(source.labels, term),
    descriptions: map(source.descriptions, term),
    aliases: letter === "M" ? undefined : map(source.aliases, (list, key) => list.map((each) => term(each, key))),
    [letter === "M" ? "statements" : "claims"]: object(map(claims, unlessEmpty)),
    sitelinks: letter === "Q"
      ? map(source.sitelinks, ({ title, badges }, site) => ({ site, title, badges: badges ?? [] }))
      : undefined,
  });
}

const MAPS = /^(labels|descriptions|aliases|sitelinks|claims|statements|qualifiers|snaks)$/;

/** Adds unknown members to objects, and puts values of the wrong type in place of others. */
async function withOddities(entities, seed) {
  const names = await fc.sample(fc.oneof(fc.constantFrom("__proto__", "a.b[0]", "", "0", "toJSON"), textArbitrary), {
    seed,
    numRuns: 99,
  });
  const values = await fc.sample(fc.jsonValue({ maxDepth: 2 }), { seed, numRuns: 97 }), dice = fractions(1009, seed);
  let turn = 0;
  function visit(node, isMap) {
    for (const key of Object.keys(node)) {
      if (dice[turn++ % dice.length] < 0.01 && !(key === "id" && entities.includes(node))) node[key] = true;
      else if (node[key] && typeof node[key] === "object") visit(node[key], !isMap && MAPS.test(key));
    }
    if (isMap || Array.isArray(node) || dice[turn++ % dice.length] > 0.05) return;
    const name = names[turn % names.length].slice(0, 50).toWellFormed();
    Object.defineProperty(node, name, { value: values[turn % values.length], enumerable: true, configurable: true });
  }
  for (const entity of entities) visit(entity, false);
  return JSON.parse(JSON.stringify(entities));
}

for (let round = 0; round < rounds(2); round++) {
  const seed = 7 + 4 * round;
  Deno.test(`generated entities with unknown and ill-typed members come back deep-equal (seed ${seed})`, async () => {
    const awkward = (await fc.sample(entityArbitrary, { seed, numRuns: 200 })).map((each, i) =>
      dumpShaped(each, 7 * i + 1)
    );
    const entities = await withOddities(JSON.parse(JSON.stringify(awkward)), seed);
    using here = await built(entities, ["--chunk-size", "300kB"]);
    assert.ok(here.manifest().quarantine.length > 1);
    assertSameEntities(await exported(here), entities);
  });
}

Deno.test("an entity's rows may straddle row groups and files, and a download needs no manifest", async () => {
  const entities = sampleEntities(1500, 3);
  using here = await built(shuffled(entities, 1), ["--file-size", "20kB"]);
  const download = here.copy("download", { manifest: false }), parts = partsOf(download, "wikidata-claims/all");
  assert.ok(parts.length > 2);
  // The first file hands its last row to the second.
  const [first, second] = parts.map((path) => `read_parquet('${download}/${path}', file_row_number = true)`);
  const last = `(SELECT max(file_row_number) FROM ${first})`, columns = "SELECT * EXCLUDE (file_row_number)";
  await rewrite(
    download,
    parts[1],
    `${columns} FROM (FROM ${first} WHERE file_row_number = ${last} UNION ALL FROM ${second})`,
  );
  await rewrite(download, parts[0], `${columns} FROM ${first} WHERE file_row_number < ${last}`);
  const dump = await here.ok(["export", "download"]);
  assertSameEntities(JSON.parse(dump), entities);
  assert.match(dump, /^\[\n(\{"type":.*\},\n)+\{.*\}\n\]\n$/);

  const piped = await here.run(["export", "out"], { before: `{ "$@"; echo "exit $?" >&2; } | head -c 1; exit` });
  assert.match(piped.stderr, /^Exporting .*\nexit 0\n$/);

  Deno.removeSync(`${download}/${parts[1]}`);
  await here.fails(["export", "download"], /download lacks wikidata-claims\/all\/part-0*1-of-/);
});

Deno.test("only the kept copy of a repeated id gets its members back", async () => {
  const copies = [
    entity("Q1", { en: "old" }, [], { lastrevid: 1, stale: 1 }),
    entity("Q1", { en: "new" }, [], { lastrevid: 2, fresh: 2 }),
    entity("Q2", { en: "first" }, [], { stale: 3 }),
    entity("Q2", { en: "second" }),
  ];
  using here = await built(copies);
  assertSameEntities(await exported(here), [copies[1], copies[3]]);
  assert.match(await here.ok(["verify", "out", "--against", "in.json"]), /comes back as it went in: 2 entities/);
});

Deno.test("what the tables cannot hold comes back in its own spelling", async () => {
  const broken = { snaktype: "value", property: "P2", datavalue: { value: null, type: "time", error: "Malformed" } };
  const odd = entity("Q1", { en: "x" }, [pointing("P31", "Q5"), ["P2", "string", "", { mainsnak: broken }]], {
    big: "BIG",
  });
  const misfiled = entity("Q2", {}, [pointing("P1", "Q1"), pointing("P2", "Q2"), pointing("P3", "Q3")]);
  misfiled.claims.P3[0].mainsnak.property = "P1";
  const big = "[12345678901234567890123,1e999,-0,1.50]";
  using here = await built(ndjson([odd, misfiled]).replace('"BIG"', big) + "not JSON\n", ["--skip-invalid"]);
  const { stdout, stderr } = await here.run(["export", "out"]);
  assert.ok(stdout.includes(`"big":${big}`));
  assert.match(stderr, /Exported 2 entities.*\nPut back \d values from the quarantine/);
  const [first, second] = JSON.parse(stdout);
  assert.deepEqual(first, { ...odd, big: JSON.parse(big) });
  assert.deepEqual(second, misfiled);
});

Deno.test("members come back to their places, on one line, from indented input", async () => {
  const odd = entity("Q1", { en: "half \ud800" }, ["Q1", "Q2", "Q3"].map((id) => pointing("P1", id)), {
    aliases: { en: [7, { language: "en", value: false }] },
    sitelinks: { enwiki: { site: "enwiki", title: "x", badges: [1, "\udc00", "Q9", null] } },
    novel: { lines: ["a\n  b", {}] },
  });
  odd.claims.P1[1].mainsnak.property = 1;
  odd.claims.P1.splice(1, 0, "no statement");
  using here = await built(JSON.stringify(odd, null, 2).replaceAll("\n", "\r\n"));
  const [, line] = (await here.ok(["export", "out"])).split(/[\r\n]/);
  assert.deepEqual(JSON.parse(line), odd);
});

Deno.test("a subset comes back as that part of its entities", async () => {
  const human = entity("Q1", { en: "a", fr: "b", mul: "c" }, [pointing("P31", "Q5")], { extra: 1 });
  human.labels.en.note = human.labels.fr.note = human.claims.P31[0].note = "odd";
  const flags = ["--languages", "fr", "--instance-of", "Q5", "--tables", "entities,labels"];
  using here = await built([human, entity("Q5", { fr: "humain" })], flags);
  const labels = { ...terms({ mul: "c" }), fr: human.labels.fr };
  assert.deepEqual(await exported(here), [{ type: "item", id: "Q1", labels, extra: 1 }]);
  assert.match(await here.ok(["verify", "out", "--against", "in.json"]), /1 entity, with 1 other outside the subset/);
});

Deno.test("export stops at damage, and leaves no closing bracket", async () => {
  using here = await built(dumpText(generateEntities(3)));
  await rewrite(here.copy("stray"), "wikidata-entities/all/part-0-of-1.parquet", "FROM rows WHERE id[1] = 'Q'");
  const { code, stdout, stderr } = await here.run(["export", "stray"]);
  assert.deepEqual([code, stdout.endsWith("]\n")], [1, false]);
  assert.match(stderr, /P\d+ has rows in \w+, but none in entities\. Run wikimill verify stray/);

  Deno.removeSync(`${here.copy("bare", { manifest: false })}/wikidata-entities`, { recursive: true });
  await here.fails(["export", "bare"], /bare has no wikidata-entities, which a dump needs/);
});
