import * as fc from "fast-check";
import { ByteWriter, parquetWrite } from "hyparquet-writer";
import assert from "node:assert/strict";
import { bufferOf, ByteBuffer, textOf } from "../../src/bytes/byte_buffer.ts";
import { ColumnReader } from "../../src/parquet/read/column_reader.ts";
import { ParquetFile } from "../../src/parquet/read/parquet_file.ts";
import { DamagedError, localFile } from "../../src/parquet/read/random_file.ts";
import { search } from "../../src/parquet/read/search.ts";
import { putString } from "../../src/wikidata/read/json_bytes.ts";
import { fractions } from "../build/helpers.ts";
import { scratch } from "../support/command.ts";
import { textArbitrary } from "../support/entities.ts";

/** The library's writer, with small pages of the second version, which ours never writes. */
function fileOf(rows, options = {}, writer = new ByteWriter()) {
  const column = (name, more) => ({
    name,
    data: rows.map((row) => row[name]),
    columnIndex: true,
    offsetIndex: true,
    ...more,
  });
  const text = { type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "OPTIONAL" };
  parquetWrite({
    writer,
    columnData: [column("id"), column("delta", { encoding: "DELTA_BYTE_ARRAY" }), column("list"), column("number")],
    schema: [
      { name: "root", num_children: 4 },
      { name: "id", ...text, repetition_type: "REQUIRED" },
      { name: "delta", ...text },
      { name: "list", repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
      { name: "list", repetition_type: "REPEATED", num_children: 1 },
      { name: "element", ...text },
      { name: "number", type: "INT64", repetition_type: "OPTIONAL" },
    ],
    ...options,
  });
  const bytes = new Uint8Array(writer.getBuffer());
  const file = {
    name: "file",
    gapBytes: 16,
    bytes,
    bytesRead: 0,
    size: () => bytes.length,
    read(offset, length) {
      file.bytesRead += length;
      return Promise.resolve(bytes.slice(offset, offset + length));
    },
  };
  return file;
}

const COLUMNS = ["id", "delta", "list[]", "number"].map((name) => new ColumnReader(name));

function readRows(group, range) {
  const [id, delta, list, number] = COLUMNS, textAt = (column) => column.text(column.next()) ?? null;
  function listAt() {
    const level = list.definitions[list.slot], items = [];
    do items.push(textAt(list)); while (list.repetitions[list.slot] > 0);
    return level >= list.lists[0] ? items : level > 0 ? [] : null;
  }
  return group.read(COLUMNS, range, () =>
    Array.from({ length: range.to - range.from }, () => {
      const code = number.next();
      return {
        id: textAt(id),
        delta: textAt(delta),
        list: listAt(),
        number: code < 0 ? null : BigInt(number.integer(code)),
      };
    }));
}

const word = fc.option(fc.oneof(fc.constantFrom("a", "ab", "", "é語"), fc.string()));
const rowsArbitrary = fc.array(
  fc.record({
    id: fc.nat(60).map((number) => `Q${number}`),
    delta: word,
    list: fc.option(fc.array(word, { maxLength: 3 })),
    number: fc.option(fc.oneof(fc.nat(3), fc.maxSafeInteger()).map(BigInt)),
  }, { noNullPrototype: true }),
  { minLength: 1, maxLength: 150, size: "max" },
).map((rows) => rows.sort((a, b) => a.id < b.id ? -1 : +(a.id > b.id)));
const optionsArbitrary = fc.record({
  rowGroupSize: fc.integer({ min: 20, max: 150 }),
  pageSize: fc.constantFrom(30, 200, 1e6),
  codec: fc.constantFrom("SNAPPY", "UNCOMPRESSED"),
});

Deno.test("any range of rows is read as it was written, and a search finds just a value's rows", async () => {
  const sought = fc.uniqueArray(fc.nat(70).map((number) => `Q${number}`));
  await fc.assert(
    fc.asyncProperty(rowsArbitrary, optionsArbitrary, fc.nat(), fc.nat(), sought, async (rows, options, a, b, ids) => {
      const file = await ParquetFile.open(fileOf(rows, options));
      let first = 0;
      for (const group of file.groups()) {
        const from = a % group.rows, to = from + 1 + b % (group.rows - from);
        assert.deepEqual(await readRows(group, { from, to }), rows.slice(first + from, first + to));
        first += group.rows;
      }
      assert.equal(first, rows.length);
      const found = [];
      for (const hits of await search(file, "id", ids.sort())) {
        for (const range of hits.found) found.push(...await readRows(hits.group, range));
      }
      assert.deepEqual(found, rows.filter(({ id }) => ids.includes(id)));
    }),
    { seed: 1, numRuns: 60 },
  );
});

const manyRows = (length) =>
  Array.from(
    { length },
    (_, i) => ({ id: `Q${1e6 + i}`, delta: `d${i * i}`, list: [`l${i}`, null], number: BigInt(i) }),
  );

Deno.test("a search reads only the pages that it needs", async () => {
  const rows = manyRows(20_000), bytes = fileOf(rows, { rowGroupSize: 10_000, pageSize: 2000 });
  const [{ group, found }] = await search(await ParquetFile.open(bytes), "id", [rows[12_345].id]);
  assert.deepEqual(await readRows(group, found[0]), [rows[12_345]]);
  assert.ok(bytes.bytesRead < bytes.size() / 20, `${bytes.bytesRead} of ${bytes.size()}`);
});

Deno.test("pages are found on either side of 2^31 and 2^32", async () => {
  const rows = manyRows(300);
  using here = scratch();
  for (const hole of [2 ** 31 - 3000, 2 ** 32 - 3000]) {
    const writer = Object.assign(new ByteWriter(), { offset: hole });
    using sparse = Deno.createSync(here.at("sparse.parquet"));
    sparse.seekSync(hole, Deno.SeekMode.Start);
    sparse.writeSync(fileOf(rows, { rowGroupSize: 100, pageSize: 200 }, writer).bytes);
    const file = await ParquetFile.open(localFile(here.at("sparse.parquet"))), found = [];
    for (const hits of await search(file, "id", rows.map(({ id }) => id))) {
      for (const range of hits.found) found.push(...await readRows(hits.group, range));
    }
    assert.deepEqual(found, rows);
  }
});

Deno.test("a damaged byte anywhere is read past or reported as damage", async () => {
  const file = fileOf(manyRows(40), { pageSize: 100, codec: "UNCOMPRESSED" });
  let reported = 0;
  for (const [place, fraction] of fractions(file.size(), 1).entries()) {
    const flip = 1 << 8 * fraction;
    file.bytes[place] ^= flip;
    try {
      for (const { group, found } of await search(await ParquetFile.open(file), "id", ["Q1000020"])) {
        await readRows(group, found[0]);
      }
    } catch (error) {
      if (!(error instanceof DamagedError)) throw new Error(`byte ${place}`, { cause: error });
      reported++;
    }
    file.bytes[place] ^= flip;
  }
  assert.ok(reported > 100);
});

Deno.test("strings are escaped as JSON.stringify does", () => {
  fc.assert(
    fc.property(textArbitrary.map((text) => text.toWellFormed()), (text) => {
      const source = bufferOf(`"${text}"\n`), out = new ByteBuffer();
      putString(out, source, 1, source.length - 2);
      assert.equal(textOf(out.bytes, 0, out.length), JSON.stringify(text));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
