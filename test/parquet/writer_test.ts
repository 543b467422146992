import * as fc from "fast-check";
import { parquetMetadata, readColumnIndex, readOffsetIndex } from "hyparquet";
import { Buffer } from "node:buffer";
import assert from "node:assert/strict";
import { FileWriter } from "../../src/parquet/file_writer.ts";
import { layoutOf } from "../../src/parquet/footer.ts";
import { RowGroupBuilder } from "../../src/parquet/row_group.ts";
import { query } from "../support/tables.ts";

const { field: fieldArbitrary } = fc.letrec((tie) => ({
  field: fc.oneof(
    { maxDepth: 4 },
    fc.record({ type: fc.constantFrom("text", "integer", "double"), encoding: fc.constantFrom("auto", "plain") }),
    fc.constant({ type: "text", encoding: "delta" }),
    fc.array(tie("field"), { minLength: 1, maxLength: 3 }).map((fields) => ({ type: "struct", fields: named(fields) })),
    tie("field").filter(({ type }) => type !== "list").map((inner) => ({
      type: "list",
      element: { ...inner, name: "element" },
    })),
  ),
}));

function named(fields) {
  return fields.map((field, i) => ({ ...field, name: `f${i}` }));
}

function randomFrom(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A value in the writer's normal form: no empty list, no null element, and no struct of nulls outside a list. */
function valueOf(field, style, isElement = false) {
  const { random, nulls, distinct } = style, n = Math.floor(random() * distinct);
  if (!isElement && random() < nulls) return null;
  if (field.type === "list") return Array.from({ length: 1 + random() * 3 }, () => valueOf(field.element, style, true));
  if (field.type === "integer") return (n % 2 ? -1 : 1) * (n % 5 ? n : Number.MAX_SAFE_INTEGER - n);
  if (field.type === "double") return n / 7 - 3;
  if (field.type === "text") return n % 11 === 1 ? "" : ["Q", "é😀", "x".repeat(90)][n % 3] + n;
  const entries = field.fields.map((child) => [child.name, valueOf(child, style)]);
  return isElement || entries.some(([, value]) => value !== null) ? Object.fromEntries(entries) : null;
}

function add(builder, { field, index, children }, value) {
  const column = builder.columns[index];
  if (value === null) return;
  if (field.type === "struct") children.toReversed().forEach((child) => add(builder, child, value[child.field.name]));
  else if (field.type === "list") value.forEach((element) => (column.add(0), add(builder, children[0], element)));
  else column.add(field.type === "text" ? column.storeText(value) : column.storeNumber(value));
}

async function withFile(schema, groups, check) {
  const path = Deno.makeTempFileSync({ suffix: ".parquet" }), builder = new RowGroupBuilder(schema);
  try {
    using file = new FileWriter(path, layoutOf(schema));
    for (const rows of groups) {
      for (const row of rows) {
        builder.startRow();
        add(builder, builder.columns[0].place, row);
      }
      file.append(builder.finish());
    }
    file.finish();
    await check(path);
  } finally {
    Deno.removeSync(path);
  }
}

Deno.test("DuckDB reads back any rows of any schema", async () => {
  const group = fc.record({
    rows: fc.constantFrom(1, 7, 8, 9, 300, 2500),
    nulls: fc.constantFrom(0, 0.02, 0.5, 0.98, 1),
    distinct: fc.constantFrom(1, 2, 4, 13, 200, 900, 1e9),
  });
  const fields = fc.array(fieldArbitrary, { minLength: 1, maxLength: 4 }).map(named);
  await fc.assert(
    fc.asyncProperty(fields, fc.array(group, { minLength: 1, maxLength: 3 }), fc.nat(), (fields, styles, seed) => {
      const random = randomFrom(seed);
      const groups = styles.map((style) =>
        Array.from({ length: style.rows }, () => valueOf({ type: "struct", fields }, { ...style, random }, true))
      );
      return withFile({ fields }, groups, async (path) => {
        const rows = await query(`SELECT to_json(t) AS json FROM '${path}' t`);
        assert.deepEqual(rows.map(({ json }) => JSON.parse(json)), groups.flat());
      });
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("statistics and the page index describe each page of a large row group", async () => {
  const fields = named([{ type: "text" }, { type: "text" }, { type: "integer", encoding: "plain" }, { type: "text" }]);
  const style = { random: randomFrom(2), nulls: 0.3, distinct: 1e6 };
  const rows = Array.from({ length: 120_000 }, (_, i) => ({
    f0: `Q${1e6 + i}`,
    f1: valueOf(fields[1], style),
    f2: valueOf(fields[2], style),
    f3: i < 110_000 ? null : valueOf(fields[3], { ...style, distinct: 500 }),
  }));
  const compare = (one, other) =>
    typeof one === "string" ? Buffer.compare(Buffer.from(one), Buffer.from(other)) : one - Number(other);
  const assertBounds = (values, min, max) => {
    const sorted = values.filter((value) => value !== null).sort(compare);
    assert.ok(compare(sorted[0], min) >= 0 && compare(sorted.at(-1), max) <= 0);
    for (const [value, bound] of [[sorted[0], min], [sorted.at(-1), max]]) {
      if (String(value).length < 20) assert.equal(compare(value, bound), 0, "a short bound is exact");
    }
  };

  await withFile({ fields, sortedBy: "f0" }, [rows], async (path) => {
    assert.deepEqual(await query(`FROM '${path}'`), rows);
    const { buffer } = Deno.readFileSync(path), { schema, row_groups: [group] } = parquetMetadata(buffer);
    const at = (offset) => ({ view: new DataView(buffer, Number(offset)), offset: 0 });
    assert.deepEqual(group.sorting_columns, [{ column_idx: 0, descending: false, nulls_first: false }]);
    group.columns.forEach((chunk, c) => {
      const values = rows.map((row) => row[`f${c}`]), { statistics, total_compressed_size } = chunk.meta_data;
      const index = readColumnIndex(at(chunk.column_index_offset), schema[c + 1]);
      const pages = readOffsetIndex(at(chunk.offset_index_offset)).page_locations;
      assertBounds(values, statistics.min_value, statistics.max_value);
      assert.ok(c === 3 || pages.length > 1);
      pages.forEach((page, p) => {
        const own = values.slice(Number(page.first_row_index), Number(pages[p + 1]?.first_row_index ?? rows.length));
        const start = chunk.meta_data.dictionary_page_offset ?? chunk.meta_data.data_page_offset;
        assert.equal(
          page.offset + BigInt(page.compressed_page_size),
          pages[p + 1]?.offset ?? start + total_compressed_size,
        );
        assert.equal(Number(index.null_counts[p]), own.filter((value) => value === null).length);
        assertBounds(own, index.min_values[p], index.max_values[p]);
      });
    });
  });
});
