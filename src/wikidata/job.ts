/** What a build is of: a folder belongs to one job, and a rerun must ask for the same one. */
import { type InputIdentity, otherInputs } from "../input/identity.ts";
import type { InputPosition } from "../input/resuming.ts";
import { readStamped, type Stamp } from "../work/stamp.ts";
import type { FlavourName } from "./flavour.ts";
import type { Tolerance } from "./scan/document_reader.ts";
import { describeSubset, type Subset } from "./subset/subset.ts";

/** The version of the manifest, the work folder and the quarantine. */
export const FORMAT = 1;

/** All that has a say in the bytes of the result. */
export interface JobOptions extends Tolerance {
  fileSize: number;
  limit: number | null;
  subset?: Subset;
  /** How much JSON makes a chunk, and how many bytes of records are milled at a time. */
  chunkSize: number;
  rangeSize: number;
}

export interface Job extends Stamp {
  flavour: FlavourName;
  inputs: InputIdentity[];
  options: JobOptions;
}

/**
 * How `asked` differs from the job that a folder was begun with, or undefined if it can carry on with it. It may be
 * more tolerant, since that changes nothing in the chunks that were accepted.
 */
export function differenceFrom(begun: Job, asked: Job, reached?: InputPosition): string | undefined {
  const inputs = otherInputs(begun.inputs, asked.inputs, reached);
  if (inputs) return inputs;

  const [was, is] = [begun.options, asked.options];
  if (was.fileSize !== is.fileSize) return `other options (--file-size ${was.fileSize})`;
  if (was.chunkSize !== is.chunkSize) return `other options (--chunk-size ${was.chunkSize})`;
  if (was.limit !== is.limit) return `other options (${was.limit ? `--limit ${was.limit}` : "no --limit"})`;
  if (JSON.stringify(was.subset) !== JSON.stringify(is.subset)) {
    return `other options (${was.subset ? describeSubset(was.subset) : "no filters"})`;
  }
  if (!was.strict && is.strict) return "other options (no --strict)";
  if (was.skipInvalid && !is.skipInvalid) return "other options (--skip-invalid)";
  if (was.allowPartial && !is.allowPartial) return "other options (--allow-partial)";
}

/** Reads a `job.json` or a manifest, which is a job with its results. */
export function readJob<Stored extends Job>(path: string): Stored | undefined {
  return readStamped<Stored>(path, FORMAT);
}
