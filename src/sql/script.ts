/** Runs a user's SQL, and prints or saves the rows of its last statement. */
import { type DuckDBConnection, type DuckDBResult, ResultReturnType, StatementType } from "@duckdb/node-api";
import { resolve } from "node:path";
import { UserError } from "../work/errors.ts";
import { exists, remove } from "../work/files.ts";
import { writeOut } from "../work/stdout.ts";
import { counted } from "../work/units.ts";
import { type Format, type FormatName, FORMATS, type Row } from "./formats.ts";
import { quoteName, quoteText } from "./quote.ts";
import { splitStatements } from "./statements.ts";

export interface OutputOptions {
  /** By default a table on a terminal, and otherwise CSV. */
  format?: FormatName;
  /** A Parquet file to write instead. */
  output?: string;
}

const NUMBER_TYPE = /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL.*\))$/;
/** DuckDB hands over filtered rows a few at a time. */
const BATCH_ROWS = 1000;

export async function runScript(connection: DuckDBConnection, script: string, options: OutputOptions): Promise<void> {
  const statements = splitStatements(script), last = statements.pop();
  if (last === undefined) throw new UserError("The query is empty. Try 'SHOW TABLES'.");
  if (options.output && exists(options.output)) {
    throw new UserError(`${options.output} exists already. Delete it, or give --output another name.`);
  }
  const format = FORMATS[options.format ?? (Deno.stdout.isTerminal() ? "table" : "csv")];
  await blamingQuery(async () => {
    for (const statement of statements) await connection.run(statement);
    // Errors quote the statement, so it is checked as it was typed. A PIVOT is several, and cannot be.
    if ((await connection.extractStatements(last)).count === 1) await connection.prepare(last);
    if (options.output) await save(connection, last, options.output);
    else if (await isQuery(connection, last)) await print(connection, last, format);
    else await runOther(connection, last, format);
  });
}

/** DuckDB's errors are plain ones, and their messages are meant for whoever wrote the query. */
async function blamingQuery(run: () => Promise<void>): Promise<void> {
  try {
    await run();
  } catch (error) {
    if (!(error instanceof Error) || error.constructor !== Error) throw error;
    throw new UserError(error.message.replace(/^Failed to \w+ statements?: /, ""), { cause: error });
  }
}

function isQuery(connection: DuckDBConnection, statement: string): Promise<boolean> {
  return connection.extractStatements(`SELECT EXISTS (${statement})`).then(() => true, () => false);
}

async function print(connection: DuckDBConnection, query: string, format: Format): Promise<void> {
  const columns = (await connection.runAndReadAll(`DESCRIBE FROM (${query})`)).getRows()
    .map(([name, type]) => ({ name: String(name), isNumber: NUMBER_TYPE.test(String(type)) }));
  const result = await connection.stream(`SELECT ${format.selection} FROM (${query}) AS wikimill_result`);
  for await (const text of format.print({ columns, batches: batchesOf(result) })) writeOut(text);
}

async function* batchesOf(result: DuckDBResult): AsyncGenerator<Row[]> {
  let batch: Row[] = [];
  for await (const rows of result.yieldRows()) {
    if (batch.push(...rows as Row[]) < BATCH_ROWS) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** A statement that cannot be a subquery, such as EXPLAIN, PRAGMA or COPY. What rows it has are few. */
async function runOther(connection: DuckDBConnection, statement: string, format: Format): Promise<void> {
  const result = await connection.run(statement);
  if (result.returnType !== ResultReturnType.QUERY_RESULT) return;
  const rows = await result.getRows();
  if (result.statementType === StatementType.EXPLAIN) return rows.forEach((row) => writeOut(`${row.at(-1)}\n`));
  const types = result.columnTypes(), names = result.deduplicatedColumnNames();
  await connection.run(
    `CREATE TEMP TABLE wikimill_rows (${names.map((name, i) => `${quoteName(name)} ${types[i]}`).join(", ")})`,
  );
  for (const row of rows) await connection.run(`INSERT INTO wikimill_rows VALUES (${row.map(() => "?")})`, row, types);
  await print(connection, "FROM wikimill_rows", format);
}

/** By way of another name, so that a file cut short is never taken for the result. */
async function save(connection: DuckDBConnection, query: string, path: string): Promise<void> {
  if (!await isQuery(connection, query)) throw new UserError("--output saves rows, so end with a SELECT.");
  const partial = `${resolve(path)}.wikimill-partial`;
  try {
    const options = "FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false";
    const { rowsChanged } = await connection.run(`COPY (FROM (${query})) TO ${quoteText(partial)} (${options})`);
    Deno.renameSync(partial, path);
    console.error(`Wrote ${counted(rowsChanged, "row")} to ${path}`);
  } finally {
    remove(partial);
  }
}
