/** Takes repeated pages out of the chunks' Parquet files, which were written before they were known to be. */
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { quoteText, readParquet } from "../../sql/quote.ts";
import { UserError } from "../../work/errors.ts";
import { fileChunks } from "../../work/file_chunks.ts";
import type { WrittenFile } from "../table_writer.ts";
import { REPEATED, SUPERSEDED } from "./catalog.ts";

/** The files of `pages`. `titleOf` has an entry for each row of `files`. */
export async function withoutRepeats(files: WrittenFile[], titleOf: Int32Array): Promise<WrittenFile[]> {
  const kept: WrittenFile[] = [];
  let first = 0;
  for (const file of files) {
    const titles = titleOf.subarray(first, first += file.rows);
    if (titles.every((title) => title === REPEATED)) continue;
    kept.push(titles.every((title) => title >= 0) ? file : await rewrite(file.path, titles));
  }
  return kept;
}

async function rewrite(source: string, titles: Int32Array): Promise<WrittenFile> {
  const isAmong = (mark: number): string =>
    `file_row_number IN (${[-1, ...titles.keys().filter((row) => titles[row] === mark)]})`;
  const path = `${source}.distinct`;
  // DuckDB is loaded only for the few dumps that need it.
  using database = await (await import("../../sql/database.ts")).openDatabase();
  const { rowsChanged: rows } = await database.connection.run(`
    COPY (
      SELECT * EXCLUDE (file_row_number) REPLACE (if(${isAmong(SUPERSEDED)}, 'other', kind) AS kind)
      FROM ${readParquet([source], "file_row_number = true")} WHERE NOT ${isAmong(REPEATED)} ORDER BY file_row_number
    ) TO ${quoteText(resolve(path))} (FORMAT parquet, COMPRESSION zstd)`).catch(({ message }: Error) => {
    throw new UserError(`Cannot rewrite ${source}: ${message}. Put that right, then run the same command again.`);
  });
  const hash = createHash("sha256");
  for (const bytes of fileChunks(path)) hash.update(bytes);
  return { path, rows, bytes: Deno.statSync(path).size, sha256: hash.digest("hex") };
}
