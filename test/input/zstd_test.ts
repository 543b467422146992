import assert from "node:assert/strict";
import { zstdCompressSync } from "node:zlib";
import { TruncatedError } from "../../src/input/input.ts";
import { assertBytes, assertDecodes, assertUserError, decode, filter, isMissing, noise, text } from "./helpers.ts";

const DATA = text(1000);

function skippableFrame(size: number): Buffer {
  const frame = Buffer.concat([Buffer.from([0x5e, 0x2a, 0x4d, 0x18, 0, 0, 0, 0]), noise(size)]);
  frame.writeUInt32LE(size, 4);
  return frame;
}

Deno.test("zstd passes over skippable frames, first, last and large", async () => {
  const frames = [skippableFrame(4), zstdCompressSync(DATA), skippableFrame(3_000_000), skippableFrame(0)];
  await assertDecodes(Buffer.concat([...frames, ...frames]), Buffer.concat([DATA, DATA]));
});

Deno.test("zstd reports a cut in a skippable frame", async () => {
  const { bytes, error } = await decode(Buffer.concat([zstdCompressSync(DATA), skippableFrame(50).subarray(0, -1)]));
  assertBytes(bytes, DATA);
  assert.ok(error instanceof TruncatedError);
});

Deno.test("zstd follows raw, run and compressed blocks", { ignore: isMissing("zstd") }, async () => {
  const data = Buffer.concat([noise(300_000), Buffer.alloc(3_000_000, "x"), text(300_000)]);
  for (const flag of ["--check", "--no-check", "--no-content-size"]) {
    await assertDecodes(filter("zstd", [flag], data), data, { readBytes: 50_000 });
  }
});

/** A frame of one raw block, with the given descriptor, window and dictionary id. */
function rawFrame(...header: number[]): Buffer {
  return Buffer.from([0x28, 0xb5, 0x2f, 0xfd, ...header, 2 << 3 | 1, 0, 0, ...Buffer.from("{}")]);
}

Deno.test("zstd takes a window of up to 2 GiB", async () => {
  await assertDecodes(rawFrame(0, (31 - 10) << 3), Buffer.from("{}"));
  assertUserError((await decode(rawFrame(0, (32 - 10) << 3))).error, /too much memory/);
});

Deno.test("zstd says when a frame needs a dictionary", async () => {
  assertUserError((await decode(rawFrame(1, 0, 42))).error, /frame at byte 0 needs a dictionary/);
});
