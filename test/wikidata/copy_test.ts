import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chunksIn, digests, sampleEntities, shuffled, site, until, WORK } from "../build/helpers.ts";
import { start } from "../support/command.ts";
import { copyRow, referenceCopy, writeCopyFile } from "../support/copy.ts";
import { spell } from "../support/entities.ts";
import { StandInHub } from "../support/stand_in_hub.ts";
import { assertFolders, query } from "../support/tables.ts";

const ODDITIES = fileURLToPath(new URL("../../../shared/data/wikidata/oddities", import.meta.url));

async function writeChunks(here, chunks, codecs = ["snappy"]) {
  Deno.mkdirSync(here.at("copy", "data"), { recursive: true });
  for (const [index, rows] of chunks.entries()) {
    const codec = codecs[index % codecs.length];
    await writeCopyFile(here.at("copy", "data", `chunk_${index}.parquet`), rows, `COMPRESSION ${codec}`);
  }
}

function inChunks(rows, size) {
  return Object.values(Object.groupBy(rows, (_, index) => Math.floor(index / size)));
}

async function assertCopy(here, rows) {
  const { tables, removed } = referenceCopy(rows);
  await assertFolders(here.out, tables);
  const found = removed.length > 0 ? await query(`FROM '${here.out}/quarantine/*.parquet'`) : [];
  assert.deepEqual(found.map((row) => ({ ...row, snak: JSON.parse(row.snak) })), removed);
  const { flavour, counts } = here.manifest();
  assert.deepEqual([flavour, counts.entities, counts.removedSnaks ?? 0], ["source-copy", rows.length, removed.length]);
  return counts;
}

const snak = (property, datavalue, label = `name of ${property}`) => ({
  property,
  datavalue,
  datatype: "string",
  "property-labels": { en: label },
});
const statement = (mainsnak, more) => ({ mainsnak, rank: "normal", ...more });

Deno.test(
  "the real cells of the source copy give the reference's rows",
  { ignore: !existsSync(ODDITIES) },
  async () => {
    const read = (name) => Deno.readTextFileSync(`${ODDITIES}/philippesaade-claims-${name}`).trim();
    const cells = [...read("x4.jsonl").split("\n"), read("L29.jsonl"), JSON.parse(read("wrapped.json")).claims];
    const rows = [...cells, ...cells].map((claims, index) => ({ id: `Q${20 - index}`, labels: { en: "x" }, claims }));
    using here = site();
    await writeChunks(here, inChunks(rows, 7));
    await here.build(["copy/data/chunk_0.parquet", "copy/data/chunk_1.parquet", "--strict"]);
    assert.ok((await assertCopy(here, rows)).removedSnaks > 0);
  },
);

Deno.test("a folder of the source copy builds, whatever the codecs and the spelling", async () => {
  const rows = shuffled(sampleEntities(240, 3), 1).map(copyRow);
  const spelled = rows.map((row, seed) => seed % 2 ? row : { ...row, claims: spell(row.claims, seed) });
  using here = site();
  await writeChunks(here, inChunks(spelled, 20), ["snappy", "zstd", "gzip", "brotli", "lz4_raw", "uncompressed"]);
  await here.build(["copy", "--strict", "--file-size", "20k"]);
  await assertCopy(here, spelled);
  assert.deepEqual(
    here.manifest().inputs.slice(9).map(({ name }) => name),
    [9, 10, 11].map((n) => `chunk_${n}.parquet`),
  );
});

Deno.test("snaks on deleted properties are removed, with what they leave empty", async () => {
  const wrapped = snak("P4003", { value: "x", type: "string" }), failed = snak("P450", { error: "gone", value: null });
  const claims = {
    P450: [statement("P450", { qualifiers: { P9: [snak("P9", "lost with its statement")] } })],
    P1: [
      statement(snak("P1", "a"), {
        qualifiers: { P450: ["P450", failed], P2: [wrapped, snak("P2", "b")] },
        references: [{ P450: ["P450"] }, { P4003: [wrapped], P3: [snak("P3", null)] }],
      }),
      statement(wrapped),
      statement(snak("P1", { id: "P1", labels: { en: "as a value" } }, "renamed"), { references: [{ P4: [failed] }] }),
    ],
  };
  const rows = [{ id: "Q1", claims }, { id: "Q2", claims: { P450: [statement(failed)] } }];
  using here = site();
  await writeChunks(here, [rows]);
  assert.match(await here.build(["copy", "--strict"]), /Set aside 9 snaks on deleted properties/);
  assert.deepEqual((await assertCopy(here, rows)).quarantined, {});
});

Deno.test("what else the tables cannot hold goes to a quarantine of its own", async () => {
  const value = { id: "L7", labels: { en: "a lexeme" } }, mainsnak = { ...snak("P1", value), novel: 1 };
  mainsnak["property-labels"]["../x"] = "no language";
  const good = { id: "Q1", claims: { P1: [statement(mainsnak)] } };
  using here = site();
  await writeChunks(here, [[good, { id: "Q2", labels: '{"en":"a"},"aliases":{}' }, { id: "Q1", labels: "{" }]]);
  await here.refuses(
    ["copy"],
    /chunk_0.parquet, row 2: invalid JSON in the labels of Q2, at byte 10: .*--skip-invalid/,
  );
  await here.refuses(["copy", "--strict"], /row 1: Q1 at .*: not a language code/);
  await here.build(["copy", "--skip-invalid"]);
  const found = await query(`SELECT id, path, "offset" FROM '${here.out}/quarantine/other/*.parquet'`);
  assert.deepEqual(found.map(Object.values), [
    ["Q1", '$.claims.P1[0].mainsnak.property-labels["../x"]', 0],
    ["Q1", "$.claims.P1[0].mainsnak.novel", 0],
    ["Q1", "$.claims.P1[0].mainsnak.datavalue.labels", 0],
    ["Q2", "$", 1],
    ["Q1", "$", 2],
  ]);
});

Deno.test("the source copy takes filters and a limit, and counts a repeated id", async () => {
  const rows = sampleEntities(60, 4).map(copyRow), hasLink = ({ sitelinks }) => "enwiki" in sitelinks;
  using here = site();
  await writeChunks(here, inChunks([rows[0], ...rows], 10));
  await here.build(["copy", "--limit", "36", "--has-sitelink", "enwiki", "--languages", "en"]);
  const { tables } = referenceCopy(rows.slice(0, 35).filter(hasLink));
  await assertFolders(here.out, new Map([...tables].filter(([folder]) => /links|\/(all|en|mul)$/.test(folder))));
  assert.equal(here.manifest().counts.repeatedIds, 1);
});

Deno.test("Parquet that is not the source copy is refused by name", async () => {
  using here = site({ "dump.json": '{"id":"Q1"}' });
  await query(`COPY (SELECT 'Q1' AS id, ['a'] AS labels, 1 AS views) TO '${here.at("other.parquet")}'`);
  await here.refuses(
    ["other.parquet"],
    /other.parquet is not a file of philippesaade\/wikidata: it lacks descriptions, aliases, sitelinks, claims; it has views; it has no text in labels/,
  );
  await here.refuses(["other.parquet", "dump.json"], /other.parquet is Parquet and dump.json is not/);
  here.write("cut.parquet", Deno.readFileSync(here.at("other.parquet")).subarray(0, 100));
  await here.refuses(["cut.parquet"], /Cannot read cut.parquet: its footer is damaged or cut off/);
});

Deno.test("a build from the Hub survives a kill, and fetches no finished file again", async () => {
  const rows = sampleEntities(120, 5).map(copyRow), address = "hf://philippesaade/wikidata";
  using here = site();
  await writeChunks(here, inChunks(rows, 10));
  await using hub = await StandInHub.start();
  const names = readdirSync(here.at("copy", "data"));
  hub.pageSize = 5;
  hub.create("philippesaade/wikidata")
    .put(Object.fromEntries(names.map((name) => [`data/${name}`, Deno.readFileSync(here.at("copy", "data", name))])));

  const held = Promise.withResolvers();
  hub.fault = ({ url }) => url.pathname.endsWith("/chunk_7.parquet") ? held.promise : undefined;
  const run = start(here.command([address, "--workers", "1"]), { cwd: here.path, env: hub.env });
  await until(run, () => chunksIn(here.out) === 7);
  await run.kill();
  held.resolve();
  const kept = readdirSync(`${here.out}/${WORK}`).filter((name) => /^download_[0-6]\./.test(name));
  assert.deepEqual(kept, []);

  hub.requests.length = 0;
  await here.build([address], { env: hub.env });
  assert.deepEqual(hub.requests.filter((request) => /chunk_[0-6]\./.test(request)), []);
  await assertCopy(here, rows);
  const resumed = digests(here.out);
  here.clear();
  await here.build([address, "--workers", "3"], { env: hub.env });
  assert.deepEqual(digests(here.out), resumed);
});
