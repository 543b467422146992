/** All tables back to one dump. */
import { bufferOf, type ByteBuffer } from "../../bytes/byte_buffer.ts";
import { UserError } from "../../work/errors.ts";
import { startProgress } from "../../work/progress.ts";
import { writeOut } from "../../work/stdout.ts";
import { counted, formatBytes, formatSeconds } from "../../work/units.ts";
import { CLAIMS_LABELS, ENTITIES, MAP_TABLES } from "../schema.ts";
import { datasetName } from "../sets.ts";
import type { Slice } from "./cursor.ts";
import { openFolder } from "./folder.ts";
import { type EntityBatch, mergeEntities } from "./merge.ts";
import { scopeOf } from "./scope.ts";
import { SetAside } from "./set_aside.ts";
import { missingParts, openTable, type Series, setsWithoutEntities, type Source } from "./source.ts";

/** How many rows all languages and sites together hold in memory. */
const KEYED_ROWS = 3e6;
const MIN_SLICE_ROWS = 256, MAX_SLICE_ROWS = 200_000;

/** Writes the dump to standard output, and returns a summary. */
export async function exportDump(folder: string): Promise<string> {
  const source = await openFolder(folder), totals = { entities: 0, restored: 0, bytes: 0 };
  for await (const { json, ids, restored } of readEntities(source, bufferOf(",\n"), "Exporting")) {
    if (totals.bytes === 0) json[0] = "[".charCodeAt(0);
    writeOut(json);
    totals.entities += ids.length;
    totals.restored += restored;
    totals.bytes += json.length;
  }
  writeOut(totals.bytes === 0 ? "[\n]\n" : "\n]\n");

  const absent = MAP_TABLES.filter((table) => !source.tables.includes(table)).map(({ name }) => name);
  return [
    `Exported ${counted(totals.entities, "entity", "entities")} in ${formatSeconds(performance.now() / 1000)}: ` +
    formatBytes(totals.bytes),
    ...totals.restored > 0 ? [`Put back ${counted(totals.restored, "value")} from the quarantine`] : [],
    ...absent.length > 0 ? [`The entities have no ${absent.join(", ")}, as ${source.name} has no such table`] : [],
  ].join("\n");
}

/** Throws unless whole entities can be made of the source. */
export function checkExportable(source: Source): void {
  if (source.flavour === "source-copy") {
    throw new UserError(
      `${source.name} is of the source copy, which lacks what a dump needs: statement ids, snak types, hashes, ` +
        "badges and the entities table. Use get --json or sql, or build from a dump.",
    );
  }
  const [unlisted] = setsWithoutEntities(source);
  if (unlisted !== undefined) {
    const dataset = datasetName(unlisted, ENTITIES);
    throw new UserError(`${source.name} has no ${dataset}, which a dump needs. Build or download that table too.`);
  }
  const [missing] = source.series.flatMap(missingParts);
  if (missing) throw new UserError(`${source.name} lacks ${missing}. Download it, and run the same command again.`);
}

/** Every entity of the source, in order of id, each after `separator`. */
export async function* readEntities(source: Source, separator: ByteBuffer, stage: string): AsyncGenerator<EntityBatch> {
  checkExportable(source);
  const series = source.series.filter(({ table }) => table !== CLAIMS_LABELS);
  const bytesOf = ({ paths }: Series): number => paths.reduce((sum, path) => sum + source.open(path).size(), 0);
  const sizes = new Map(series.map((each) => [each, bytesOf(each)]));
  using progress = await startProgress(stage, sizes.values().reduce((sum, bytes) => sum + bytes, 0));

  // A page is unpacked again for each slice of it. Shares by the square root of size make the fewest slices.
  const shareOf = (each: Series): number => each.table.keyedBy ? Math.sqrt(sizes.get(each)!) : 0;
  const shares = series.reduce((sum, each) => sum + shareOf(each), 0);
  let bytesDone = 0;
  async function* slicesOf(each: Series): AsyncGenerator<Slice> {
    const share = each.table.keyedBy ? KEYED_ROWS * shareOf(each) / shares : Infinity;
    const most = Math.min(MAX_SLICE_ROWS, Math.max(MIN_SLICE_ROWS, share));
    for (const path of each.paths) {
      const file = await openTable(source, path, each.table), bytesPerRow = file.bytes.size() / file.rows;
      for (const group of file.groups()) {
        const step = Math.ceil(group.rows / Math.ceil(group.rows / most));
        for (let from = 0; from < group.rows; from += step) {
          const to = Math.min(group.rows, from + step);
          yield { group, from, to };
          progress.update(bytesDone += (to - from) * bytesPerRow);
        }
      }
    }
  }
  yield* mergeEntities(source, { series, slicesOf, separator, setAside: await SetAside.open(source, scopeOf(source)) });
}
