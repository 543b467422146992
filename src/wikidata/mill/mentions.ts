/** Which entities each set's statements mention, and under which field of `claims_labels`: one bit for each case. */
import { bufferOf, type ByteBuffer, sameBytes } from "../../bytes/byte_buffer.ts";
import type { Entries } from "../../bytes/entries.ts";
import type { Inspector } from "../../parquet/column_chunk.ts";
import { letterOf, NOT_AN_ID, numberOf, parseId } from "../entity_id.ts";
import { ENTITY_URI, MENTION_FIELDS, type MentionField } from "../schema.ts";
import { type EntitySet, SETS } from "../sets.ts";
import { fieldOf } from "./shredder.ts";

const NO_BIT = -1;

/** What comes before the id in a `ref`. */
export const REF_PREFIXES = {
  "labels": "",
  "property-labels": "",
  "unit-labels": ENTITY_URI,
} satisfies Record<MentionField, string>;

/** Numbers the bits. Only ids up to the input's highest have one, since no other can have a label. */
export class MentionBits {
  private readonly firstOfLetter: number[] = [];
  private readonly ids: number = 0;

  constructor(readonly highestIds: number[]) {
    for (const highest of highestIds) {
      this.firstOfLetter.push(this.ids);
      this.ids += highest + 1;
    }
  }

  get size(): number {
    return SETS.length * MENTION_FIELDS.length * this.ids;
  }

  /** The bit of an id is this plus its `ofId`. */
  ofField(set: EntitySet, field: MentionField): number {
    return (set * MENTION_FIELDS.length + MENTION_FIELDS.indexOf(field)) * this.ids;
  }

  ofId(code: number): number {
    if (code === NOT_AN_ID || numberOf(code) > this.highestIds[letterOf(code)]) return NO_BIT;
    return this.firstOfLetter[letterOf(code)] + numberOf(code);
  }
}

/** Adds to `found` the bits for the claims of `set` that it is shown. */
export function mentionCollector(set: EntitySet, bits: MentionBits, found: number[]): Inspector {
  return (column, values) => {
    const field = fieldOf(column).mentions;
    if (field) collect(values, bufferOf(REF_PREFIXES[field]), bits, bits.ofField(set, field), found);
  };
}

function collect(refs: Entries, prefix: ByteBuffer, bits: MentionBits, firstBit: number, found: number[]): void {
  for (let code = 0; code < refs.size; code++) {
    const start = refs.start(code), bit = bits.ofId(parseId(refs.buffer.bytes, start + prefix.length, refs.end(code)));
    if (bit !== NO_BIT && sameBytes(refs.buffer.view, start, prefix.view, 0, prefix.length)) found.push(firstBit + bit);
  }
}
