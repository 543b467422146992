import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { BLOB_OVERHEAD, type BlobLocation, readBlob } from "../../parquet/blob_file.ts";
import { damagedWorkFile } from "../../work/errors.ts";
import { ifFound } from "../../work/files.ts";
import { type Block, Cursor, forEachSegment, runWriter } from "./block.ts";
import { type Position, SECTION_END, SECTION_START } from "./section.ts";

/** Blocks to read, by the path of their run. */
export type BlockList = Map<string, BlobLocation[]>;

/** The loaded blocks. Cursors point into it, until the next merge in this worker. */
export const loaded = new ByteBuffer();

/** The records of one key, in order of id. Records with the same id come in no particular order. */
export class Merge {
  /** A binary heap. The first cursor is on the current record, once `next` has been called. */
  private readonly heap: Cursor[];
  private isStarted = false;

  constructor(readonly key: string, cursors: Cursor[], from: number, readonly to: number) {
    this.heap = cursors.filter((cursor) => {
      while (cursor.advance()) if (cursor.id >= from) return true;
      return false;
    }).sort((first, second) => first.id - second.id);
  }

  next(): Cursor | undefined {
    const heap = this.heap;
    if (this.isStarted) {
      const moved = heap[0].advance() ? heap[0] : heap.pop()!;
      if (heap.length > 0) this.siftDown(moved);
    }
    this.isStarted = true;
    return heap.length > 0 && heap[0].id < this.to ? heap[0] : undefined;
  }

  private siftDown(cursor: Cursor): void {
    const heap = this.heap, id = cursor.id;
    let parent = 0;
    for (let child = 1; child < heap.length; child = 2 * parent + 1) {
      if (child + 1 < heap.length && heap[child + 1].id < heap[child].id) child++;
      if (heap[child].id >= id) break;
      heap[parent] = heap[child];
      parent = child;
    }
    heap[parent] = cursor;
  }
}

/** Loads the blocks, and gives a merge for each key that they have from `from` up to `to`, in order. */
export function* mergeBlocks(blocks: BlockList, from: Position, to: Position): Generator<Merge> {
  const cursors = new Map<string, Cursor[]>();
  load(blocks, (key, start, end) => {
    if (key >= from[0] && key <= to[0]) cursors.getOrInsert(key, []).push(new Cursor(loaded.bytes, start, end));
  });
  for (const key of [...cursors.keys()].sort()) {
    yield new Merge(key, cursors.get(key)!, key === from[0] ? from[1] : 0, key === to[0] ? to[1] : Infinity);
  }
}

function load(blocks: BlockList, visit: Parameters<typeof forEachSegment>[2]): void {
  loaded.length = 0;
  loaded.reserve([...blocks.values()].flat().reduce((total, [, , bytes]) => total + BLOB_OVERHEAD + bytes, 0));
  for (const [path, locations] of blocks) {
    using file = ifFound(() => Deno.openSync(path));
    for (const location of locations) {
      const start = file && readBlob(file, location, loaded);
      if (start === undefined) throw damagedWorkFile(path);
      forEachSegment(loaded, start, visit);
    }
  }
}

export interface RegroupJob {
  blocks: BlockList;
  blockBytes: number;
  path: string;
}

/** Merges blocks into one run. */
export function regroup({ blocks, blockBytes, path }: RegroupJob): Block[] {
  const run = runWriter;
  run.blockBytes = blockBytes;
  for (const merge of mergeBlocks(blocks, SECTION_START, SECTION_END)) {
    for (let record; (record = merge.next());) {
      run.add(merge.key, record.id, record.source, loaded.view, record.start, record.end);
    }
  }
  return run.save(path);
}
