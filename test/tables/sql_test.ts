import * as fc from "fast-check";
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { quoteName, quoteText } from "../../src/sql/quote.ts";
import { splitStatements } from "../../src/sql/statements.ts";
import { scratch, succeeds } from "../support/command.ts";
import { ENTITY_URI } from "../support/reference.ts";
import { query } from "../support/tables.ts";
import { built, entity, pointing } from "./helpers.ts";

const WORLD = [
  entity("Q1", { en: "one", fr: "un", mul: "I" }, [
    pointing("P31", "Q10"),
    pointing("P31", "Q11", { rank: "preferred" }),
    pointing("P2", "Q10"),
    pointing("P2", "Q11", { rank: "deprecated" }),
    ["P3", "quantity", { amount: "+1.5", unit: `${ENTITY_URI}Q2` }],
    ["P4", "time", { time: "-0044-03-15T00:00:00Z", precision: 11 }],
    ["P5", "globecoordinate", { latitude: 52.5, longitude: -1 }],
    ["P6", "monolingualtext", { text: "eins", language: "de" }],
    ["P7", "string", "hidden"],
    ["P7", "novalue", undefined, { rank: "preferred" }],
  ]),
  entity("Q2", { en: "two", mul: "II", ja: "二つ" }),
  entity("Q3", { en: 'say "three",\nplease' }, [pointing("P31", "Q13442814"), pointing("P2", "Q1")]),
  entity("Q10", {}, [pointing("P279", "Q12")]),
  entity("Q11", {}, [pointing("P279", "Q10")]),
  entity("Q12", {}, [pointing("P279", "Q11")]),
  entity("Q13", {}, [pointing("P279", "Q10", { rank: "deprecated" })]),
  entity("P2", { en: "see" }),
];

Deno.test("sql", async (t) => {
  using here = await built(WORLD);
  const rows = async (sql, folder = "out") => JSON.parse(await here.ok(["sql", folder, sql, "--format", "json"]));

  await t.step("has a view over both sets for each table, even one without rows", async () => {
    const [counts] = await rows(`SELECT
      (SELECT list(id ORDER BY id) FROM entities WHERE scholarly) AS scholarly, (SELECT count(*) FROM labels) AS labels,
      (SELECT count(badges[1]) FROM links) AS links, (SELECT count(*) FROM claims_labels WHERE ref = 'P2') AS names`);
    assert.deepEqual(counts, { scholarly: ["Q3"], labels: 8, links: 0, names: 1 });
  });
  await t.step("truthy has the best rank, in plain columns", async () => {
    const truthy = await rows("SELECT * EXCLUDE (id, scholarly) FROM truthy WHERE id = 'Q1' ORDER BY property");
    assert.deepEqual(
      truthy.map((row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null))),
      [
        { property: "P2", value: "Q10", entity: "Q10" },
        { property: "P3", value: "+1.5", amount: 1.5, unit: "Q2" },
        { property: "P31", value: "Q11", entity: "Q11" },
        { property: "P4", value: "-0044-03-15T00:00:00Z", year: -44, precision: 11 },
        { property: "P5", value: "Point(-1.0 52.5)", latitude: 52.5, longitude: -1 },
        { property: "P6", value: "eins", language: "de" },
        { property: "P7" },
      ],
    );
  });
  await t.step("label falls back, and subclasses survives a cycle", async () => {
    const [found] = await rows(`SELECT
      (SELECT list(label(id, 'fr') ORDER BY id) FROM entities WHERE id IN ('P2', 'Q1', 'Q10', 'Q2')) AS french,
      label('Q2') AS english, (SELECT list(id ORDER BY id) FROM subclasses('Q10')) AS classes`);
    assert.deepEqual(found, { french: ["see", "un", "Q10", "II"], english: "two", classes: ["Q10", "Q11", "Q12"] });
  });
  await t.step("a query on one language opens no other's files, whatever the folder is called", async () => {
    const folder = `it's "[a*b]"/language=xx`, copy = here.copy(folder);
    for (const language of ["fr", "ja"]) {
      Deno.writeTextFileSync(`${copy}/wikidata-labels/${language}/part-0-of-1.parquet`, "");
    }
    const sql = "SELECT value, label(id, 'de') AS name FROM labels WHERE language = 'mul' ORDER BY id";
    assert.deepEqual(await rows(sql, folder), [{ value: "I", name: "I" }, { value: "II", name: "II" }]);
    await here.fails(["sql", folder, "FROM labels"], /wikidata-labels\/(fr|ja)/);
  });
  await t.step("a quote in a language is text, in a query or as the name of a folder", async () => {
    const download = here.copy("download", { manifest: false });
    Deno.renameSync(`${download}/wikidata-labels/fr`, `${download}/wikidata-labels/f'r"*`);
    assert.deepEqual(await rows(`SELECT label('Q1', 'f''r"*') AS name`, "download"), [{ name: "un" }]);
    await here.fails(["get", "out", "Q1", "--language", "f'r"], /Give one language code/);
  });

  await t.step("prints CSV, NDJSON or a table", async () => {
    const sql =
      "SELECT value, nullif(length(value), 2) AS n, '' AS e FROM labels WHERE id = 'Q3' OR language = 'ja' ORDER BY id";
    assert.equal(await here.ok(["sql", "out", sql]), 'value,n,e\n二つ,,""\n"say ""three"",\nplease",19,""\n');
    assert.equal(
      await here.ok(["sql", "out", sql, "--format", "table"]),
      [
        "value                    n  e",
        "--------------------  ----  -",
        "二つ                  NULL",
        'say "three",\\nplease    19',
        "(2 rows)\n",
      ].join("\n"),
    );
    const script =
      "\ufeffCREATE TABLE t AS SELECT 'NaN;' AS a; -- ;\r\nSELECT a, 'nan'::DOUBLE AS b, 2::BIGINT << 60 AS c FROM t;\r\n";
    const lines = await here.ok(["sql", "out", "-", "--format", "ndjson"], { stdin: script });
    assert.equal(lines, '{"a":"NaN;","b":"NaN","c":2305843009213693952}\n');
    assert.match(await here.ok(["sql", "out", "PRAGMA version"]), /^library_version,.*\nv\d/);
  });
  await t.step("saves Parquet, and overwrites nothing", async () => {
    const command = ["sql", "out", "SELECT id FROM labels WHERE language = 'ja'", "--output", "ja.parquet"];
    assert.match((await here.run(command)).stderr, /^Wrote 1 row to ja.parquet/);
    await here.fails(command, /ja.parquet exists already/);
    assert.deepEqual(await query(`FROM '${here.at("ja.parquet")}'`), [{ id: "Q2" }]);
    await here.fails(["sql", "out", "SELECT id::INT FROM entities", "--output", "bad.parquet"], /Conversion Error/);
    assert.deepEqual(readdirSync(here.path).filter((name) => name.startsWith("bad")), []);
  });
  await t.step("a closed pipe is a quiet success, and a wrong query an error", async () => {
    const before = `{ "$@"; echo "exit $?" >&2; } | head -n 2; exit`;
    const { stdout, stderr } = await here.run(["sql", "out", "FROM range(1e12::BIGINT)"], { before });
    assert.deepEqual([stdout, stderr], ["range\n0\n", "exit 0\n"]);
    await here.fails(["sql", "out", "SELECT nme FROM labels"], /"nme" not found[^]*LINE 1: SELECT nme FROM labels/);
  });
});

Deno.test("sql opens the tables of a Wikipedia", async () => {
  using here = scratch();
  await succeeds([
    "wikipedia",
    "parse",
    fileURLToPath(new URL("../../fixtures/wikipedia/demo.xml", import.meta.url)),
    "--out",
    here.path,
  ]);
  assert.equal(await succeeds(["sql", here.path, "SELECT count(*) AS pages FROM pages"]), "pages\n27\n");
});

Deno.test("a script is split at the semicolons outside its strings, names and comments", () => {
  const text = fc.array(fc.constantFrom(..."';\"$-/*\\e \n")).map((characters) => characters.join(""));
  const token = fc.oneof(
    text.map(quoteText),
    text.map(quoteName),
    text.map((text) => `$t$${text}$t$`),
    text.map((text) => `E'${text.replace(/['\\]/g, "\\$&")}'`),
    text.map((text) => `1 /* ${text.replaceAll("*", "")} */ --${text.replaceAll("\n", "")}\n 2`),
  );
  const statement = fc.array(token, { minLength: 1 }).map((tokens) => tokens.join(" "));
  fc.assert(
    fc.property(fc.array(statement), fc.constantFrom(";", " ;; ", "; -- '\n"), (statements, separator) => {
      assert.deepEqual(splitStatements(statements.join(separator)), statements);
    }),
    { seed: 1 },
  );
});
