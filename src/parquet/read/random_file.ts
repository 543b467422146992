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
