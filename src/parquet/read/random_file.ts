import { UserError } from "../../work/errors.ts";
import { ifFound, readAt } from "../../work/files.ts";

/** A file that is read in pieces, on a disk or on a server. */
export interface RandomFile {
  /** What error messages call it. */
  name: string;
  /** Two pieces that lie closer together than this are cheaper to read as one. */
  gapBytes: number;
  size(): number;
  read(offset: number, length: number): Promise<Uint8Array>;
}

/** It is opened for each read, since a reader may be at work on more files than a process may have open. */
export function localFile(path: string): RandomFile {
  const missing = (): never => {
    throw new UserError(`${path} is missing. Build or download the tables again.`);
  };
  return {
    name: path,
    gapBytes: 4096,
    size: () => (ifFound(() => Deno.statSync(path)) ?? missing()).size,
    read(offset: number, length: number): Promise<Uint8Array> {
      using file = ifFound(() => Deno.openSync(path)) ?? missing();
      return Promise.resolve(readAt(file, offset, length));
    },
  };
}

export interface Extent {
  offset: number;
  length: number;
}

/** Reads several pieces, with one read for those that lie close together. */
export async function readExtents(file: RandomFile, extents: Extent[]): Promise<Uint8Array[]> {
  const runs: { offset: number; end: number; members: number[] }[] = [];
  for (const [index, { offset, length }] of [...extents.entries()].sort((a, b) => a[1].offset - b[1].offset)) {
    if (runs.length === 0 || offset - runs.at(-1)!.end > file.gapBytes) runs.push({ offset, end: 0, members: [] });
    const run = runs.at(-1)!;
    run.end = Math.max(run.end, offset + length);
    run.members.push(index);
  }
  const pieces: Uint8Array[] = [];
  await Promise.all(runs.map(async ({ offset, end, members }) => {
    if (!(offset >= 0 && end >= offset && end <= file.size())) throw new DamagedError(file, "it points past its end");
    const bytes = await file.read(offset, end - offset);
    for (const i of members) pieces[i] = bytes.subarray(extents[i].offset - offset).subarray(0, extents[i].length);
  }));
  return pieces;
}

export class DamagedError extends UserError {
  constructor({ name }: Pick<RandomFile, "name">, readonly problem: string) {
    super(`${name} is damaged: ${problem}. Build or download the tables again.`);
  }
}

/** Runs code that trusts the file's bytes, and blames the file if that fails. */
export function decoding<Result>(file: RandomFile, part: string, decode: () => Result): Result {
  try {
    return decode();
  } catch (error) {
    throw error instanceof UserError ? error : new DamagedError(file, `${part}: ${(error as Error).message}`);
  }
}
