// What holds for every compressed format.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { TruncatedError } from "../../src/input/input.ts";
import { UserError } from "../../src/work/errors.ts";
import { assertBytes, assertDecodes, assertUserError, decode, filter, flipBit, isMissing, text } from "./helpers.ts";

const FORMATS = [
  { name: "gzip", ignore: false, compress: (data: Uint8Array) => gzipSync(data) },
  { name: "bzip2", ignore: isMissing("bzip2"), compress: (data: Uint8Array) => filter("bzip2", ["-1"], data) },
  { name: "zstd", ignore: isMissing("zstd"), compress: (data: Uint8Array) => filter("zstd", ["-1"], data) },
];

const MAGIC_BYTES = 4;
const EMPTY = new Uint8Array(0);

for (const { name, ignore, compress } of FORMATS) {
  const test = (behaviour: string, fn: () => Promise<void>) => Deno.test(`${name} ${behaviour}`, { ignore }, fn);

  test("decodes joined parts, however the source cuts its reads", async () => {
    const sizes = fc.array(fc.oneof(fc.constant(0), fc.nat(300), fc.nat(30_000)), { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(sizes, fc.integer({ min: 1, max: 700 }), async (sizes, readBytes) => {
      const parts = sizes.map((size, index) => text(size, index));
      await assertDecodes(Buffer.concat(parts.map(compress)), Buffer.concat(parts), { readBytes, jobBytes: readBytes });
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test("decodes parts that end at or next to the end of a piece", async () => {
    const parts = [-1, 0, 1, 1 << 20].map((extra) => Buffer.alloc((1 << 20) + extra, "ab"));
    await assertDecodes(Buffer.concat(parts.map((part) => compress(part))), Buffer.concat(parts));
  });

  test("decodes thousands of tiny parts", async () => {
    const part = text(30);
    await assertDecodes(Buffer.concat(Array(3000).fill(compress(part))), Buffer.concat(Array(3000).fill(part)));
  });

  test("gives no piece for empty content", async () => {
    assert.deepEqual((await assertDecodes(compress(EMPTY), EMPTY)).pieces, []);
  });

  test("passes over zero padding, and reads what follows it", async () => {
    const part = text(500);
    const padded = Buffer.concat([compress(part), Buffer.alloc(3000)]);
    await assertDecodes(Buffer.concat([padded, padded]), Buffer.concat([part, part]), { jobBytes: 1000 });
  });

  test("delivers everything before trailing garbage, and says where that starts", async () => {
    const data = text(500);
    const packed = compress(data);
    for (const garbage of ["\n", "<html>Not found</html>"]) {
      const { bytes, error } = await decode(Buffer.concat([packed, Buffer.from(garbage)]));
      assertBytes(bytes, data);
      assertUserError(error, new RegExp(`sample: the ${name} data ends at byte ${packed.length}, `));
    }
  });

  test("reports a cut at any byte but the end of a part", async () => {
    const part = text(400);
    const packed = compress(part);
    const [data, whole] = [Buffer.concat([part, part]), Buffer.concat([packed, packed])];
    for (let length = MAGIC_BYTES; length < whole.length; length++) {
      if (length === packed.length) continue;
      const { bytes, error } = await decode(whole.subarray(0, length));
      assert.ok(error instanceof TruncatedError, `cut at ${length}: ${error}`);
      assert.match(error.message, new RegExp(`sample: it is cut off at byte ${length},`));
      assertBytes(bytes, data.subarray(0, bytes.length));
      // Every format's trailer is at least four bytes long.
      assert.ok(bytes.length >= Math.floor((length + 4) / packed.length) * part.length);
    }
  });

  Deno.test(`${name} delivers no less of a cut file than its own program`, {
    ignore: ignore || isMissing(name),
  }, async () => {
    const data = text(1_500_000);
    const packed = compress(data);
    for (const share of [0.2, 0.5, 0.99]) {
      const cut = packed.subarray(0, packed.length * share);
      const { bytes, error } = await decode(cut);
      assert.ok(error instanceof TruncatedError);
      assertBytes(bytes, data.subarray(0, bytes.length));
      assert.ok(bytes.length > 0 && bytes.length >= filter(name, ["-df"], cut).length);
    }
  });

  test("lets no flipped bit change the content unnoticed", async () => {
    const data = text(300);
    const packed = compress(data);
    for (let bit = MAGIC_BYTES * 8; bit < packed.length * 8; bit++) {
      const { bytes, error } = await decode(flipBit(packed, bit));
      if (error) assert.ok(error instanceof UserError, `bit ${bit}: ${error.stack}`);
      else assertBytes(bytes, data);
    }
  });

  test("names a failed checksum", async () => {
    const packed = compress(text(500));
    const { error } = await decode(flipBit(packed, (packed.length - (name === "gzip" ? 6 : 2)) * 8));
    assertUserError(error, /sample: .* bytes? \d+.* is damaged .*checksum/);
  });

  test("resumes from each restart point, by seeking or by discarding", async () => {
    const parts = [text(250_000), EMPTY, text(10), Buffer.alloc(2_500_000, "x"), text(120_000, 2)];
    const [data, packed] = [Buffer.concat(parts), Buffer.concat(parts.map((part) => compress(part)))];
    const { pieces } = await assertDecodes(packed, data);
    assert.equal(new Set(pieces.map((piece) => piece.restart!.source)).size, name === "bzip2" ? 7 : 4);

    let start = 0;
    for (const piece of pieces) {
      assert.ok(piece.restart!.decoded <= start && piece.sourceOffset <= packed.length);
      // Nothing between the magic number and the restart point may be needed.
      const blanked = Buffer.from(packed).fill(0xff, MAGIC_BYTES, Math.max(MAGIC_BYTES, piece.restart!.source));
      for (const offset of [start, start + 7, start + piece.bytes.length]) {
        const from = JSON.parse(JSON.stringify({ offset, restart: piece.restart }));
        const resumed = await assertDecodes(blanked, data.subarray(offset), { from });
        assert.deepEqual(resumed.pieces.at(-1)?.restart, offset < data.length ? pieces.at(-1)!.restart : undefined);
      }
      const from = { offset: start + 7, restart: piece.restart };
      await assertDecodes(packed, data.subarray(from.offset), { from, pipe: true });
      start += piece.bytes.length;
    }
  });

  test("refuses to resume past the end", async () => {
    const { error } = await decode(compress(text(100)), { from: { offset: 101 } });
    assertUserError(error, /from byte 101 of its content: it ends before that/);
  });
}
