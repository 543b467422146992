import { UserError } from "../../work/errors.ts";
import { remove } from "../../work/files.ts";
import { inOrder } from "../../work/in_order.ts";
import type { ChunkSettings } from "../split/chunk.ts";
import type { ChunkEntry } from "../split/chunk_ledger.ts";
import type { Reading } from "../split/dump_source.ts";
import { NOTHING_READ } from "../split/input_check.ts";
import type { ChunkSource } from "../split/source.ts";
import type { WorkFolder } from "../work_folder.ts";
import type { CopyResult } from "./copy_chunk.ts";
import type { CopyFile } from "./copy_files.ts";

/** Besides those that the workers are on. */
const FILES_AHEAD = 2;

interface Piece {
  input: number;
  path: string;
}

/** Reads the source copy a file at a time. A file from the Hub is kept only until it has been scanned. */
export class CopySource implements ChunkSource<Piece, CopyResult> {
  private readonly stop = new AbortController();
  private bytesRead: number;

  constructor(
    readonly reading: Omit<Reading, "paths">,
    readonly files: CopyFile[],
    readonly first: number,
    readonly folder: WorkFolder,
  ) {
    reading.onRead(this.bytesRead = files.slice(0, first).reduce((total, { bytes }) => total + bytes, 0));
  }

  [Symbol.asyncIterator](): AsyncGenerator<Piece> {
    return inOrder(this.files.keys().drop(this.first), FILES_AHEAD, async (input) => {
      const { path, download } = this.files[input], local = this.folder.download(input);
      await download?.(local, this.stop.signal);
      return { input, path: download ? local : path };
    });
  }

  scan({ input, path }: Piece, settings: ChunkSettings): Promise<CopyResult> {
    return this.reading.pool.run("writeCopyChunk", { ...settings, path, name: this.files[input].path });
  }

  accept({ input }: Piece, result: CopyResult): Omit<ChunkEntry, "chunk"> {
    if ("refusal" in result) throw new UserError(result.refusal);
    remove(this.folder.download(input));
    this.reading.onRead(this.bytesRead += this.files[input].bytes);
    const next = input + 1 < this.files.length ? { input: input + 1, offset: 0 } : undefined;
    return { jsonBytes: result.jsonBytes, next, report: NOTHING_READ, checksum: 0, ...result.contents };
  }

  [Symbol.dispose](): void {
    this.stop.abort();
  }
}
