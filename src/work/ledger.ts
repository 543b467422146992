import { Buffer } from "node:buffer";
import { UserError } from "./errors.ts";
import { ifFound, readAt, writeAll } from "./files.ts";

const NEWLINE = 10;
const READ_BYTES = 1 << 20;

/** An append-only record of finished work, one JSON line a step. A last line cut short by a crash does not count. */
export class Ledger<Entry> {
  private isMended = false;

  constructor(readonly path: string) {}

  entries(): IteratorObject<Entry, undefined> {
    return this.lines().map((line, index) => this.parse(line, index + 1));
  }

  /** Removes the first entry that passes the test, and all after it. */
  cutAt(test: (entry: Entry) => boolean): void {
    let bytes = 0, number = 0;
    for (const line of this.lines()) {
      if (test(this.parse(line, ++number))) break;
      bytes += Buffer.byteLength(line) + 1;
    }
    Deno.truncateSync(this.path, bytes);
  }

  /** The entry is on the disk when this resolves. */
  async append(entry: Entry): Promise<void> {
    using file = Deno.openSync(this.path, { create: true, read: true, write: true });
    if (!this.isMended) file.truncateSync(endOfLastLine(file));
    this.isMended = true;
    file.seekSync(0, Deno.SeekMode.End);
    writeAll(file, this.path, new TextEncoder().encode(JSON.stringify(entry) + "\n"));
    await file.syncData();
  }

  /** Reads a little at a time, since a ledger of the full dump is too large to hold. */
  private *lines(): Generator<string> {
    using file = ifFound(() => Deno.openSync(this.path));
    if (!file) return;
    const decoder = new TextDecoder();
    let rest = "";
    for (let offset = 0, bytes; (bytes = readAt(file, offset, READ_BYTES)).length > 0; offset += bytes.length) {
      const lines = (rest + decoder.decode(bytes, { stream: true })).split("\n");
      rest = lines.pop()!;
      yield* lines;
    }
  }

  private parse(line: string, number: number): Entry {
    try {
      return JSON.parse(line);
    } catch {
      throw new UserError(`${this.path}, line ${number} is damaged. Delete the output folder and start again.`);
    }
  }
}

function endOfLastLine(file: Deno.FsFile): number {
  for (let end = file.statSync().size; end > 0; end -= READ_BYTES) {
    const start = Math.max(0, end - READ_BYTES);
    const newline = readAt(file, start, end - start).lastIndexOf(NEWLINE);
    if (newline >= 0) return start + newline + 1;
  }
  return 0;
}
