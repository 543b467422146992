import { existsSync } from "node:fs";
import { mapAtOnce } from "./at_once.ts";

export { existsSync as exists };

/** Writes all of `bytes`. A failure names `path`, which the system's own message for a write leaves out. */
export function writeAll(file: Pick<Deno.FsFile, "writeSync">, path: string, bytes: Uint8Array): void {
  try {
    for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
  } catch (error) {
    if (error instanceof Error) error.message += `: write '${path}'`;
    throw error;
  }
}

/** Reads `length` bytes at `offset`, or as many as the file has there. */
export function readAt(file: Deno.FsFile, offset: number, length: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  file.seekSync(offset, Deno.SeekMode.Start);
  let done = 0;
  for (let count; done < length && (count = file.readSync(bytes.subarray(done)));) done += count;
  return bytes.subarray(0, done);
}

/** Replaces `path` by way of `temporary`, so that it is never seen half written. */
export function replaceFile(path: string, temporary: string, texts: Iterable<string>): void {
  const file = Deno.createSync(temporary);
  try {
    for (const text of texts) writeAll(file, temporary, new TextEncoder().encode(text));
    file.syncDataSync();
  } catch (error) {
    remove(temporary);
    throw error;
  } finally {
    file.close();
  }
  Deno.renameSync(temporary, path);
}

export function writeJson(path: string, temporary: string, value: unknown): void {
  replaceFile(path, temporary, [JSON.stringify(value, null, 2) + "\n"]);
}

/** Runs a file operation, and gives `undefined` if the file is not there. */
export function ifFound<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory)) throw error;
  }
}

/** Removes a file or folder, if an earlier run has not done so already. */
export function remove(path: string): void {
  ifFound(() => Deno.removeSync(path, { recursive: true }));
}

const SYNCS_AT_ONCE = 16;

/** Waits until the files are on the disk. Several are asked for at once, so that the disk can take them together. */
export async function syncFiles(paths: string[]): Promise<void> {
  await mapAtOnce(paths, SYNCS_AT_ONCE, async (path) => {
    using file = Deno.openSync(path, { write: true });
    await file.syncData();
  });
}
