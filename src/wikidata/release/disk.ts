import { statfsSync } from "node:fs";
import { UserError } from "../../work/errors.ts";
import { formatBytes } from "../../work/units.ts";
import type { DumpFormat } from "./names.ts";

export interface DiskOptions {
  skipDiskCheck?: boolean;
}

/** Sizes are reckoned from that of the gz dump, which is half as large again as the bz2 one. */
const AS_GZ: Record<DumpFormat, number> = { gz: 1, bz2: 1.5 };
const CHUNKS_RATIO = 1;
const PEAK_RATIO = 1.5;

/** What a build of a dump of `bytes` still needs, once `bytesRead` of them have become chunks. */
export function roomForBuild(format: DumpFormat, bytes: number, bytesRead: number): number {
  return AS_GZ[format] * (PEAK_RATIO * bytes - CHUNKS_RATIO * bytesRead);
}

export function checkDisk(folder: string, bytes: number, task: string, { skipDiskCheck }: DiskOptions): void {
  const { bavail, bsize } = statfsSync(folder), free = bavail * bsize;
  if (free >= bytes || skipDiskCheck) return;
  throw new UserError(
    `${task} needs about ${formatBytes(bytes)} more in ${folder}, and ${formatBytes(free)} are free. ` +
      "Free some space, give --releases-dir a larger disk, or add --skip-disk-check to try anyway.",
  );
}
