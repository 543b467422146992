import assert from "node:assert/strict";
import { crc32, gzipSync } from "node:zlib";
import { TruncatedError } from "../../src/input/input.ts";
import { assertDecodes, assertUserError, decode, flipBit, text } from "./helpers.ts";

const DATA = text(1000);

function withEveryHeaderField(): Buffer {
  const member = gzipSync(DATA);
  const header = Buffer.concat([member.subarray(0, 10), Buffer.from("\x06\0BC\x02\0\0\0dump.json\0a comment\0")]);
  header[3] = 0x1e;
  const crc = crc32(header);
  return Buffer.concat([header, Uint8Array.of(crc, crc >> 8), member.subarray(10)]);
}

Deno.test("gzip passes over every optional header field", async () => {
  await assertDecodes(withEveryHeaderField(), DATA, { readBytes: 1 });
});

Deno.test("gzip reports a cut in any header field", async () => {
  for (let length = 2; length < 45; length++) {
    assert.ok((await decode(withEveryHeaderField().subarray(0, length))).error instanceof TruncatedError);
  }
});

Deno.test("gzip checks a member's length", async () => {
  const member = gzipSync(DATA);
  assertUserError((await decode(flipBit(member, member.length * 8 - 1))).error, /its length does not match/);
});

Deno.test("gzip reports invalid DEFLATE data", async () => {
  assertUserError(
    (await decode(gzipSync(DATA).fill(0xff, 10))).error,
    /gzip member between bytes 0 and \d+ is damaged/,
  );
});
