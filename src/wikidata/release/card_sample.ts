/** A few rows for a card. They are read from the Hub, since the local files may be gone. */
import { RemoteFile } from "../../hub/download.ts";
import type { Repo } from "../../hub/repo.ts";
import { ColumnReader } from "../../parquet/read/column_reader.ts";
import type { GroupReader, RowRange } from "../../parquet/read/group_reader.ts";
import { ParquetFile } from "../../parquet/read/parquet_file.ts";
import { search } from "../../parquet/read/search.ts";
import { MAIN, SCHOLAR } from "../sets.ts";
import { type Dataset, exampleKey } from "./dataset.ts";

const ROWS_OF_EACH = 3;

/** Well-known entities, in ascending order, by set and sort column. */
const SHOWN: Record<number, Record<string, string[]>> = {
  [MAIN]: { id: ["Q42", "Q5"], ref: ["P31", "Q11573", "Q5"] },
  [SCHOLAR]: { id: ["Q1895685", "Q30249683"], ref: ["P31", "Q13442814", "Q180445"] },
};

export interface Sample {
  columns: string[];
  rows: string[][];
}

/** The text columns of a keyed table, or else just ids. A build without the well-known entities gives its first rows. */
export async function readSample(repo: Repo, commit: string, dataset: Dataset): Promise<Sample | undefined> {
  const { set, files, table: { keyedBy, sortedBy, fields } } = dataset;
  if (files.length === 0) return undefined;
  const columns = keyedBy ? fields.filter(({ type }) => type === "text").map(({ name }) => name) : [sortedBy!];
  const readers = columns.map((name) => new ColumnReader(name)), rows: string[][] = [];
  async function take(group: GroupReader, { from, to }: RowRange): Promise<void> {
    const length = Math.min(to - from, ROWS_OF_EACH);
    const readRow = (): string[] => readers.map((reader) => reader.text(reader.next()) ?? "");
    rows.push(...await group.read(readers, { from, to: from + length }, () => Array.from({ length }, readRow)));
  }

  const shownKey = exampleKey(dataset);
  let first: GroupReader | undefined;
  for (const file of files.filter(({ key }) => key === shownKey)) {
    const parquet = await ParquetFile.open(new RemoteFile(repo, commit, file).inPieces());
    first ??= parquet.groups().next().value;
    for (const { group, found } of await search(parquet, sortedBy!, SHOWN[set][sortedBy!])) {
      for (const range of found) await take(group, range);
    }
  }
  if (rows.length === 0) await take(first!, { from: 0, to: first!.rows });
  return { columns, rows };
}
