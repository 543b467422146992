/** What a build is of: a folder belongs to one job, and a rerun must ask for the same one. */
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { UserError } from "../work/errors.ts";
import { ifFound, readAt } from "../work/files.ts";
import { KIB } from "../work/units.ts";
import type { Tolerance } from "./scan/document_reader.ts";

/** The version of the manifest, the work folder and the quarantine. */
export const FORMAT = 1;

const SAMPLE_BYTES = 64 * KIB;

/** A pipe has only its name. */
export interface InputIdentity {
  name: string;
  bytes?: number;
  modified?: string;
  /** The SHA-256 of its first and last 64 KiB. */
  fingerprint?: string;
}

/** All that has a say in the bytes of the result. */
export interface JobOptions extends Tolerance {
  fileSize: number;
  limit: number | null;
  /** How much JSON makes a chunk, and how many bytes of records are milled at a time. */
  chunkSize: number;
  rangeSize: number;
}

export interface Job {
  generator: "wikimill";
  format: number;
  inputs: InputIdentity[];
  options: JobOptions;
}

export function hasPipe({ inputs }: Job): boolean {
  return inputs.some(({ bytes }) => bytes === undefined);
}

export function identify(path: string): InputIdentity {
  if (path === "-") return { name: path };
  const info = ifFound(() => Deno.statSync(path));
  if (!info) throw new UserError(`Cannot read ${path}: there is no such file. Check the path.`);
  if (info.isDirectory) throw new UserError(`Cannot read ${path}: it is a folder. Name the files in it instead.`);
  if (!info.isFile) return { name: "-" };
  using file = Deno.openSync(path);
  const hash = createHash("sha256");
  for (const offset of [0, Math.max(0, info.size - SAMPLE_BYTES)]) hash.update(readAt(file, offset, SAMPLE_BYTES));
  return {
    name: basename(path),
    bytes: info.size,
    modified: info.mtime?.toISOString(),
    fingerprint: hash.digest("hex"),
  };
}

/**
 * How `asked` differs from the job that a folder was begun with, or undefined if it can carry on with it. It may be
 * more tolerant, since that changes nothing in the chunks that were accepted.
 */
export function differenceFrom(begun: Job, asked: Job): string | undefined {
  const names = (job: Job): string => job.inputs.map(({ name }) => name).join(" ");
  if (names(begun) !== names(asked)) return `other inputs (${names(begun).slice(0, 200)})`;
  const changed = begun.inputs.find((input, i) => JSON.stringify(input) !== JSON.stringify(asked.inputs[i]));
  if (changed) return `another version of ${changed.name} (${changed.bytes} bytes, modified ${changed.modified})`;

  const [was, is] = [begun.options, asked.options];
  if (was.fileSize !== is.fileSize) return `other options (--file-size ${was.fileSize})`;
  if (was.chunkSize !== is.chunkSize) return `other options (--chunk-size ${was.chunkSize})`;
  if (was.limit !== is.limit) return `other options (${was.limit ? `--limit ${was.limit}` : "no --limit"})`;
  if (!was.strict && is.strict) return "other options (no --strict)";
  if (was.skipInvalid && !is.skipInvalid) return "other options (--skip-invalid)";
  if (was.allowPartial && !is.allowPartial) return "other options (--allow-partial)";
}

/** Reads a `job.json` or a manifest, which is a job with its results. */
export function readJob<Stored extends Job>(path: string): Stored | undefined {
  const text = ifFound(() => Deno.readTextFileSync(path));
  if (text === undefined) return undefined;
  let job: Stored | undefined;
  try {
    job = JSON.parse(text);
  } catch {
    // Reported below, like any other file that is not ours.
  }
  if (job?.generator !== "wikimill") {
    throw new UserError(`${path} was not written by wikimill, or is damaged. Move it away, or use another folder.`);
  }
  if (job.format !== FORMAT) {
    throw new UserError(`${path} has format ${job.format}, and this wikimill reads ${FORMAT}. Use a newer wikimill.`);
  }
  return job;
}
