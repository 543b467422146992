import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { ndjson, sampleEntities } from "../build/helpers.ts";
import { dumpText } from "../support/entities.ts";
import { entitiesOf } from "../support/reference.ts";
import { built, NEEDS_REAL_DATA, partsOf, REAL_DATA, relist, rewrite } from "./helpers.ts";

const LABELS = "wikidata-labels/en/part-0-of-1.parquet";

Deno.test("verify names each kind of damage", async (t) => {
  const entities = sampleEntities(300, 5);
  using here = await built(entities, ["--file-size", "10kB"]);
  const claims = partsOf(here.out, "wikidata-claims/all"), [listing] = partsOf(here.out, "wikidata-entities/all");
  let copies = 0;
  const damaged = (name, damage, expected, options) =>
    t.step(name, async () => {
      await damage(here.copy(`copy${++copies}`, options));
      const stderr = await here.fails(["verify", `copy${copies}`], /copy\d+ has \d+ problems?\./);
      const problems = stderr.trim().split("\n").slice(1, -1);
      for (const pattern of expected) {
        assert.ok(problems.some((line) => pattern.test(line)), `${pattern} in\n${stderr}`);
      }
      for (const line of problems) assert.ok(expected.some((pattern) => pattern.test(line)), `unexpected: ${line}`);
    });
  const about = (path, problem) => new RegExp(`^${path}: ${problem}`);

  await t.step("none", async () => {
    const { files, counts } = here.manifest(), rows = Object.values(counts.rows).reduce((a, b) => a + b);
    const summary = (await here.ok(["verify", "out"])).replaceAll(/(\d),(\d)/g, "$1$2");
    assert.match(summary, new RegExp(`^out is sound: ${rows} rows, .* in ${files.length} files`));
  });
  await damaged("a file is gone", (build) => Deno.removeSync(`${build}/${listing}`), [
    about(listing, "the file is missing"),
  ]);
  await damaged("a byte is flipped", (build) => {
    const bytes = Deno.readFileSync(`${build}/${claims[1]}`);
    bytes[bytes.length >> 3] ^= 1;
    Deno.writeFileSync(`${build}/${claims[1]}`, bytes);
  }, [about(claims[1], "its bytes have changed")]);
  await damaged("rows are missing", (build) => rewrite(build, LABELS, "FROM rows OFFSET 3"), [
    about(LABELS, "it has [\\d,]+ bytes, and the manifest says"),
    about(LABELS, "rows are missing: it has \\d+, and the manifest says"),
    about("wikidata-labels", "rows are missing"),
  ]);
  await damaged("the order is broken, within a file and across files", async (build) => {
    await rewrite(build, LABELS, "FROM rows ORDER BY id DESC");
    const [first, second] = claims.slice(0, 2).map((path) => Deno.readFileSync(`${build}/${path}`));
    Deno.writeFileSync(`${build}/${claims[0]}`, second);
    Deno.writeFileSync(`${build}/${claims[1]}`, first);
    for (const path of [LABELS, ...claims.slice(0, 2)]) await relist(build, path);
  }, [about(LABELS, "\\d+ rows out of order: Q\\d+ after Q\\d+"), about(claims[1], "1 row out of order: P\\d+ after")]);
  await damaged("the schema is changed", async (build) => {
    await rewrite(build, LABELS, "SELECT id, language, length(value) AS value FROM rows");
    await rewrite(build, claims[0], "SELECT * EXCLUDE (rank) FROM rows");
    await rewrite(build, claims[1], "SELECT *, 1 AS extra FROM rows");
    for (const path of [LABELS, ...claims.slice(0, 2)]) await relist(build, path);
  }, [
    about(LABELS, "its schema is not that of labels: its column value is INT64, not BYTE_ARRAY"),
    about(claims[0], "its schema is not that of claims: it has no column rank"),
    about(claims[1], "its schema is not that of claims: it has an unknown column extra"),
  ]);
  await damaged("rows and files are where they do not belong", async (build) => {
    const strays = "('Q999999998', 'de', 'x'), ('Q999999998', 'en', 'x'), ('q1', 'en', 'x')";
    await rewrite(build, LABELS, `FROM rows UNION ALL VALUES ${strays}`);
    await relist(build, LABELS);
    Deno.copyFileSync(`${build}/${LABELS}`, `${build}/wikidata-labels/en/old.parquet`);
  }, [
    about(LABELS, "2 rows with an id that is not in wikidata-entities: Q999999998$"),
    about(LABELS, "1 row with a repeated id"),
    about(LABELS, "1 row with an invalid id: q1"),
    about(LABELS, "1 row of another language: de"),
    about("wikidata-labels/en/old.parquet", "it is not in the manifest"),
    about("wikidata-labels", "rows were added"),
  ]);
  await damaged(
    "a download lacks a part, and another is cut short",
    (build) => {
      Deno.removeSync(`${build}/${claims[1]}`);
      Deno.truncateSync(`${build}/${LABELS}`, 500);
    },
    [about(claims[1], "the file is missing"), about(LABELS, "it cannot be read: it does not end as")],
    { manifest: false },
  );

  await t.step("--against names the entities that are missing, extra or other", async () => {
    const [changed, , ...rest] = structuredClone(entities);
    changed.modified = "1999";
    here.write("other.json.gz", gzipSync(ndjson([changed, ...rest, { id: "Q999999999" }])));
    const stderr = await here.fails(["verify", "out", "--against", "other.json.gz"], /out differs from the input/);
    assert.deepEqual(stderr.split("\n").filter((line) => /^(1|Q)/.test(line)), [
      "1 entity in the input but not in the tables: Q999999999",
      `1 entity in the tables but not in the input: ${entities[1].id}`,
      `1 entity with other content in the tables: ${changed.id}`,
      `${changed.id}: at $.modified the input has "1999", and the tables have "${entities[0].modified}"`,
    ]);
  });
});

Deno.test("--against reads only as far as the build did", async () => {
  using here = await built(dumpText(sampleEntities(30, 1)).slice(0, -100), ["--limit", "20"]);
  const stdin = Deno.readFileSync(here.at("in.json"));
  assert.match(await here.ok(["verify", "out", "--against", "-"], { stdin }), /as it went in: 20 entities/);
});

Deno.test("old dumps, API answers and MediaInfo pass --against", NEEDS_REAL_DATA, async () => {
  const texts = readdirSync(`${REAL_DATA}/oddities`).filter((name) =>
    /^(dump-2014|mediainfo|wbget.*redirect|empty|some)/.test(name)
  )
    .map((name) => Deno.readTextFileSync(`${REAL_DATA}/oddities/${name}`));
  using here = await built(texts.join("\n"), ["--languages", "en,de", "--sites", "enwiki,dewiki"]);
  const count = new Set(texts.flatMap(entitiesOf).map(({ id }) => id)).size;
  assert.match(await here.ok(["verify", "out", "--against", "in.json"]), new RegExp(`went in: ${count} entities`));
});
