/** Reads the tables of a finished parse, with DuckDB. */
import type { DuckDBValue } from "@duckdb/node-api";
import { join } from "node:path";
import { type Database, openDatabase } from "../sql/database.ts";
import { readParquet } from "../sql/quote.ts";
import { UserError } from "../work/errors.ts";
import { filesOf, type Manifest } from "./manifest.ts";
import { PARSED_TABLES } from "./tables.ts";

/** DuckDB would take most of the machine, and the graph needs room beside it. Beyond this it uses the disk. */
const MEMORY_LIMIT = "1500MB";
const PAGE_FILES_AT_ONCE = 4;

export class Store implements Disposable {
  private constructor(
    readonly folder: string,
    readonly manifest: Manifest,
    private readonly place: (path: string) => string,
    private readonly database: Database,
  ) {}

  /** Each table becomes a view. `place` says where a file of the manifest is. */
  static async open(folder: string, manifest: Manifest, place = (path: string) => join(folder, path)): Promise<Store> {
    const store = new Store(folder, manifest, place, await openDatabase({ memory_limit: MEMORY_LIMIT }));
    for (const table of PARSED_TABLES) {
      await store.run(`CREATE VIEW ${table} AS FROM ${store.scanOf(filesOf(manifest, table))}`);
    }
    return store;
  }

  /** Table functions that together hold `pages`, each small enough to sort with its text. */
  *pageScans(): Generator<string> {
    const files = filesOf(this.manifest, "pages");
    for (let i = 0; i < files.length; i += PAGE_FILES_AT_ONCE) {
      yield this.scanOf(files.slice(i, i + PAGE_FILES_AT_ONCE));
    }
  }

  /** Returns the number of rows changed. */
  async run(statement: string): Promise<number> {
    return (await this.database.connection.run(statement).catch(this.explain)).rowsChanged;
  }

  /** Calls `visit` with each row, as it comes. */
  async each<Row extends DuckDBValue[]>(query: string, visit: (row: Row) => void): Promise<void> {
    const result = await this.database.connection.stream(query).catch(this.explain);
    for (let chunk; (chunk = await result.fetchChunk().catch(this.explain)) && chunk.rowCount > 0;) {
      for (const row of chunk.getRows()) visit(row as Row);
    }
  }

  async all<Row extends DuckDBValue[]>(query: string): Promise<Row[]> {
    return (await this.database.connection.runAndReadAll(query).catch(this.explain)).getRows() as Row[];
  }

  /** Makes a table of one column, `value`. */
  async load(table: string, type: "BIGINT" | "VARCHAR", values: Iterable<number | string>): Promise<void> {
    await this.run(`CREATE OR REPLACE TABLE ${table} (value ${type})`);
    const appender = await this.database.connection.createAppender(table);
    for (const value of values) {
      if (typeof value === "string") appender.appendVarchar(value);
      else appender.appendUInteger(value);
      appender.endRow();
    }
    appender.closeSync();
  }

  [Symbol.dispose](): void {
    this.database[Symbol.dispose]();
  }

  private scanOf(files: { path: string }[]): string {
    return readParquet(files.map(({ path }) => this.place(path)));
  }

  private readonly explain = (error: Error): never => {
    if (/^(Parser|Binder|Catalog) Error/.test(error.message)) throw error;
    const [cause] = error.message.split("\n");
    throw new UserError(
      `Cannot read the tables in ${this.folder}: ${cause}. If they are damaged, parse the dump again.`,
    );
  };
}
