/** Embedded DuckDB. Importing this loads it, so only commands that run SQL do. */
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Database extends Disposable {
  connection: DuckDBConnection;
}

/** A database in memory. `settings` are DuckDB's own, such as `threads`, `memory_limit` or `temp_directory`. */
export async function openDatabase(settings: Record<string, string> = {}): Promise<Database> {
  const instance = await DuckDBInstance.create(":memory:", {
    // No query downloads code unasked.
    autoinstall_known_extensions: "false",
    // DuckDB makes this folder when it first spills, and removes it on closing.
    temp_directory: join(tmpdir(), `wikimill-sql-${crypto.randomUUID()}`),
    ...settings,
  });
  const connection = await instance.connect();
  return {
    connection,
    [Symbol.dispose](): void {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
