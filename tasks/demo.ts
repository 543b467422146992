/** Builds the bundled dump into demo/ with the real command, then asks DuckDB a few questions about the result. */
import { DuckDBInstance } from "@duckdb/node-api";

const BUILD = ["build", "fixtures/demo.json", "--out", "demo"];

const QUERIES = {
  "The names of Q42, from one folder per language": `
SELECT language, value
FROM 'demo/wikidata-labels/*/*.parquet'
WHERE id = 'Q42'
ORDER BY language`,

  "The statements of Q42, named in English through claims_labels": `
WITH names AS (FROM 'demo/wikidata-claims_labels/en/*.parquet')
SELECT p.label AS property,
       concat_ws(' ', v.label, c.datavalue.datavalue__string, c.datavalue.time, c.datavalue.amount, u.label) AS value
FROM 'demo/wikidata-claims/all/*.parquet' c
LEFT JOIN names p ON p.field = 'property-labels' AND p.ref = c.property
LEFT JOIN names v ON v.field = 'labels' AND v.ref = c.datavalue.id
LEFT JOIN names u ON u.field = 'unit-labels' AND u.ref = c.datavalue.unit
WHERE c.id = 'Q42'
ORDER BY p.label`,

  "Scholarly works, which have tables of their own": `
SELECT id, value AS title
FROM 'demo/wikidata-scholar-labels/en/*.parquet'`,
};

function formatTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const [header, ...body] = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column])).join("  "));
  const rule = widths.map((width) => "-".repeat(width)).join("  ");
  return [header, rule, ...body].map((line) => line.trimEnd()).join("\n");
}

// Paths stay relative to the checkout, so that the command and the SQL can be pasted as shown.
Deno.chdir(new URL("..", import.meta.url));

console.log(`$ deno run -A main.ts ${BUILD.join(" ")}`);
const build = await new Deno.Command(Deno.execPath(), { args: ["run", "-A", "main.ts", ...BUILD] }).spawn().status;
if (!build.success) Deno.exit(build.code);

const database = await (await DuckDBInstance.create()).connect();
for (const [title, sql] of Object.entries(QUERIES)) {
  const result = await database.runAndReadAll(sql);
  const rows = result.getRows().map((row) => row.map(String));
  console.log(`\n-- ${title}${sql};\n\n${formatTable([result.columnNames(), ...rows])}`);
}
