/** Finds values in a sorted text column, by way of the statistics and the page index. */
import { ColumnReader } from "./column_reader.ts";
import type { Bounds, GroupReader, RowRange } from "./group_reader.ts";
import type { ParquetFile } from "./parquet_file.ts";

/** What a run of pages holds of the values sought. A value's rows may go on in the next row group. */
export interface Hits {
  group: GroupReader;
  found: (RowRange & { value: string })[];
}

/** The values are ASCII and ascend, as do the hits. */
export async function search(file: ParquetFile, name: string, values: string[]): Promise<Hits[]> {
  const column = new ColumnReader(name);
  const searchPages = async (group: GroupReader, page: RowRange & Bounds): Promise<Hits> => ({
    group,
    found: await group.read([column], page, () => rowsOf(column, page, within(values, page))),
  });
  const byGroup = await Promise.all(
    [...file.groups()].filter((group) => within(values, group.bounds(name)).length > 0).map(async (group) => {
      const pages = (await group.pageBounds(name)).filter((page) => within(values, page).length > 0);
      return Promise.all(joinNeighbours(pages).map((run) => searchPages(group, run)));
    }),
  );
  return byGroup.flat().filter(({ found }) => found.length > 0);
}

export function within(values: string[], { min, max }: Bounds): string[] {
  return values.filter((value) => !(min !== undefined && value < min) && !(max !== undefined && value > max));
}

/** Pages that are read together fetch their dictionary once. */
function joinNeighbours(pages: (RowRange & Bounds)[]): (RowRange & Bounds)[] {
  const runs: (RowRange & Bounds)[] = [];
  for (const page of pages) {
    const { from, min } = runs.at(-1)?.to === page.from ? runs.pop()! : page;
    runs.push({ ...page, from, min });
  }
  return runs;
}

function rowsOf(column: ColumnReader, { from, to }: RowRange, values: string[]): Hits["found"] {
  const codes = new Int32Array(to - from);
  for (let row = 0; row < codes.length; row++) codes[row] = column.next();
  const firstRow = (isPast: (text: string) => boolean): number => {
    let low = 0, high = codes.length;
    while (low < high) {
      const middle = low + high >> 1;
      if (isPast(column.text(codes[middle]) ?? "")) high = middle;
      else low = middle + 1;
    }
    return from + low;
  };
  return values.map((value) => ({
    value,
    from: firstRow((text) => text >= value),
    to: firstRow((text) => text > value),
  }))
    .filter(({ from, to }) => from < to);
}
