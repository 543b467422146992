import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dumpText } from "../support/entities.ts";
import { referenceTables } from "../support/reference.ts";
import { assertTables, query } from "../support/tables.ts";
import { chunksIn, digests, item, ndjson, sampleEntities, shuffled, site, statement, WORK } from "./helpers.ts";

Deno.test("build describes its result in the manifest and the summary", async () => {
  const entities = sampleEntities(30), text = dumpText(entities);
  using here = site({ "in.json": text });
  const summary = await here.build(["in.json"]), manifest = here.manifest();

  assert.equal(manifest.format, 1);
  assert.deepEqual(manifest.inputs.map(({ name, bytes }) => [name, bytes]), [["in.json", text.length]]);
  assert.equal(manifest.options.fileSize, 500 * 2 ** 20);
  const onDisk = digests(here.out), files = [], rows = {};
  for (const [folder, { length }] of referenceTables(entities)) {
    const path = `${folder}/part-0-of-1.parquet`, [dataset] = folder.split("/");
    files.push({ path, rows: length, bytes: Deno.statSync(`${here.out}/${path}`).size, sha256: onDisk[path] });
    rows[dataset] = (rows[dataset] ?? 0) + length;
  }
  assert.deepEqual(new Set(manifest.files), new Set(files));
  const { coverage: _, ...counts } = manifest.counts;
  assert.deepEqual(counts, { entities: 30, repeatedIds: 0, outsideSubset: 0, missingStubs: 0, rows, quarantined: {} });
  assert.deepEqual(Object.keys(onDisk), [".wikimill.lock", "manifest.json", ...files.map(({ path }) => path).sort()]);

  const total = files.reduce((sum, file) => sum + file.rows, 0);
  assert.match(
    summary,
    RegExp(`^Built out in [\\d.]+ s: 30 entities, ${total} rows, \\d+ kB in ${files.length} files`),
  );
  assert.match(summary, RegExp(`claims +${rows["wikidata-claims"]} +${rows["wikidata-scholar-claims"]}\n`));

  const columns = `SELECT DISTINCT compression, stats_null_count IS NOT NULL AS has_statistics
    FROM parquet_metadata('${here.out}/*/*/*.parquet')`;
  assert.deepEqual(await query(columns), [{ compression: "ZSTD", has_statistics: true }]);
});

Deno.test("build gives the same bytes with any number of workers", async () => {
  using here = site({ "in.json": dumpText(shuffled(sampleEntities(600), 1)) });
  const results = [];
  for (const workers of ["1", "2", "5"]) {
    await here.build(["in.json", "--chunk-size", "50k", "--file-size", "20k", "--workers", workers]);
    results.push(digests(here.out));
    here.clear();
  }
  assert.deepEqual(results[1], results[0]);
  assert.deepEqual(results[2], results[0]);
});

Deno.test("build gives the same rows from over 2,000 shuffled chunks with 256 open files", async () => {
  const entities = shuffled(sampleEntities(2900), 2);
  using here = site({ "in.json": dumpText(entities) });
  const args = ["in.json", "--chunk-size", "1", "--file-size", "20k", "--keep-work"];
  await here.build(args, { before: "ulimit -n 256" });
  assert.ok(chunksIn(here.out) > 2000, `only ${chunksIn(here.out)} chunks`);
  assert.ok(readdirSync(`${here.out}/${WORK}`, { recursive: true }).filter((n) => /chunk_/.test(n)).length > 2000);
  await assertTables(here.out, entities);

  const parts = readdirSync(`${here.out}/wikidata-claims/all`).sort();
  assert.match(String(parts.length), /^\d\d$/);
  assert.deepEqual(parts, parts.map((_, i) => `part-${String(i).padStart(2, "0")}-of-${parts.length}.parquet`));
});

Deno.test("build writes more languages than it may open files", async () => {
  const codes = Array.from({ length: 300 }, (_, i) => `x-${i}`);
  const labels = Object.fromEntries(codes.map((language) => [language, { language, value: language }]));
  const entities = [{ type: "item", id: "Q1", labels }];
  using here = site({ "in.json": ndjson(entities) });
  await here.build(["in.json"], { before: "ulimit -n 128" });
  await assertTables(here.out, entities);
});

for (const chunkSize of ["32MiB", "1"]) {
  Deno.test(`build keeps the highest revision of an id, else the later one, in chunks of ${chunkSize}`, async () => {
    const about = (id) => ({
      claims: { P31: [statement("P31", "wikibase-entityid", { "entity-type": "item", id })] },
    });
    const first = [
      item("Q1", "kept", { lastrevid: 2 ** 33 + 1 }),
      item("Q2", "lost", { lastrevid: 7, ...about("Q13442814") }),
      item("Q3", "lost", { aliases: { de: [{ language: "de", value: "lost" }] }, ...about("Q1") }),
      item("Q4", "kept", { lastrevid: 0 }),
      item("Q5", "lost", { lastrevid: 1 }),
      item("Q5", "kept", { lastrevid: 3, ...about("Q2") }),
    ];
    const second = [
      item("Q5", "lost", { lastrevid: 2 }),
      item("Q4", "lost"),
      item("Q3", "kept"),
      item("Q2", "kept", { lastrevid: 7 }),
      item("Q1", "lost", { lastrevid: 2 ** 33 }),
    ];
    using here = site({ "first.json": dumpText(first), "second.json": dumpText(second) });
    assert.match(await here.build(["first.json", "second.json", "--chunk-size", chunkSize]), /Dropped 6 older copies/);
    assert.deepEqual([here.manifest().counts.entities, here.manifest().counts.repeatedIds], [5, 6]);
    await assertTables(here.out, [...first, ...second]);
    assert.deepEqual(await query(`SELECT DISTINCT value FROM '${here.out}/wikidata-labels/*/*.parquet'`), [{
      value: "kept",
    }]);
  });
}
