import { MAX_CONNECTIONS } from "../http/patience.ts";
import { changedError, probeUrl, type RemoteFile, Transfer } from "../http/transfer.ts";
import { displayUrl } from "../http/url.ts";
import { KIB, MIB } from "../work/units.ts";
import type { ByteSource } from "./source.ts";

/** Ranges start small, so that a look at the head, or a trial, fetches little. */
const FIRST_RANGE_BYTES = 256 * KIB;
/** At Wikimedia's 5 MB/s, the pause between two such ranges costs about 3%. */
const MAX_RANGE_BYTES = 16 * MIB;

export interface UrlOptions {
  /** From 1 to `MAX_CONNECTIONS`, which is the default. */
  connections?: number;
  /** From `probeUrl`. If the file is no longer that version, reading fails. */
  version?: string;
}

/** It can seek if the server takes ranges and tells the file's version. */
export async function openUrl(url: string, options: UrlOptions = {}): Promise<ByteSource> {
  const file = await probeUrl(url);
  if (options.version !== undefined && file?.version !== options.version) throw changedError(url);
  const connections = Math.min(options.connections ?? Infinity, MAX_CONNECTIONS);
  const from = (offset: number): Pick<Transfer, "read" | typeof Symbol.dispose> =>
    file?.acceptsRanges ? new Ranges(url, file, offset, connections) : new Transfer(url, file);

  let chunks = from(0), rest: Uint8Array | undefined;
  function seek(offset: number): Promise<number> {
    const position = Math.min(offset, file!.bytes);
    chunks[Symbol.dispose]();
    [chunks, rest] = [from(position), undefined];
    return Promise.resolve(position);
  }
  return {
    name: displayUrl(url),
    async read(into: Uint8Array): Promise<number | null> {
      if (!rest?.length) rest = await chunks.read();
      if (!rest) return null;
      const taken = rest.subarray(0, into.length);
      into.set(taken);
      rest = rest.subarray(taken.length);
      return taken.length;
    },
    seek: file?.acceptsRanges ? seek : undefined,
    close: () => chunks[Symbol.dispose](),
  };
}

/** Fetches the ranges ahead of the reader, several at once, and hands them out in order. */
class Ranges implements Disposable {
  private readonly stop = new AbortController();
  private readonly queue: Promise<Uint8Array>[] = [];
  private rangeBytes = FIRST_RANGE_BYTES;
  private running = 0;
  /** How many ranges may be fetched or waiting. */
  private window = 0;

  constructor(readonly url: string, readonly file: RemoteFile, private next: number, readonly connections: number) {}

  async read(): Promise<Uint8Array | undefined> {
    this.window = Math.min(this.window + 1, this.connections + 1);
    this.fill();
    const range = await this.queue[0];
    this.queue.shift();
    if (this.window > 1) this.fill();
    return range;
  }

  [Symbol.dispose](): void {
    this.stop.abort();
  }

  private fill(): void {
    const hasRoom = (): boolean => this.running < this.connections && this.queue.length < this.window;
    while (hasRoom() && this.next < this.file.bytes && !this.stop.signal.aborted) {
      const start = this.next;
      this.next = Math.min(start + this.rangeBytes, this.file.bytes);
      this.rangeBytes = Math.min(2 * this.rangeBytes, MAX_RANGE_BYTES);
      const range = this.fetch(start, this.next);
      // A failure is raised when the range's turn comes.
      range.then(() => this.fill(), () => {});
      this.queue.push(range);
    }
  }

  private async fetch(start: number, end: number): Promise<Uint8Array> {
    this.running++;
    const range = await new Transfer(this.url, this.file, start, end, { signal: this.stop.signal }).readAll();
    this.running--;
    return range;
  }
}
