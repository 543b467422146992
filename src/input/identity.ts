import { createHash } from "node:crypto";
import { basename } from "node:path";
import { probeUrl } from "../http/transfer.ts";
import { displayUrl, isUrl } from "../http/url.ts";
import { UserError } from "../work/errors.ts";
import { ifFound, readAt } from "../work/files.ts";
import { KIB } from "../work/units.ts";
import type { InputPosition } from "./resuming.ts";

const SAMPLE_BYTES = 64 * KIB;

/** Enough to tell whether a rerun has the same input. A pipe has only its name. */
export interface InputIdentity {
  name: string;
  bytes?: number;
  modified?: string;
  /** The SHA-256 of its first and last 64 KiB. */
  fingerprint?: string;
  /** What the server calls this version of the file. */
  version?: string;
  /** What its bytes are checked against. */
  md5?: string;
}

/** What messages call an input. */
export function displayName(input: string): string {
  return input === "-" ? "standard input" : isUrl(input) ? displayUrl(input) : input;
}

/** With an `md5`, every byte is checked, so a rerun may take the same file from a mirror or from the disk. */
export async function identify(input: string, md5?: string): Promise<InputIdentity> {
  const identity = isUrl(input) ? await identifyUrl(input) : identifyFile(input);
  return md5 ? { name: identity.name, bytes: identity.bytes, md5 } : identity;
}

async function identifyUrl(url: string): Promise<InputIdentity> {
  const file = await probeUrl(url);
  return { name: basename(displayUrl(url)), bytes: file?.bytes, version: file?.version };
}

function identifyFile(path: string): InputIdentity {
  if (path === "-") return { name: path };
  const info = ifFound(() => Deno.statSync(path));
  if (!info) throw new UserError(`Cannot read ${path}: there is no such file. Check the path.`);
  if (info.isDirectory) throw new UserError(`Cannot read ${path}: it is a folder. Name the files in it instead.`);
  if (!info.isFile) return { name: "-" };
  using file = Deno.openSync(path);
  const hash = createHash("sha256");
  for (const offset of [0, Math.max(0, info.size - SAMPLE_BYTES)]) hash.update(readAt(file, offset, SAMPLE_BYTES));
  return {
    name: basename(path),
    bytes: info.size,
    modified: info.mtime?.toISOString(),
    fingerprint: hash.digest("hex"),
  };
}

export function hasPipe({ inputs }: { inputs: InputIdentity[] }): boolean {
  return inputs.some(({ bytes }) => bytes === undefined);
}

/**
 * How the inputs `asked` for differ from those that some work was `begun` with, or undefined if they do not. Those that
 * it has not `reached` may have been replaced, as after a bad download.
 */
export function otherInputs(
  begun: InputIdentity[],
  asked: InputIdentity[],
  reached?: InputPosition,
): string | undefined {
  const names = (inputs: InputIdentity[]): string => inputs.map(({ name }) => name).join(" ");
  if (names(begun) !== names(asked)) return `other inputs (${names(begun).slice(0, 200)})`;
  const used = begun.slice(0, reached && reached.input + Math.sign(reached.offset));
  const changed = used.find((input, i) => JSON.stringify(input) !== JSON.stringify(asked[i]));
  if (!changed) return undefined;
  const { name, bytes, modified, version, md5, fingerprint } = changed;
  const mark = modified ? `modified ${modified}` : version ?? md5 ?? fingerprint;
  return `another version of ${name}${mark ? ` (${bytes} bytes, ${mark})` : ""}`;
}
