/** The last step: check the staged files against the input, describe them, and move them into place. */
import { dirname, join } from "node:path";
import { type Bitmap, hasBit } from "../../bytes/bitmap.ts";
import { hasPipe } from "../../input/identity.ts";
import { damagedWorkFile, UserError } from "../../work/errors.ts";
import { exists, ifFound } from "../../work/files.ts";
import { addCount, type Counts } from "../counts.ts";
import { datasetsOf, flavourOf } from "../flavour.ts";
import type { Job } from "../job.ts";
import type { Manifest, ManifestFile, QuarantineFile } from "../manifest.ts";
import type { PartFile } from "../mill/assembler.ts";
import type { MillResult } from "../mill/mill.ts";
import { CLAIMS_LABELS } from "../schema.ts";
import type { SplitTotals } from "../split/chunk_ledger.ts";
import type { StagedFile, WorkFolder } from "../work_folder.ts";

export const QUARANTINE_FOLDER = "quarantine";

/** A file of the result, and where it is until it is put in place. */
export interface LocalFile extends ManifestFile {
  local: string;
}

export interface Outcome {
  manifest: Manifest;
  tables: LocalFile[];
  quarantine: LocalFile[];
}

export function outcomeOf(job: Job, totals: SplitTotals, milled: MillResult, folder: WorkFolder): Outcome {
  const { files, tally, dropped } = milled;
  const flavour = flavourOf(job), datasets = datasetsOf(flavour), rows: Counts = {};
  for (const file of files) addCount(rows, file.dataset, file.rows);
  const scanned = datasetsOf({ ...flavour, tables: flavour.tables.filter((table) => table !== CLAIMS_LABELS) });
  checkRows(scanned, totals.rows, tally.leftOutRows, rows);
  const { kept = 0, repeated = 0, outside = 0 } = tally.entities;
  if (kept + repeated + outside !== totals.entities) {
    throw miscount(totals.entities, "entities", kept + repeated + outside);
  }

  const tables = partFiles(files, folder);
  const quarantine = quarantineFiles(job, totals, dropped, folder);
  const listed = ({ local: _, ...file }: LocalFile): ManifestFile => file;
  const manifest: Manifest = {
    ...job,
    counts: {
      entities: kept,
      repeatedIds: repeated,
      outsideSubset: outside,
      missingStubs: totals.stubs,
      rows,
      coverage: Object.fromEntries(
        datasets.flatMap((name) => name in tally.coverage ? [[name, tally.coverage[name]]] : []),
      ),
      matches: job.options.subset && totals.matches,
      quarantined: totals.quarantined,
      removedSnaks: totals.removedSnakFiles.values().reduce((sum, file) => sum + file.rows, 0) || undefined,
    },
    piped: hasPipe(job) ? { chunks: totals.chunks, checksum: totals.checksum } : undefined,
    files: tables.map(listed),
    quarantine: quarantine.map(listed),
  };
  return { manifest, tables, quarantine };
}

/** The source copy keeps the plain names for its removed snaks, which have other columns. */
function quarantineFiles(
  { flavour }: Job,
  totals: SplitTotals,
  dropped: Bitmap | undefined,
  folder: WorkFolder,
): (LocalFile & QuarantineFile)[] {
  const local = (prefix: string, chunk: number, file: StagedFile): LocalFile =>
    localFile(`${QUARANTINE_FOLDER}/${prefix}chunk_${chunk}.parquet`, file, folder);
  return [
    ...totals.removedSnakFiles.entries().map(([chunk, file]) => local("", chunk, file)),
    ...totals.quarantineFiles.entries().map(([chunk, file]) => ({
      ...local(flavour === "release" ? "" : "other/", chunk, file),
      superseded: dropped && droppedIn(chunk, totals, dropped),
    })),
  ];
}

function droppedIn(chunk: number, { entitiesBefore, entities }: SplitTotals, dropped: Bitmap): number[] {
  const first = entitiesBefore[chunk], length = (entitiesBefore[chunk + 1] ?? entities) - first;
  return Array.from({ length }, (_, index) => index).filter((index) => hasBit(dropped, first + index));
}

function localFile(path: string, { name, rows, bytes, sha256 }: StagedFile, folder: WorkFolder): LocalFile {
  return { path, rows, bytes, sha256, local: folder.staged(name) };
}

/** Each file under its final name, in the order of those names. Every key has all of its files. */
export function partFiles(files: PartFile[], folder: WorkFolder): LocalFile[] {
  return [...Map.groupBy(files, ({ dataset, key }) => `${dataset}/${key}`)]
    .flatMap(([keyFolder, parts]) =>
      parts.map((file, index) => {
        const count = String(parts.length), number = String(index).padStart(count.length, "0");
        return localFile(`${keyFolder}/part-${number}-of-${count}.parquet`, file, folder);
      })
    )
    .sort((one, other) => one.path < other.path ? -1 : 1);
}

/** Every row that the scanner counted must be in a file's footer, or have been left out with its entity. */
export function checkRows(datasets: string[], scanned: Counts, leftOut: Counts, written: Counts): void {
  for (const dataset of datasets) {
    const expected = (scanned[dataset] ?? 0) - (leftOut[dataset] ?? 0), found = written[dataset] ?? 0;
    if (found !== expected) throw miscount(expected, `rows for ${dataset}`, found);
  }
}

function miscount(expected: number, things: string, found: number): UserError {
  return new UserError(
    `The input has ${expected} ${things}, but its files have ${found}, so they were not put in place. ` +
      "Delete the output folder and start again. If it happens again, please report it as a bug.",
  );
}

/** An earlier run may have moved the file already. */
export function putInPlace({ local, path, bytes }: LocalFile, out: string): void {
  const target = join(out, path), waiting = ifFound(() => Deno.statSync(local));
  if ((waiting ?? ifFound(() => Deno.statSync(target)))?.size !== bytes) throw damagedWorkFile(local);
  if (!waiting) return;
  Deno.mkdirSync(dirname(target), { recursive: true });
  if (exists(target)) throw new UserError(`${target} is in the way. Move it, then run the same command again.`);
  Deno.renameSync(local, target);
}
