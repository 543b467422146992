/** The last step: check the staged files against the input, move them into place, and write the manifest. */
import { dirname, join } from "node:path";
import { UserError } from "../../work/errors.ts";
import { exists, ifFound, writeJson } from "../../work/files.ts";
import { addCount, type Counts } from "../counts.ts";
import { hasPipe, type Job } from "../job.ts";
import { type Manifest, type ManifestFile, manifestPath } from "../manifest.ts";
import type { PartFile } from "../mill/assembler.ts";
import type { Milled } from "../mill/mill.ts";
import { ENTITIES, SCANNED_TABLES } from "../schema.ts";
import { datasetName, SETS } from "../sets.ts";
import type { SplitTotals } from "../split/chunk_ledger.ts";
import { damagedWorkFile, type StagedFile, type WorkFolder } from "../work_folder.ts";

export const QUARANTINE_FOLDER = "quarantine";

export function finish(out: string, job: Job, totals: SplitTotals, milled: Milled, folder: WorkFolder): Manifest {
  const rows: Counts = {}, parts = partPaths(milled.files);
  for (const [, file] of parts) addCount(rows, file.dataset, file.rows);
  checkRows(totals.rows, milled.droppedRows, rows);

  const place = ([path, file]: [string, StagedFile]): ManifestFile => {
    move(folder.staged(file.name), join(out, path), file.bytes);
    return { path, rows: file.rows, bytes: file.bytes, sha256: file.sha256 };
  };
  const entities = SETS.reduce((sum: number, set) => sum + (rows[datasetName(set, ENTITIES)] ?? 0), 0);
  const { stubs: missingStubs, quarantined, chunks, checksum } = totals;
  const manifest: Manifest = {
    ...job,
    counts: { entities, repeatedIds: totals.entities - entities, missingStubs, rows, quarantined },
    piped: hasPipe(job) ? { chunks, checksum } : undefined,
    files: parts.map(place),
    quarantine: [...totals.quarantineFiles]
      .map(([chunk, file]) => place([`${QUARANTINE_FOLDER}/chunk_${chunk}.parquet`, file])),
  };
  writeJson(manifestPath(out), folder.temporary, manifest);
  return manifest;
}

/** Each file under its final name, in the order of those names. */
function partPaths(files: PartFile[]): [string, PartFile][] {
  return [...Map.groupBy(files, ({ dataset, key }) => `${dataset}/${key}`)]
    .flatMap(([folder, parts]) =>
      parts.map((file, index): [string, PartFile] => {
        const count = String(parts.length);
        return [`${folder}/part-${String(index).padStart(count.length, "0")}-of-${count}.parquet`, file];
      })
    )
    .sort(([one], [other]) => one < other ? -1 : 1);
}

/** Every row that the scanner counted must be in a file's footer, or have been dropped with a repeated id. */
export function checkRows(scanned: Counts, dropped: Counts, written: Counts): void {
  for (const dataset of SETS.flatMap((set) => SCANNED_TABLES.map((table) => datasetName(set, table)))) {
    const expected = (scanned[dataset] ?? 0) - (dropped[dataset] ?? 0), found = written[dataset] ?? 0;
    if (found === expected) continue;
    throw new UserError(
      `The input has ${expected} rows for ${dataset}, but its files have ${found}, so they were not put in place. ` +
        "Delete the output folder and start again. If it happens again, please report it as a bug.",
    );
  }
}

/** An earlier run may have moved the file already. */
function move(staged: string, target: string, bytes: number): void {
  const waiting = ifFound(() => Deno.statSync(staged));
  if ((waiting ?? ifFound(() => Deno.statSync(target)))?.size !== bytes) {
    throw damagedWorkFile(staged);
  }
  if (!waiting) return;
  Deno.mkdirSync(dirname(target), { recursive: true });
  if (exists(target)) throw new UserError(`${target} is in the way. Move it, then run the same command again.`);
  Deno.renameSync(staged, target);
}
