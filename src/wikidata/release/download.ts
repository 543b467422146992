/** Keeps a verified copy of a dump. */
import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { probeUrl } from "../../http/transfer.ts";
import { ByteReader } from "../../input/reader.ts";
import { openUrl } from "../../input/url_source.ts";
import { UserError } from "../../work/errors.ts";
import { fileChunks } from "../../work/file_chunks.ts";
import { exists, ifFound, remove, writeAll } from "../../work/files.ts";
import { startProgress } from "../../work/progress.ts";
import { formatBytes } from "../../work/units.ts";
import type { Activity } from "./activity.ts";
import { checkDisk, type DiskOptions } from "./disk.ts";
import { type DumpOptions, dumpUrl, expectedMd5, USUAL_FORMAT } from "./dump_host.ts";

/** What a dump that has been verified is recorded with, so that a change to it is noticed. */
function stateOf(path: string): string {
  const { size, mtime } = Deno.statSync(path);
  return `${size} bytes, modified ${mtime?.toISOString()}\n`;
}

/** The md5 that the dump at `path` was found to have. */
export function verifiedMd5(path: string): string | undefined {
  return ifFound(() => {
    const [md5, state] = Deno.readTextFileSync(`${path}.verified`).split("; ");
    return state === stateOf(path) ? md5 : undefined;
  });
}

/** Resolves to the dump's path. A dump that was put there by other means is only verified. */
export async function download(activity: Activity, options: DumpOptions & DiskOptions): Promise<string> {
  const { folder } = activity, { release } = folder;
  const format = options.format ?? folder.storedFormat() ?? folder.storedFormat(".part") ?? USUAL_FORMAT;
  const path = folder.dump(format), partial = `${path}.part`;
  const verified = verifiedMd5(path);
  if (verified && verified === (options.md5 ?? verified)) return path;
  activity.begin("download");
  const expected = await expectedMd5(options, release, format), hash = createHash("md5");
  const url = dumpUrl(options, release, format), isStored = exists(path);
  for await (const chunk of isStored ? reread(path) : complete(partial, url, expected, activity, options)) {
    hash.update(chunk);
  }

  const actual = hash.digest("hex"), wrong = `has the md5 ${actual}, but should have ${expected}`;
  if (actual !== expected && isStored) throw new UserError(`${path} ${wrong}. Move it away to download it again.`);
  Deno.renameSync(isStored ? path : partial, actual === expected ? path : `${path}.bad`);
  remove(`${partial}.md5`);
  if (actual !== expected) {
    throw new UserError(
      `The download ${wrong}, so it was set aside as ${path}.bad. ` +
        "Delete that, and run the command again, perhaps with another --dumps-url.",
    );
  }
  Deno.writeTextFileSync(`${path}.verified`, `${expected}; ${stateOf(path)}`);
  return path;
}

/** Hashing what is on the disk, rather than saving the hash's state, also finds a part that a crash has damaged. */
async function* reread(path: string): AsyncGenerator<Uint8Array> {
  using progress = await startProgress("Checking", Deno.statSync(path).size);
  let done = 0;
  for (const chunk of fileChunks(path)) {
    yield chunk;
    progress.update(done += chunk.length);
  }
}

/** Yields what `partial` holds of the dump with this md5, then the rest as it is appended. */
async function* complete(
  partial: string,
  url: string,
  md5: string,
  activity: Activity,
  options: DumpOptions & DiskOptions,
): AsyncGenerator<Uint8Array> {
  const file = await probeUrl(url), size = ifFound(() => Deno.statSync(partial).size) ?? 0;
  const isSameDump = (ifFound(() => Deno.readTextFileSync(`${partial}.md5`)) ?? md5) === md5;
  const held = isSameDump && file?.acceptsRanges && size <= file.bytes ? size : 0;
  Deno.mkdirSync(dirname(partial), { recursive: true });
  checkDisk(dirname(partial), (file?.bytes ?? 0) - size, "The download", options);
  using output = Deno.openSync(partial, { create: true, append: true, write: true });
  output.truncateSync(held);
  Deno.writeTextFileSync(`${partial}.md5`, md5);
  if (held > 0) {
    console.error(`Continuing after ${formatBytes(held)}`);
    yield* reread(partial);
  }

  const source = await openUrl(url, { connections: options.connections, version: file?.version });
  using _source = { [Symbol.dispose]: source.close };
  using progress = await startProgress("Downloading", file?.bytes);
  const reader = new ByteReader(source);
  await reader.seek(held);
  for (let chunk; (chunk = await reader.peek()).length > 0;) {
    writeAll(output, partial, chunk);
    yield chunk;
    reader.advance(chunk.length);
    progress.update(reader.offset);
    activity.progress("downloading", reader.offset, file?.bytes);
  }
  await output.syncData();
}
