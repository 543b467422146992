import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { dumpText } from "../support/entities.ts";
import { assertTables } from "../support/tables.ts";
import { item, ndjson, sampleEntities, site } from "./helpers.ts";

const ENTITIES = sampleEntities(60);

for (const [limit, chunkSize] of [[1, "32MiB"], [20, "5k"], [37, "5k"], [37, "1"], [60, "5k"], [61, "5k"]]) {
  Deno.test(`build --limit ${limit} takes the first of 60 entities, in chunks of ${chunkSize}`, async () => {
    using here = site({ "a.json": dumpText(ENTITIES.slice(0, 20)), "b.gz": gzipSync(ndjson(ENTITIES.slice(20))) });
    await here.build(["a.json", "b.gz", "--limit", `${limit}`, "--chunk-size", chunkSize, "--workers", "3"]);
    await assertTables(here.out, ENTITIES.slice(0, limit));
  });
}

for (const chunkSize of ["32MiB", "100"]) {
  Deno.test(`build --limit is blind to what comes after, in chunks of ${chunkSize}`, async () => {
    const wanted = ["Q1", "Q2", "Q3", "Q4"].map((id) => item(id));
    const text = `[\n${ndjson([...wanted, item("Q5", "odd", { novel: 1 })])}not JSON\n${ndjson(ENTITIES)}`;
    using here = site({ "in.gz": gzipSync(text).subarray(0, -500) });
    await here.build(["in.gz", "--limit", "4", "--chunk-size", chunkSize]);
    await assertTables(here.out, wanted);
    assert.deepEqual(here.manifest().quarantine, []);
  });
}

Deno.test("build --limit stops inside an API answer", async () => {
  const entities = Object.fromEntries(ENTITIES.map((entity) => [entity.id, entity]));
  using here = site({ "in.json": JSON.stringify({ entities }) });
  await here.build(["in.json", "--limit", "3"]);
  await assertTables(here.out, ENTITIES.slice(0, 3));
});

Deno.test("build --limit ends though its pipe does not", async () => {
  using here = site();
  const before = `mkfifo pipe; yes '${JSON.stringify(item("Q1"))}' >pipe 2>/dev/null & exec <pipe`;
  await here.build(["-", "--limit", "1000", "--chunk-size", "10k"], { before });
  assert.deepEqual([here.manifest().counts.entities, here.manifest().counts.repeatedIds], [1, 999]);
});
