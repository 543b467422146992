import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { Bits, PADDING_BYTES } from "../../src/input/bzip2/bits.ts";
import type { Bzip2Job, Bzip2Result } from "../../src/input/bzip2/job.ts";
import { findBlockMarker } from "../../src/input/bzip2/marker.ts";
import { readSource } from "../../src/input/input.ts";
import { UserError } from "../../src/work/errors.ts";
import { rounds } from "../support/rounds.ts";
import {
  assertBytes,
  assertDecodes,
  assertUserError,
  collect,
  decode,
  filter,
  flipBit,
  IN_THIS_THREAD,
  isMissing,
  memorySource,
  noise,
  openMemory,
  text,
} from "./helpers.ts";

const ignore = isMissing("bzip2");
const ODDITIES = fileURLToPath(new URL("../../../shared/data/wikidata/oddities/", import.meta.url));

function bzip2(data: Uint8Array, level = 1): Buffer {
  return filter("bzip2", [`-${level}`], data);
}

function readWith(packed: Uint8Array, run: (job: Bzip2Job) => Promise<Bzip2Result>, jobBytes?: number) {
  return readSource(() => Promise.resolve(memorySource(packed)), { bzip2: { workers: 2, run, jobBytes } });
}

Deno.test("bzip2 decodes what the bzip2 program encodes", { ignore }, async () => {
  const byte = fc.nat(255);
  const ingredient = fc.oneof(
    fc.uint8Array({ maxLength: 40, max: 2, size: "max" }),
    fc.tuple(fc.oneof(fc.nat(9), fc.nat(600)), byte).map(([length, value]) => Buffer.alloc(length, value)),
    fc.tuple(fc.nat(60_000), byte).map(([length, seed]) => noise(length, seed)),
    fc.tuple(fc.nat(150_000), byte).map(([length, seed]) => text(length, seed)),
    // So skewed that some code words are longer than the table.
    fc.tuple(fc.nat(60_000), byte).map(([length, seed]) => noise(length, seed).map((value) => 255 / (value + 1))),
  );
  const property = fc.asyncProperty(
    fc.array(ingredient, { maxLength: 8 }),
    fc.integer({ min: 1, max: 3 }),
    fc.integer({ min: 200, max: 60_000 }),
    async (parts, level, jobBytes) => {
      const data = Buffer.concat(parts);
      await assertDecodes(bzip2(data, level), data, { jobBytes });
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 20 * rounds(5) });
});

Deno.test("bzip2 expands short runs wherever they fall", { ignore }, async () => {
  const runs = fc.array(fc.tuple(fc.integer({ min: 1, max: 9 }), fc.nat(4)), { maxLength: 12 });
  const property = fc.asyncProperty(runs, async (runs) => {
    const data = Buffer.concat(runs.map(([length, value]) => Buffer.alloc(length, value)));
    await assertDecodes(bzip2(data), data);
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});

Deno.test("bzip2 decodes periodic blocks, whose rows form several cycles", { ignore }, async () => {
  for (const [period, repeats] of [[2, 40_000], [3, 512], [97, 512], [512, 3], [20_000, 2], [1, 3]]) {
    const data = Buffer.alloc(period * repeats, noise(period));
    await assertDecodes(bzip2(data), data);
    await assertDecodes(bzip2(data.subarray(1)), data.subarray(1));
  }
});

Deno.test("bzip2 decodes full blocks that do not compress", { ignore }, async () => {
  const data = noise(1_900_000);
  await assertDecodes(bzip2(data, 9), data);
});

Deno.test("bzip2 delivers the largest possible blocks in bounded pieces", { ignore }, async () => {
  const length = 47_000_000;
  const packed = bzip2(Buffer.alloc(length), 9);
  const zeros = Buffer.alloc(1 << 20);
  let delivered = 0;
  for await (const { bytes } of openMemory(Buffer.concat([packed, packed, packed]))) {
    assert.ok(zeros.subarray(0, bytes.length).equals(bytes));
    delivered += bytes.length;
  }
  assert.equal(delivered, 3 * length);
});

Deno.test("bzip2 finds a block wherever a job's boundary cuts its marker", { ignore }, async () => {
  const data = Buffer.alloc(1_000_000, "0123456789abcdefghijklmnopqrstuvwxyz".repeat(3) + "!");
  const packed = bzip2(data);
  const { pieces } = await assertDecodes(packed, data, { jobBytes: 1 });
  assert.ok(new Set(pieces.map((piece) => piece.restart!.bzip2!.bit)).size > 2);
});

Deno.test("bzip2 is not misled by a marker that occurs by chance", { ignore }, async () => {
  // A block lists the bytes that it uses as a bitmap. These make the bitmap's first 48 bits spell the marker.
  const alphabet = [...(0x314159265359).toString(2).padStart(48, "0")].flatMap((bit, byte) => +bit ? [byte] : []);
  const block = Buffer.from([...alphabet, ...noise(5000).map((value, index) => alphabet[value % 8 * 2 + index % 2])]);
  const packed = bzip2(block);
  const bits = new Bits(Buffer.concat([packed, Buffer.alloc(PADDING_BYTES)]));
  assert.equal(findBlockMarker(bits, 33, bits.end), 32 + 48 + 32 + 1 + 24 + 16);

  for (const jobBytes of [10, 1000, 100_000]) {
    await assertDecodes(Buffer.concat([packed, packed]), Buffer.concat([block, block]), { jobBytes });
  }
});

Deno.test("bzip2 takes no block that does not follow on, and asks again for one that does", { ignore }, async () => {
  const data = text(350_000);
  // As if every job had met a chance marker with a valid block behind it, and so passed over the true blocks.
  const stream = readWith(bzip2(data), async (job) => {
    if (job.from > 0) return await IN_THIS_THREAD.run(job);
    return { blocks: new Map([[33, { end: job.to, outputStart: 0, outputEnd: 5 }]]), written: 5 };
  }, 5000);
  assertBytes((await collect(stream)).bytes, data);
});

Deno.test("bzip2 stops at a damaged block, and names its place", { ignore }, async () => {
  const data = text(350_000);
  const packed = bzip2(data);
  const { source, decoded } = (await decode(packed)).pieces[2].restart!;
  for (const into of [2, 8, 500]) {
    const { bytes, error } = await decode(flipBit(packed, (source + into) * 8), { jobBytes: 3000 });
    assertBytes(bytes, data.subarray(0, decoded));
    assertUserError(error, new RegExp(`the bzip2 block at byte ${source} is damaged`));
  }
});

Deno.test("bzip2 takes damaged data only where the bzip2 program does, and agrees with it", { ignore }, async () => {
  const samples = [text(3000), noise(2000), Buffer.alloc(5000, "aaaaab")].map((data) => bzip2(data));
  const edits = fc.array(fc.tuple(fc.oneof(fc.nat(60), fc.nat()), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom(...samples), edits, async (sample, edits) => {
    const damaged = Buffer.from(sample);
    for (const [place, byte] of edits) damaged[10 + place % (damaged.length - 10)] = byte;
    const { bytes, error } = await decode(damaged);
    if (error) assert.ok(error instanceof UserError, error.stack);
    else assertBytes(bytes, filter("bzip2", ["-d"], damaged));
  });
  await fc.assert(property, { seed: 4, numRuns: 300 * rounds(1) });
});

Deno.test("bzip2 passes on a worker's failure", { ignore }, async () => {
  const { error } = await collect(readWith(bzip2(text(50_000)), () => Promise.reject(new Error("no worker")), 100));
  assert.equal(error?.message, "no worker");
});

Deno.test("bzip2 runs in workers that finish out of order", { ignore }, async () => {
  const data = text(2_000_000);
  const workers = [0, 1, 2].map(() => ({
    worker: new Worker(import.meta.resolve("./bzip2_worker.ts"), { type: "module" }),
    waiting: [] as ((result: Bzip2Result) => void)[],
  }));
  for (const { worker, waiting } of workers) worker.onmessage = ({ data }) => waiting.shift()!(data);
  let turn = 0;
  const run = (job: Bzip2Job) =>
    new Promise<Bzip2Result>((resolve) => {
      const { worker, waiting } = workers[turn++ % workers.length];
      waiting.push(resolve);
      worker.postMessage(job);
    });

  const { bytes, error } = await collect(readWith(bzip2(data), run, 7000));
  for (const { worker } of workers) worker.terminate();
  assert.ifError(error);
  assertBytes(bytes, data);
});

Deno.test(
  "bzip2 agrees with the bzip2 program on real dumps",
  { ignore: ignore || !existsSync(ODDITIES) },
  async () => {
    for (const name of readdirSync(ODDITIES).filter((name) => name.endsWith(".bz2"))) {
      const packed = Deno.readFileSync(ODDITIES + name);
      await assertDecodes(packed, filter("bzip2", ["-d"], packed));
    }
  },
);
