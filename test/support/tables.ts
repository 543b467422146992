/** Reads a build back with DuckDB, a Parquet reader that owes nothing to our writer. */
import { DuckDBInstance } from "@duckdb/node-api";
import { fail } from "node:assert/strict";
import { readdirSync } from "node:fs";
import { referenceTables } from "./reference.ts";

/** The rows of a query as plain objects, with integers as numbers. */
export function query(sql) {
  return withDatabase(async (database) => plain((await database.runAndReadAll(sql)).getRowObjectsJS()));
}

/** Maps each folder of a build, such as `wikidata-labels/en`, to its rows: files in name order, rows as stored. */
export function readTables(dir) {
  return withDatabase(async (database) => {
    const tables = new Map();
    for (const table of namesIn(dir).filter((name) => name.startsWith("wikidata-"))) {
      const rowsOfFile = new Map();
      for (const key of namesIn(`${dir}/${table}`)) {
        // A folder without rows is kept, so that a comparison shows it up.
        const rows = [];
        tables.set(`${table}/${key}`, rows);
        for (const name of namesIn(`${dir}/${table}/${key}`)) rowsOfFile.set(`${dir}/${table}/${key}/${name}`, rows);
      }
      if (rowsOfFile.size === 0) continue;
      const result = await database.runAndReadAll(selectRowsAsJson([...rowsOfFile.keys()]));
      for (const [file, json] of result.getRows()) rowsOfFile.get(file).push(JSON.parse(json));
    }
    return new Map([...tables].sort(([a], [b]) => a < b ? -1 : 1));
  });
}

/** Fails unless the build in `dir` holds exactly the reference's rows for `entities`, with the fields in order too. */
export function assertTables(dir, entities) {
  return assertFolders(dir, referenceTables(entities));
}

/** `expected` maps each folder to its rows. */
export async function assertFolders(dir, expected) {
  const actual = await readTables(dir);
  for (const folder of [...new Set([...expected.keys(), ...actual.keys()])].sort()) {
    const difference = firstDifference(actual.get(folder), expected.get(folder));
    if (difference) fail(`${folder} ${difference}`);
  }
}

/** One query serves a whole table, since a build can have thousands of files. */
function selectRowsAsJson(files) {
  const paths = files.map((file) => `'${file.replaceAll("'", "''")}'`);
  return `
    SELECT filename, to_json(struct_pack(*COLUMNS(* EXCLUDE (filename, file_row_number))))::VARCHAR
    FROM read_parquet([${paths}], filename = true, file_row_number = true, hive_partitioning = false)
    ORDER BY filename, file_row_number`;
}

function firstDifference(actual, expected) {
  if (!actual) return `is missing; expected ${expected.length} rows, first ${brief(expected[0])}`;
  if (!expected) return `should not exist; it has ${actual.length} rows, first ${brief(actual[0])}`;
  for (let row = 0; row < Math.max(actual.length, expected.length); row++) {
    if (sameJson(actual[row], expected[row])) continue;
    const { id, ref } = expected[row] ?? actual[row];
    const counts = `${actual.length} rows, expected ${expected.length}`;
    return `(${counts}) differs in row ${row}, ${id ?? ref}: ${describeMismatch(actual[row], expected[row], "row")}`;
  }
}

/** Descends to the innermost part that differs, because a whole statement is too long to read. */
function describeMismatch(actual, expected, path) {
  if (isNested(actual) && isNested(expected)) {
    const [actualKeys, expectedKeys] = [Object.keys(actual), Object.keys(expected)];
    if (!sameJson(actualKeys, expectedKeys)) return `${path} has members [${actualKeys}], expected [${expectedKeys}]`;
    const key = expectedKeys.find((key) => !sameJson(actual[key], expected[key]));
    if (key) return describeMismatch(actual[key], expected[key], `${path}.${key}`);
  }
  if (typeof actual === "string" && typeof expected === "string") {
    let common = 0;
    while (actual[common] === expected[common]) common++;
    if (common > 80) return describeMismatch(actual.slice(common), expected.slice(common), `${path}[${common}:]`);
  }
  return `${path} is ${brief(actual)}, expected ${brief(expected)}`;
}

function sameJson(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

function brief(value) {
  const json = JSON.stringify(value) ?? "absent";
  return json.length > 160 ? `${json.slice(0, 160)}...` : json;
}

function isNested(value) {
  return typeof value === "object" && value !== null;
}

function plain(value) {
  if (typeof value === "bigint") return Number(value);
  if (Array.isArray(value)) return value.map(plain);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, plain(member)]));
}

function namesIn(dir) {
  return readdirSync(dir).sort();
}

/** A new database each time: DuckDB caches file contents, and tests rebuild the same paths. */
async function withDatabase(use) {
  const instance = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const database = await instance.connect();
  try {
    return await use(database);
  } finally {
    database.closeSync();
    instance.closeSync();
  }
}
