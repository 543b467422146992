import assert from "node:assert/strict";
import { parse } from "yaml";
import { digests, item, ndjson } from "../build/helpers.ts";
import { copyRow, writeCopyFile } from "../support/copy.ts";
import { cardOf, ENTITIES, world, writesIn } from "./helpers.ts";

/** YAML 1.1, as PyYAML reads it. */
const frontMatter = (card) => parse(card.split("---\n")[1], { version: "1.1" });
const terms = (values) =>
  Object.fromEntries(Object.entries(values).map(([language, value]) => [language, { language, value }]));

const FEW = [
  item("Q42", "", { labels: terms({ en: "<b>a|b</b>\n[c](https://d) `e`", no: "norsk" }) }),
  item("Q5", "", { labels: terms({ mul: "human" }), aliases: { fr: [{ language: "fr", value: "humain" }] } }),
  item("Q6", "", { labels: terms({ mul: "six", en: "six" }) }),
  item("Q7", "", { labels: terms({ no: "sju" }) }),
];

Deno.test("publish makes private repos with cards of the data, and leaves the build alone", async () => {
  await using here = await world();
  await here.refuses("publish out", /out has no manifest.json/);
  Deno.writeTextFileSync(here.at("few.json"), ndjson(FEW));
  await here.refuses("publish few.json", /few.json has no manifest.json/);
  await here.run("build few.json --out out");
  const before = digests(here.at("out"));
  assert.match(
    await here.run("publish out --dry-run"),
    /wikidata-labels: on main, write 3 files.*Would publish 14 repos/s,
  );
  assert.deepEqual(writesIn(here.hub), []);

  const [, tag] = /Published out as (local-\w{8})/.exec(await here.run("publish out"));
  await here.assertPublished(tag, FEW);
  assert.ok([...here.hub.repos.values()].every(({ isPrivate, branches }) => isPrivate && branches.size === 1));
  assert.deepEqual(digests(here.at("out")), before);

  const card = cardOf(here.repo("wikidata-labels"));
  assert.deepEqual(frontMatter(card), {
    license: "cc0-1.0",
    language: ["multilingual"],
    pretty_name: "Wikidata Labels",
    tags: ["wikidata", "knowledge-graph", "multilingual"],
    configs: [
      { config_name: "en", data_files: "en/*.parquet", default: true },
      { config_name: "mul", data_files: "mul/*.parquet" },
      { config_name: "no", data_files: "no/*.parquet" },
      { config_name: "all", data_files: "*/*.parquet" },
    ],
  });
  assert.match(card, /6 rows in 3 files, .* for 3 languages/);
  assert.match(
    card,
    /any language \| 4 \| 100.0% \|\n.*`en` \| 2 \| 50.0% \|\n.*`mul` \| 2 \| 50.0% \|\n.* \| 1 \| 25.0%/,
  );
  assert.match(card, /\n\| Q42 \| en \| [^<>|[\]`:\n]+ \|\n\n/);
  assert.deepEqual(frontMatter(cardOf(here.repo("wikidata-aliases"))).configs.at(-1), {
    config_name: "all",
    data_files: "*/*.parquet",
    default: true,
  });
  assert.match(cardOf(here.repo("wikidata-aliases")), /load_dataset\("miller\/wikidata-aliases", "fr"/);
  assert.deepEqual(frontMatter(cardOf(here.repo("wikidata-entities"))).configs.map((one) => one.config_name), ["all"]);
  assert.match(cardOf(here.repo("wikidata-scholar-links")), /# Wikidata Scholarly Sitelinks.*has no rows/s);
});

Deno.test("publish keeps a subset out of public and full repos unless told, and sends no changed file", async () => {
  await using here = await world();
  Deno.writeTextFileSync(here.at("few.json"), ndjson(FEW));
  await here.run("build few.json --out out --tables labels --sets main --languages no");
  const labels = here.hub.create("miller/wikidata-labels");
  await here.refuses("publish out", /exists and is public. Add --public/);
  await here.refuses("publish out --dry-run", /exists and is public/);
  labels.put({ "en/old.parquet": "rows" }).tag("old");
  await here.refuses("publish out --public --accept-fewer-rows", /trial or a subset/);

  const line = "publish out --public --accept-fewer-rows --accept-partial --release v1";
  const path = here.at("out/wikidata-labels/no/part-0-of-1.parquet"), bytes = Deno.readFileSync(path);
  Deno.writeFileSync(path, bytes.with(9, ~bytes[9]));
  await here.refuses(line, /has changed since it was built.*Build the tables again/);
  Deno.writeFileSync(path, bytes);
  await here.run(line);
  assert.deepEqual([...here.hub.repos.keys()], [labels.id]);
  assert.match(cardOf(labels, "v1"), /It is a subset.*--languages no/);
});

Deno.test("publish takes the source copy, whose known removals stay here and do not block it", async () => {
  await using here = await world();
  const rows = ENTITIES.slice(0, 20).map(copyRow);
  rows[0].claims = { P450: [{ mainsnak: "P450", rank: "normal" }] };
  await writeCopyFile(here.at("chunk_0.parquet"), rows);
  await here.run("build chunk_0.parquet --out out");
  assert.equal(here.local(/quarantine\/chunk/).length, 1);
  assert.match(await here.run("publish out --release 20260507 --public"), /6 repos/);
  const card = cardOf(here.repo("wikidata-links"), "20260507");
  assert.deepEqual(frontMatter(card).source_datasets, ["philippesaade/wikidata"]);
  assert.doesNotMatch(card, /badges|wikidata-entities|wikidata-scholar/);
  const { files, quarantine } = JSON.parse(here.text("out/manifest.json"));
  const stored = new Set(here.hub.repos.values().flatMap(({ objects }) => objects.keys()));
  assert.deepEqual(stored, new Set(files.map(({ sha256 }) => sha256)));
  assert.ok(!stored.has(quarantine[0].sha256));

  // Anything else that was set aside is news to the publisher.
  rows[1].claims = { P1: [{ ...rows[0].claims.P450[0], mainsnak: { property: "P1" }, novel: 1 }] };
  await writeCopyFile(here.at("chunk_0.parquet"), rows);
  await here.run("build chunk_0.parquet --out odd");
  await here.refuses("publish odd --hub-user mill-org", /set 1 value aside.*--accept-quarantine/);
});
