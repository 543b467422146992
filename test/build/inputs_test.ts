import assert from "node:assert/strict";
import { gzipSync, zstdCompressSync } from "node:zlib";
import { filter, isMissing } from "../input/helpers.ts";
import { dumpText, spell } from "../support/entities.ts";
import { assertTables, query } from "../support/tables.ts";
import { item, ndjson, sampleEntities, site, statement } from "./helpers.ts";

const byId = (entities) => Object.fromEntries(entities.map((entity) => [entity.id, entity]));

const FRAMINGS = {
  "dump": dumpText,
  "dump with a last comma": (entities) => dumpText(entities).replace(/\n\]\n$/, ",\n]"),
  "dump from Windows": (entities) => `\ufeff${dumpText(entities).replaceAll("\n", "\r\n")}\r\n`,
  "dump with empty lines": (entities) => `\n${dumpText(entities).replaceAll("\n", "\n \n\n")}`,
  "dumps joined": (entities) => dumpText(entities.slice(0, 2)) + dumpText(entities.slice(2)),
  "dump lines found by grep": (entities) => ndjson(entities).replaceAll("\n", ",\n"),
  "list on one line": (entities) => JSON.stringify(entities),
  "indented list": (entities) => JSON.stringify(entities, null, 2),
  "list in any spelling": (entities) => spell(entities, 5),
  "ndjson": ndjson,
  "ndjson without a last newline": (entities) => ndjson(entities).trimEnd(),
  "output of jq": (entities) => entities.map((entity) => JSON.stringify(entity, null, "\t")).join("\n"),
  "answer": (entities) => JSON.stringify({ entities: byId(entities), success: 1 }),
  "indented answer": (entities) => JSON.stringify({ success: 1, entities: byId(entities) }, null, 4),
  "an answer a line": (entities) => ndjson(entities.map((entity) => ({ entities: byId([entity]) }))),
};

for (const chunkSize of ["32MiB", "3k"]) {
  Deno.test(`build reads every framing, in chunks of ${chunkSize}`, async () => {
    const names = Object.keys(FRAMINGS), entities = sampleEntities(8 * names.length + 1);
    using here = site({ "one entity": JSON.stringify(entities.at(-1)) });
    names.forEach((name, i) => here.write(name, FRAMINGS[name](entities.slice(8 * i, 8 * i + 8))));
    await here.build([...names, "one entity", "--strict", "--chunk-size", chunkSize]);
    await assertTables(here.out, entities);
  });
}

Deno.test("build tells compressions by content, in files and pipes", { ignore: isMissing("bzip2") }, async () => {
  const entities = sampleEntities(160);
  const compressors = [gzipSync, (bytes) => filter("bzip2", [], bytes), zstdCompressSync];
  /** Several members, which end in the middle of lines. */
  const compressed = (compress, from) => {
    const text = Buffer.from(dumpText(entities.slice(from, from + 40)));
    return Buffer.concat([[0, 1], [1, 5000], [5000]].map((part) => compress(text.subarray(...part))));
  };
  const [gzip, bzip2, zstd] = compressors.map((compress, i) => compressed(compress, 40 * i));
  using here = site({ "a.bz2": gzip, "b.json": bzip2, "c": zstd });
  const stdin = compressed(compressors[1], 120);
  await here.build(["a.bz2", "b.json", "-", "c", "--chunk-size", "30k"], { stdin });
  await assertTables(here.out, entities);
});

Deno.test("build counts and skips the stubs of missing entities", async () => {
  const entities = { Q6: { id: "Q6", missing: "" }, Q1: item("Q1"), "-1": { site: "enwiki", title: "X", missing: "" } };
  using here = site({ "in.json": JSON.stringify({ entities, success: 1 }) });
  assert.match(await here.build(["in.json", "--strict"]), /Skipped 2 stubs/);
  assert.equal(here.manifest().counts.missingStubs, 2);
  await assertTables(here.out, [item("Q1")]);
});

Deno.test("build reads old shapes and ignores the API's derived members", async () => {
  const claims = { P31: [statement("P31", "wikibase-entityid", { "entity-type": "item", "numeric-id": 13442814 })] };
  const novel = statement("P1", "string", "x");
  novel.mainsnak.datatype = "not-invented-yet";
  const entities = [
    { id: "Q1", type: "item", labels: [], aliases: [], sitelinks: [], claims },
    { type: "mediainfo", id: "M1", statements: { P1: [novel] } },
    item("Q2", "two", {
      redirects: { from: "Q3", to: "Q2" },
      sitelinks: { enwiki: { site: "enwiki", title: "Two", badges: [], url: "https://example.org/Two" } },
    }),
  ];
  using here = site({ "in.json": ndjson(entities) });
  await here.build(["in.json", "--strict"]);
  await assertTables(here.out, entities);
  assert.deepEqual(
    await query(`SELECT id, datavalue.id AS value FROM '${here.out}/wikidata-scholar-claims/all/*.parquet'`),
    [{ id: "Q1", value: "Q13442814" }],
  );
});

Deno.test("build writes valid UTF-8 for half a surrogate pair", async () => {
  using here = site({ "in.json": dumpText([item("Q1", "a\ud83d b\ude00 😀")]) });
  await here.build(["in.json"]);
  assert.deepEqual(await query(`SELECT value FROM '${here.out}/wikidata-labels/en/*.parquet'`), [
    { value: "a\ufffd b\ufffd 😀" },
  ]);
});

Deno.test("build takes an entity of 5 MB, larger than a chunk and a file", async () => {
  const claims = { P1: Array.from({ length: 5000 }, (_, i) => statement("P1", "string", `${i} `.padEnd(900, "x"))) };
  const entities = [item("Q1"), item("Q2", "large", { claims }), item("Q3")];
  using here = site({ "in.json": dumpText(entities) });
  await here.build(["in.json", "--chunk-size", "100k", "--file-size", "10k"]);
  await assertTables(here.out, entities);
});
