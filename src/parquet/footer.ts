import type { ColumnChunk as FooterChunk, KeyValue, RowGroup as FooterGroup, SchemaElement } from "hyparquet";
import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { serializeTCompactProtocol } from "hyparquet-writer/src/thrift.js";
import { unconvertMinMax } from "hyparquet-writer/src/unconvert.js";
import { BOUND_BYTES } from "./bounds.ts";
import type { ColumnChunk } from "./column_chunk.ts";
import { placesOf, type Schema, schemaElements } from "./schema.ts";

export const MAGIC = new TextEncoder().encode("PAR1");

/** What all footers of one table have in common. */
export interface Layout {
  elements: SchemaElement[];
  leaves: { path: string[]; element: SchemaElement }[];
  /** The position of the sort column among the leaves, or -1. */
  sorted: number;
  metadata: KeyValue[];
}

export function layoutOf(schema: Schema, metadata: KeyValue[] = []): Layout {
  const elements = schemaElements(schema), leafElements = elements.filter(({ type }) => type);
  const leaves = placesOf(schema).filter(({ children }) => children.length === 0)
    .map(({ path }, i) => ({ path, element: leafElements[i] }));
  return { elements, leaves, sorted: leaves.findIndex(({ path }) => path[0] === schema.sortedBy), metadata };
}

export interface PlacedGroup {
  offset: number;
  rows: number;
  columns: ColumnChunk[];
}

/** All that follows the last row group, which ends at `offset`: the page index, the metadata and the magic. */
export function encodeFooter(layout: Layout, groups: PlacedGroup[], offset: number): Uint8Array {
  const out = new ByteWriter();
  out.offset = offset;
  const row_groups = groups.map((group) => describeGroup(layout, group));
  for (const writeIndex of [writeColumnIndex, writeOffsetIndex]) {
    groups.forEach((group, g) => row_groups[g].columns.forEach((chunk, c) => writeIndex(out, chunk, group, c, layout)));
  }
  writeMetadata(out, {
    version: 2,
    created_by: "wikimill",
    schema: layout.elements,
    num_rows: BigInt(sum(groups, ({ rows }) => rows)),
    row_groups,
    key_value_metadata: layout.metadata.length > 0 ? layout.metadata : undefined,
    metadata_length: 0,
  }, BOUND_BYTES);
  out.appendBytes(MAGIC);
  return out.getBytes();
}

function describeGroup(layout: Layout, { offset, rows, columns }: PlacedGroup): FooterGroup {
  const described = columns.map(({ encoding, slots, dictionary, pages, min, max }, c) => {
    const extents = dictionary ? [dictionary, ...pages] : pages;
    const size = sum(extents, (page) => page.size);
    return {
      file_offset: 0n,
      meta_data: {
        type: layout.leaves[c].element.type!,
        encodings: dictionary ? ["PLAIN", "RLE", encoding] : ["RLE", encoding],
        path_in_schema: layout.leaves[c].path,
        codec: "ZSTD",
        num_values: BigInt(slots),
        total_uncompressed_size: BigInt(size + sum(extents, (page) => page.savedBytes)),
        total_compressed_size: BigInt(size),
        data_page_offset: BigInt(offset + pages[0].offset),
        dictionary_page_offset: dictionary && BigInt(offset + dictionary.offset),
        statistics: { null_count: BigInt(sum(pages, (page) => page.nulls)), min_value: min, max_value: max },
      },
    } satisfies FooterChunk;
  });
  return {
    columns: described,
    num_rows: BigInt(rows),
    total_byte_size: BigInt(sum(described, (chunk) => Number(chunk.meta_data.total_uncompressed_size))),
    total_compressed_size: BigInt(sum(described, (chunk) => Number(chunk.meta_data.total_compressed_size))),
    file_offset: BigInt(offset),
    sorting_columns: layout.sorted < 0
      ? undefined
      : [{ column_idx: layout.sorted, descending: false, nulls_first: false }],
  };
}

// The library's own index writer leaves out chunks of one page, and some readers want an index for all or for none.

const NO_BOUND = new Uint8Array(0);
const UNORDERED = 0, ASCENDING = 1;

function writeColumnIndex(out: ByteWriter, chunk: FooterChunk, group: PlacedGroup, c: number, layout: Layout): void {
  const { pages } = group.columns[c];
  const [mins, maxes] = (["min", "max"] as const).map((side) =>
    pages.map((page) =>
      page[side] === undefined
        ? NO_BOUND
        : unconvertMinMax(page[side], layout.leaves[c].element, side === "max", BOUND_BYTES)
    )
  );
  // A long string of nothing but the highest character has no short upper bound.
  if (maxes.includes(undefined)) return;
  const start = out.offset;
  serializeTCompactProtocol(out, {
    field_1: pages.map((page) => page.min === undefined),
    field_2: mins,
    field_3: maxes,
    field_4: c === layout.sorted ? ASCENDING : UNORDERED,
    field_5: pages.map((page) => BigInt(page.nulls)),
  });
  chunk.column_index_offset = BigInt(start);
  chunk.column_index_length = out.offset - start;
}

function writeOffsetIndex(out: ByteWriter, chunk: FooterChunk, group: PlacedGroup, c: number): void {
  const start = out.offset;
  serializeTCompactProtocol(out, {
    field_1: group.columns[c].pages.map((page) => ({
      field_1: BigInt(group.offset + page.offset),
      field_2: page.size,
      field_3: BigInt(page.firstRow),
    })),
  });
  chunk.offset_index_offset = BigInt(start);
  chunk.offset_index_length = out.offset - start;
}

function sum<Item>(items: Item[], amount: (item: Item) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}
