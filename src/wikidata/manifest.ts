import { join } from "node:path";
import type { Counts } from "./counts.ts";
import type { Job } from "./job.ts";
import type { Coverage } from "./mill/census.ts";

export interface ManifestFile {
  /** From the build's folder, with forward slashes. */
  path: string;
  rows: number;
  bytes: number;
  sha256: string;
}

export interface QuarantineFile extends ManifestFile {
  /** Rows with these values of `entity` are from copies of a repeated id that are not in the tables. */
  superseded?: number[];
}

/** A build is finished when, and only when, its folder has this. */
export interface Manifest extends Job {
  counts: {
    /** In the tables. With `repeatedIds` and `outsideSubset`, all that were read. */
    entities: number;
    repeatedIds: number;
    outsideSubset: number;
    missingStubs: number;
    /** By dataset. */
    rows: Counts;
    /** By dataset, for labels, descriptions and aliases. */
    coverage: Record<string, Coverage>;
    /** For a subset: how often each value of each filter was met in the input. */
    matches?: Counts;
    /** By the pattern of their paths. */
    quarantined: Counts;
    /** For the source copy, its snaks on deleted properties. They are not among `quarantined`. */
    removedSnaks?: number;
  };
  /** For an input that was a pipe: how many chunks were read, and their CRC-32. */
  piped?: { chunks: number; checksum: number };
  files: ManifestFile[];
  quarantine: QuarantineFile[];
}

/** Where a build keeps its intermediates, unless it is told otherwise. */
export function usualWorkPath(folder: string): string {
  return join(folder, ".wikimill-work");
}

export function manifestPath(folder: string): string {
  return join(folder, "manifest.json");
}
