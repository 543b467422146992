/** Checks the files against the manifest and the schema. */
import { createHash } from "node:crypto";
import { join } from "node:path";
import { ParquetFile } from "../../../parquet/read/parquet_file.ts";
import { DamagedError } from "../../../parquet/read/random_file.ts";
import { schemaDifference } from "../../../parquet/read/schema_check.ts";
import { fileChunks } from "../../../work/file_chunks.ts";
import { exists } from "../../../work/files.ts";
import { startProgress } from "../../../work/progress.ts";
import { counted, formatBytes, formatCount, formatSeconds } from "../../../work/units.ts";
import { addCount, type Counts, totalOf } from "../../counts.ts";
import type { ManifestFile } from "../../manifest.ts";
import { ENTITIES } from "../../schema.ts";
import { datasetName, SETS } from "../../sets.ts";
import { partsIn } from "../folder.ts";
import { missingParts, type Series, type Source } from "../source.ts";
import type { Problems } from "./problems.ts";
import { type KnownIds, RowCheck } from "./rows.ts";

export class FileCheck {
  private readonly listed: Map<string, ManifestFile>;
  private readonly known: KnownIds = new Map();
  /** By dataset, as the footers have them. */
  private readonly rows: Counts = {};
  /** The datasets whose rows could not all be counted. */
  private readonly incomplete = new Set<string>();

  constructor(private readonly source: Source, private readonly problems: Problems) {
    const { files = [], quarantine = [] } = source.manifest ?? {};
    this.listed = new Map([...files, ...quarantine].map((file) => [file.path, file]));
  }

  get entities(): number {
    return SETS.reduce((sum: number, set) => sum + (this.rows[datasetName(set, ENTITIES)] ?? 0), 0);
  }

  async run(): Promise<string> {
    const { source, problems } = this, { manifest } = source, paths = source.series.flatMap(({ paths }) => paths);
    const sizeOf = (path: string): number => this.listed.get(path)?.bytes ?? source.open(path).size();
    const bytes = paths.reduce((sum, path) => sum + sizeOf(path), 0);
    using progress = await startProgress("Checking", bytes);
    let done = 0;
    for (const path of source.series.flatMap(missingParts)) problems.add(path, "the file is missing");
    // The other tables are checked against the ids of `entities`.
    for (const series of source.series.toSorted((a, b) => +(b.table === ENTITIES) - +(a.table === ENTITIES))) {
      await this.checkSeries(series, (path) => progress.update(done += sizeOf(path)));
    }
    if (manifest) {
      for (const { path } of manifest.quarantine) await this.checkFile(path, () => {});
      for (const path of partsIn(source.name)) {
        if (!this.listed.has(path)) problems.add(path, "it is not in the manifest");
      }
      this.checkTotals(manifest.counts.rows);
    }
    return `${source.name} is sound: ${counted(totalOf(this.rows), "row")}, ${formatBytes(bytes)} in ` +
      `${counted(paths.length, "file")}, checked in ${formatSeconds(performance.now() / 1000)}`;
  }

  private async checkSeries(series: Series, onFile: (path: string) => void): Promise<void> {
    const { source, problems } = this, dataset = datasetName(series.set, series.table);
    const rows = new RowCheck(series, this.known, !source.manifest);
    for (const path of series.paths) {
      let isRead = false;
      await this.checkFile(path, async (file) => {
        const difference = schemaDifference(file.footer.leaves, series.table);
        if (difference) return problems.add(path, `its schema is not that of ${series.table.name}: ${difference}`);
        for (const problem of await rows.check(file)) problems.add(path, problem);
        addCount(this.rows, dataset, file.rows);
        isRead = true;
      });
      if (!isRead) this.incomplete.add(dataset);
      onFile(path);
    }
    // Otherwise every row of an entity in a file that could not be read would seem a stray.
    if (series.table === ENTITIES && this.incomplete.has(dataset)) this.known.delete(series.set);
  }

  private async checkFile(path: string, checkContent: (file: ParquetFile) => void | Promise<void>): Promise<void> {
    const { source, problems } = this, listed = this.listed.get(path), fullPath = join(source.name, path);
    if (!exists(fullPath)) return problems.add(path, "the file is missing");
    const bytes = source.open(path).size();
    if (listed && bytes !== listed.bytes) {
      problems.add(path, `it has ${counted(bytes, "byte")}, and the manifest says ${formatCount(listed.bytes)}`);
    } else if (listed && sha256Of(fullPath) !== listed.sha256) {
      problems.add(path, "its bytes have changed: the SHA-256 is not the manifest's");
    }
    try {
      const file = await ParquetFile.open(source.open(path));
      if (listed && file.rows !== listed.rows) problems.add(path, rowsDiffer(file.rows, listed.rows));
      await checkContent(file);
    } catch (error) {
      if (!(error instanceof DamagedError)) throw error;
      problems.add(path, `it cannot be read: ${error.problem}`);
    }
  }

  private checkTotals(expected: Counts): void {
    for (const dataset of new Set([...Object.keys(expected), ...Object.keys(this.rows)]).difference(this.incomplete)) {
      const [found = 0, stated = 0] = [this.rows[dataset], expected[dataset]];
      if (found !== stated) this.problems.add(dataset, rowsDiffer(found, stated));
    }
  }
}

function rowsDiffer(found: number, stated: number): string {
  return `${found < stated ? "rows are missing" : "rows were added"}: it has ${formatCount(found)}, ` +
    `and the manifest says ${formatCount(stated)}`;
}

function sha256Of(path: string): string {
  const hash = createHash("sha256");
  for (const chunk of fileChunks(path)) hash.update(chunk);
  return hash.digest("hex");
}
