/** Finds a few entities, and the names of what they mention, without reading more than their pages. */
import { bufferOf, textOf } from "../../bytes/byte_buffer.ts";
import { ColumnReader } from "../../parquet/read/column_reader.ts";
import type { ParquetFile } from "../../parquet/read/parquet_file.ts";
import { type Hits, search } from "../../parquet/read/search.ts";
import { CLAIMS_LABELS, ENTITIES, ENTITY_URI, LABELS } from "../schema.ts";
import type { EntitySet } from "../sets.ts";
import type { Slice } from "./cursor.ts";
import { sortKeyOf } from "./ids.ts";
import { mergeEntities } from "./merge.ts";
import type { Wanted } from "./row_shape.ts";
import { keepsSeries, type Scope } from "./scope.ts";
import { SetAside } from "./set_aside.ts";
import { openTable, type Series, type Source } from "./source.ts";

/** Those of the ids that the set has, as JSON by id. They are whole unless only some columns are `wanted`. */
export async function findEntities(
  source: Source,
  set: EntitySet,
  ids: string[],
  scope: Scope,
  wanted?: Wanted,
): Promise<Map<string, string>> {
  const series = source.series.filter((each) => each.set === set && keepsSeries(scope, each));
  const entities = series.find(({ table }) => table === ENTITIES),
    own = entities && await searchSeries(source, entities, ids);
  const present = own?.flatMap(({ found }) => found.map(({ value }) => value)) ?? ids;
  const lines = new Map<string, string>();
  if (present.length === 0) return lines;

  async function* slicesOf(each: Series): AsyncGenerator<Slice> {
    for (const { group, found } of each === entities ? own! : await searchSeries(source, each, present)) {
      for (const { from, to, value } of found) yield { group, from, to, id: sortKeyOf(value) };
    }
  }
  const setAside = wanted ? undefined : await SetAside.open(source, scope, present);
  for await (
    const { json, ids } of mergeEntities(source, { series, slicesOf, wanted, setAside, separator: bufferOf("\n") })
  ) {
    textOf(json, 1, json.length).split("\n").forEach((line, i) => lines.set(ids[i], line));
  }
  return lines;
}

/** A label for each ref, from the first of the languages that has one. A ref is an id, or the URI of a unit. */
export async function findNames(
  source: Source,
  set: EntitySet,
  refs: string[],
  languages: string[],
): Promise<Map<string, string>> {
  const hasMentions = source.series.some((each) => each.table === CLAIMS_LABELS && each.set === set);
  const candidates = source.series.filter((each) =>
    hasMentions ? each.table === CLAIMS_LABELS && each.set === set : each.table.name === LABELS.name
  );
  const keyOf = (ref: string): string => hasMentions ? ref : ref.replace(ENTITY_URI, "");
  const column = new ColumnReader(hasMentions ? "label" : "value"), labels = new Map<string, string | undefined>();

  const readLabels = ({ group, found }: Hits): Promise<void> =>
    group.read([column], { from: found[0].from, to: found.at(-1)!.from + 1 }, () => {
      let row = found[0].from;
      for (const { value, from } of found) {
        for (; row < from; row++) column.next();
        labels.set(value, column.text(column.peek()));
      }
    });
  for (const series of languages.flatMap((language) => candidates.filter(({ key }) => key === language))) {
    const unnamed = refs.map(keyOf).filter((key) => !labels.get(key));
    await Promise.all((await searchSeries(source, series, unnamed)).map(readLabels));
  }
  return new Map(refs.filter((ref) => labels.get(keyOf(ref))).map((ref) => [ref, labels.get(keyOf(ref))!]));
}

/** Halves the list of files, since only a file's footer tells which values it holds. */
function searchSeries(source: Source, { table, paths }: Series, values: string[]): Promise<Hits[]> {
  async function searchFiles(paths: string[], values: string[]): Promise<Hits[]> {
    if (paths.length === 0 || values.length === 0) return [];
    const middle = paths.length - 1 >> 1, file = await openTable(source, paths[middle], table);
    const { min, max } = boundsOf(file, table.sortedBy!);
    return (await Promise.all([
      searchFiles(paths.slice(0, middle), values.filter((value) => min === undefined || value <= min)),
      search(file, table.sortedBy!, values),
      searchFiles(paths.slice(middle + 1), values.filter((value) => max === undefined || value >= max)),
    ])).flat();
  }
  return searchFiles(paths, [...new Set(values)].sort());
}

function boundsOf(file: ParquetFile, column: string): { min?: string; max?: string } {
  const groups = [...file.groups()];
  return { min: groups[0]?.bounds(column).min, max: groups.at(-1)?.bounds(column).max };
}
