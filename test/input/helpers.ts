import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { decodeBzip2Job } from "../../src/input/bzip2/job.ts";
import { type InputOptions, type Piece, readSource } from "../../src/input/input.ts";
import type { ByteSource } from "../../src/input/source.ts";

export interface ReadOptions {
  from?: InputOptions["from"];
  jobBytes?: number;
  /** The most that one read of the source returns. */
  readBytes?: number;
  pipe?: boolean;
}

export interface Outcome {
  bytes: Buffer;
  pieces: Piece[];
  error?: Error;
}

export const IN_THIS_THREAD: InputOptions["bzip2"] = {
  workers: 2,
  run: (job) => Promise.resolve(structuredClone(decodeBzip2Job(job))),
};

export function memorySource(data: Uint8Array, { readBytes = Infinity, pipe }: ReadOptions = {}): ByteSource {
  let position = 0;
  return {
    name: "sample",
    read(into) {
      const bytes = data.subarray(position, position + Math.min(into.length, readBytes));
      into.set(bytes);
      position += bytes.length;
      return Promise.resolve(bytes.length || null);
    },
    seek: pipe ? undefined : (offset) => Promise.resolve(position = Math.min(offset, data.length)),
    close() {},
  };
}

export function openMemory(data: Uint8Array, options: ReadOptions = {}): ReadableStream<Piece> {
  const bzip2 = { ...IN_THIS_THREAD, jobBytes: options.jobBytes };
  return readSource(() => Promise.resolve(memorySource(data, options)), { from: options.from, bzip2 });
}

/** Everything that a stream delivers, and the error that ends it, if any. */
export async function collect(stream: ReadableStream<Piece>): Promise<Outcome> {
  const pieces: Piece[] = [];
  let error: Error | undefined;
  try {
    for await (const piece of stream) pieces.push({ ...piece, bytes: Buffer.from(piece.bytes) });
  } catch (thrown) {
    error = thrown as Error;
  }
  return { bytes: Buffer.concat(pieces.map((piece) => piece.bytes)), pieces, error };
}

export function decode(data: Uint8Array, options?: ReadOptions): Promise<Outcome> {
  return collect(openMemory(data, options));
}

/** Compares without printing megabytes on failure. */
export function assertBytes(actual: Buffer, expected: Uint8Array): void {
  assert.equal(actual.length, expected.length);
  assert.ok(actual.equals(expected), "the bytes differ");
}

export async function assertDecodes(data: Uint8Array, expected: Uint8Array, options?: ReadOptions): Promise<Outcome> {
  const outcome = await decode(data, options);
  assert.ifError(outcome.error);
  assertBytes(outcome.bytes, expected);
  return outcome;
}

export function assertUserError(error: Error | undefined, message: RegExp): void {
  assert.equal(error?.name, "UserError", String(error));
  assert.match(error!.message, message);
}

export function isMissing(program: string): boolean {
  return spawnSync(program, ["--help"]).error !== undefined;
}

/** What `program` writes for `input`, whether or not it succeeds. */
export function filter(program: string, args: string[], input: Uint8Array): Buffer {
  // From a file, since a program that fills its output pipe would stop reading its input pipe.
  const path = Deno.makeTempFileSync();
  try {
    Deno.writeFileSync(path, input);
    return Buffer.from(new Deno.Command(program, { args: [...args, "-c", path] }).outputSync().stdout);
  } finally {
    Deno.removeSync(path);
  }
}

/** Repeatable bytes that do not compress. */
export function noise(length: number, seed = 1): Buffer {
  const bytes = Buffer.alloc(length);
  for (let index = 0, state = seed; index < length; index++) {
    state = Math.imul(state, 1664525) + 1013904223 | 0;
    bytes[index] = state >>> 24;
  }
  return bytes;
}

/** Repeatable lines that compress about as well as a dump does. */
export function text(length: number, seed = 1): Buffer {
  const lines = Array.from(noise(Math.ceil(length / 20), seed), (byte, line) => `{"id":"Q${line}","n":${byte}}   \n`);
  return Buffer.from(lines.join("").slice(0, length));
}

export function flipBit(data: Uint8Array, bit: number): Buffer {
  const copy = Buffer.from(data);
  copy[bit >> 3] ^= 0x80 >> (bit & 7);
  return copy;
}
