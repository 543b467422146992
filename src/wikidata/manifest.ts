import { join } from "node:path";
import type { Counts } from "./counts.ts";
import type { Job } from "./job.ts";

export interface ManifestFile {
  /** From the build's folder, with forward slashes. */
  path: string;
  rows: number;
  bytes: number;
  sha256: string;
}

/** A build is finished when, and only when, its folder has this. */
export interface Manifest extends Job {
  counts: {
    /** In the tables. With `repeatedIds`, all that were read. */
    entities: number;
    repeatedIds: number;
    missingStubs: number;
    /** By dataset. */
    rows: Counts;
    /** By the pattern of their paths. */
    quarantined: Counts;
  };
  /** For an input that was a pipe: how many chunks were read, and their CRC-32. */
  piped?: { chunks: number; checksum: number };
  files: ManifestFile[];
  quarantine: ManifestFile[];
}

export function manifestPath(folder: string): string {
  return join(folder, "manifest.json");
}
