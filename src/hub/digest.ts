import { createHash, type Hash } from "node:crypto";
import type { HubFile } from "./repo.ts";

/** Git's hash of a file, before its content. */
function startBlob(bytes: number): Hash {
  return createHash("sha1").update(`blob ${bytes}\0`);
}

export function blobIdOf(content: Uint8Array): string {
  return startBlob(content.length).update(content).digest("hex");
}

export function isSameFile(one: HubFile, other: HubFile | undefined): boolean {
  return one.bytes === other?.bytes && one.sha256 === other.sha256 && one.blobId === other.blobId;
}

/** Whether `chunks` are the content that the Hub lists as `file`. */
export async function isContentOf(
  file: HubFile,
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<boolean> {
  const hash = file.sha256 ? createHash("sha256") : startBlob(file.bytes);
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex") === (file.sha256 ?? file.blobId);
}
