import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { dumpText } from "../support/entities.ts";
import { assertTables, query } from "../support/tables.ts";
import { digests, item, ndjson, sampleEntities, site, statement } from "./helpers.ts";

const PLACE = { latitude: 1.5, longitude: 2.5, altitude: null, precision: 1, globe: "Q2" };
const located = (id, place) => item(id, "place", { claims: { P625: [statement("P625", "globecoordinate", place)] } });

const ODD = [
  item("Q1", "one", { novel: { a: [1, "é"] } }),
  located("Q2", { ...PLACE, altitude: 8848 }),
  located("Q3", { ...PLACE, altitude: 12.5 }),
  item("Q4", "four", { pageid: "many" }),
];

for (const chunkSize of ["32MiB", "1"]) {
  Deno.test(`build sets odd values aside and builds the rest, in chunks of ${chunkSize}`, async () => {
    const text = dumpText(ODD);
    using here = site({ "in.json": text });
    const summary = await here.build(["in.json", "--chunk-size", chunkSize]);

    const rows = await here.quarantine();
    assert.deepEqual(rows.map(({ id, path, raw }) => [id, path, JSON.parse(raw)]), [
      ["Q1", "$.novel", { a: [1, "é"] }],
      ["Q2", "$.claims.P625[0].mainsnak.datavalue.value.altitude", 8848],
      ["Q3", "$.claims.P625[0].mainsnak.datavalue.value.altitude", 12.5],
      ["Q4", "$.pageid", "many"],
    ]);
    for (const { input, offset, raw, reason } of rows) {
      assert.deepEqual([input, text.slice(offset, offset + raw.length)], ["in.json", raw]);
      assert.match(reason, /^(unknown member|ill-typed value)/);
    }
    assert.match(summary, /Set aside 4 values in out\/quarantine:\n +2 +\S+altitude\n/);
    const onDisk = digests(here.out), listed = here.manifest().quarantine;
    assert.deepEqual(listed.map(({ sha256 }) => sha256), listed.map(({ path }) => onDisk[path]));
    assert.equal(listed.reduce((sum, file) => sum + file.rows, 0), 4);

    const rest = [item("Q1", "one"), located("Q2", PLACE), located("Q3", PLACE), item("Q4", "four")];
    await assertTables(here.out, rest);
  });
}

Deno.test("build keeps a statement whose value the wiki could not read", async () => {
  const unreadable = statement("P1", "time", null);
  unreadable.mainsnak.datavalue.error = "Malformed";
  using here = site({ "in.json": ndjson([item("Q1", "one", { claims: { P1: [unreadable] } })]) });
  await here.build(["in.json"]);
  assert.deepEqual((await here.quarantine()).map(({ id, path, raw }) => [id, path, raw]), [
    ["Q1", "$.claims.P1[0].mainsnak.datavalue.error", '"Malformed"'],
  ]);
  assert.deepEqual(
    await query(`SELECT property, datavalue, datavalue_type FROM '${here.out}/wikidata-claims/all/*.parquet'`),
    [{ property: "P1", datavalue: null, datavalue_type: "time" }],
  );
});

Deno.test("build --strict stops at the first odd value, and goes on without the flag", async () => {
  const good = ["Q7", "Q8", "Q9"].map((id) => item(id));
  using here = site({ "in.json": dumpText([...good, ODD[1], ODD[0]]) });
  const args = ["in.json", "--chunk-size", "100"];
  await here.refuses([...args, "--strict"], /in\.json, line 5, byte \d+: Q2 at \S+altitude: .*without --strict/);
  await here.build(args);
  await assertTables(here.out, [...good, located("Q2", PLACE), item("Q1", "one")]);
});

Deno.test("build makes no folder of a language or site that is not a code", async () => {
  const term = { language: "en", value: "x" }, link = { site: "../../up", title: "x", badges: [] };
  const labels = { "../up": term, "": term, "a/b": term, en: term };
  using here = site({ "in.json": ndjson([{ type: "item", id: "Q1", labels, sitelinks: { enwiki: link } }]) });
  await here.build(["in.json"]);
  await assertTables(here.out, [item("Q1", "x")]);
  assert.equal((await here.quarantine()).length, 4);
  assert.deepEqual(Object.keys(digests(here.path)).filter((path) => !path.startsWith("out/")), ["in.json"]);
});

for (const chunkSize of ["32MiB", "1"]) {
  Deno.test(`build --skip-invalid sets bad lines aside whole, in chunks of ${chunkSize}`, async () => {
    const bad = [
      '{"type":"item","id":"Q90","labels":{"en":{"language":"en","value":"cut',
      "<html>Error</html>",
      '{"type":"item","id":"Q91","labels":{"en":{"language":"en","value":"x"}}',
      '{"type":"item"}',
      '{"type":"lexeme","id":"L1","lemmas":{}}',
      '{"type":"item","id":"q92"}',
      '{"type":"item","id":"Q93","title":"caf\xe9"}',
    ].map((line) => Buffer.from(line, "latin1"));
    const good = sampleEntities(bad.length + 1);
    const lines = good.flatMap((entity, i) => [ndjson([entity]), ...bad[i] ? [bad[i], "\n"] : []]);
    using here = site({ "in.json": Buffer.concat(lines.map((line) => Buffer.from(line))) });
    await here.build(["in.json", "--skip-invalid", "--chunk-size", chunkSize]);
    await assertTables(here.out, good);
    assert.deepEqual((await here.quarantine()).map(({ raw, raw_bytes }) => Buffer.from(raw_bytes ?? raw)), bad);
  });
}

Deno.test("build --allow-partial takes the whole entities of a cut-off dump", async () => {
  const entities = sampleEntities(40), dump = (from) => dumpText(entities.slice(from, from + 10));
  const insideLast = (text) => text.slice(0, -20);
  using here = site({
    "inside an entity": insideLast(dump(0)),
    "after a line": dump(10).slice(0, -2),
    // Stored rather than compressed, so that the cut falls at a known place.
    "inside gzip": gzipSync(dump(20), { level: 0 }).subarray(0, -28),
  });
  const stdin = insideLast(dump(30));
  await here.build(["inside an entity", "after a line", "inside gzip", "-", "--allow-partial"], { stdin });
  await assertTables(here.out, entities.filter((_, i) => ![9, 29, 39].includes(i)));
  assert.deepEqual(here.manifest().counts.quarantined, { "(cut off)": 3 });
});
