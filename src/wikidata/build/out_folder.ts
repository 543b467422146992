/** What the folder that a build is asked to use may already hold. */
import { join } from "node:path";
import { UserError } from "../../work/errors.ts";
import { exists, ifFound, remove } from "../../work/files.ts";
import { datasetsOf, FLAVOURS } from "../flavour.ts";
import { type Job, readJob } from "../job.ts";
import type { Manifest } from "../manifest.ts";
import { chunkLedger } from "../split/chunk_ledger.ts";
import type { WorkFolder } from "../work_folder.ts";
import { QUARANTINE_FOLDER } from "./finish.ts";

const WAY_OUT = "use another --out, or delete the folder if it holds nothing else";

/** A run that ended before its first chunk has no claim on the folder. */
export function begunJob(folder: WorkFolder): Job | undefined {
  const job = readJob(folder.job), [firstChunk] = job ? chunkLedger(folder).entries() : [];
  if (firstChunk) return job;
  remove(folder.path);
}

export function checkUnused(out: string): void {
  const taken = [QUARANTINE_FOLDER, ...datasetsOf(FLAVOURS.release)].map((name) => join(out, name)).find(exists);
  if (taken) {
    throw new UserError(`${taken} is not part of a build that wikimill knows. Move it away, or use another --out.`);
  }
}

export function checkFiles(out: string, { files, quarantine }: Manifest): void {
  for (const { path, bytes } of [...files, ...quarantine]) {
    if (ifFound(() => Deno.statSync(join(out, path)))?.size === bytes) continue;
    throw new UserError(
      `${out} holds this build, but ${path} is missing or changed. To build again, ${WAY_OUT}.`,
    );
  }
}

export function usedFolder(out: string, difference: string, finished: Manifest | undefined): UserError {
  const state = finished ? "a finished" : "an unfinished";
  // Where the input itself has changed, the earlier command is this one.
  const resume = finished || /^(another version|other content)/.test(difference)
    ? ""
    : "Run that command again to finish it. ";
  return new UserError(`${out} holds ${state} build with ${difference}. ${resume}For this one, ${WAY_OUT}.`);
}
