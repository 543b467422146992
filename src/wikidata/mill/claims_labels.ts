import { type Bitmap, hasBit } from "../../bytes/bitmap.ts";
import { bufferOf, type ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { type RowGroup, RowGroupBuilder } from "../../parquet/row_group.ts";
import { CLAIMS_LABELS, ENTITY_URI, MENTION_FIELDS, type MentionField } from "../schema.ts";
import type { EntitySet } from "../sets.ts";
import { textStart } from "../tape.ts";
import type { MentionBits } from "./mentions.ts";

const UNITS = MENTION_FIELDS.indexOf("unit-labels" satisfies MentionField);

/** Copies, from the labels of one language as they go by, those that one set's statements mention. */
export class ClaimsLabels {
  private readonly builder = new RowGroupBuilder(CLAIMS_LABELS);
  private readonly field = this.builder.column("field");
  private readonly ref = this.builder.column("ref");
  private readonly language = this.builder.column("language");
  private readonly label = this.builder.column("label");
  private readonly firstBits: number[];
  /** A unit's ref is a URI, which sorts after every id, so its row has to wait. */
  private units: { id: string; start: number; end: number }[] = [];
  private fieldCodes: number[] = [];
  private languageCode = 0;

  constructor(readonly set: EntitySet, bits: MentionBits, readonly mentioned: Bitmap, readonly tape: ByteBuffer) {
    this.firstBits = MENTION_FIELDS.map((field) => bits.ofField(set, field));
  }

  /** `bit` is the id's `ofId`, and the label's record lies from `start` to `end` on the tape. */
  offer(language: string, id: ByteBuffer, bit: number, start: number, end: number): void {
    for (let field = 0; field < this.firstBits.length; field++) this.offerAs(field, language, id, bit, start, end);
  }

  /** `field` is a position in `MENTION_FIELDS`. */
  offerAs(field: number, language: string, id: ByteBuffer, bit: number, start: number, end: number): void {
    if (!hasBit(this.mentioned, this.firstBits[field] + bit)) return;
    if (field === UNITS) this.units.push({ id: textOf(id.bytes, 0, id.length), start, end });
    else this.addRow(field, language, id, start, end);
  }

  addUnits(language: string): void {
    for (const { id, start, end } of this.units) this.addRow(UNITS, language, bufferOf(ENTITY_URI + id), start, end);
    this.units = [];
  }

  finish(): RowGroup | undefined {
    this.fieldCodes = [];
    return this.builder.rows > 0 ? this.builder.finish() : undefined;
  }

  private addRow(field: number, language: string, ref: ByteBuffer, start: number, end: number): void {
    if (this.builder.rows === 0) this.languageCode = this.language.storeText(language);
    this.builder.startRow();
    this.field.add(this.fieldCodes[field] ??= this.field.storeText(MENTION_FIELDS[field]));
    this.language.add(this.languageCode);

    this.ref.add(this.ref.entries.add(ref.view, 0, ref.length));

    // The record is one byte, then the token of the value if it has one.
    if (end === start + 1) return;
    const label = textStart(this.tape.bytes, start + 1);
    this.label.add(this.label.entries.add(this.tape.view, label, end - label));
  }
}
