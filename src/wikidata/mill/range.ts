/** A worker's job in the mill: merge one range of a section, and encode its rows as row groups. */
import { type Bitmap, hasBit } from "../../bytes/bitmap.ts";
import type { RowGroup } from "../../parquet/row_group.ts";
import { MIB } from "../../work/units.ts";
import type { Counts } from "../counts.ts";
import { CLAIMS_LABELS, ENTITIES, LABELS, type Table } from "../schema.ts";
import { type EntitySet, SETS } from "../sets.ts";
import { loaded, type Merge, mergeBlocks } from "../sort/merge.ts";
import type { Range } from "../sort/ranges.ts";
import { type Section, SECTIONS } from "../sort/section.ts";
import { serialOf, setOf } from "../sort/source.ts";
import { ENTITY_HEADER_BYTES } from "../tape.ts";
import { ClaimsLabels, labelBit } from "./claims_labels.ts";
import { MentionBits, mentionCollector } from "./mentions.ts";
import { chooseEntities, countRows, type EntityRecord } from "./repeats.ts";
import { Shredder } from "./shredder.ts";

/** A range is seldom this large. Cutting here keeps a row group under 100 MB even then. */
const MAX_GROUP_RECORD_BYTES = 32 * MIB;

export interface RangeJob extends Pick<Range, "from" | "to" | "blocks"> {
  section: string;
  entitiesBefore: Float64Array;
  highestIds: number[];
  /** By serial, the entities that lost to another with their id. Absent if there are none. */
  dropped?: Bitmap;
  mentioned: Bitmap;
}

export interface MilledGroup {
  table: string;
  set: EntitySet;
  key: string;
  /** It belongs after all other groups of its key, from later ranges too. */
  isTail: boolean;
  group: RowGroup;
}

export interface RangeResult {
  /** In order of key. */
  groups: MilledGroup[];
  /** Bits to set in `RangeJob.dropped` and `RangeJob.mentioned`. */
  dropped: Float64Array;
  mentioned: Float64Array;
  /** By dataset. */
  droppedRows: Counts;
  transfer: ArrayBuffer[];
}

/** Those of the latest table are kept from job to job, with their memory. */
let shredders: Shredder[] = [];

export function millRange(job: RangeJob): RangeResult {
  const section = SECTIONS.find(({ name }) => name === job.section)!;
  if (shredders[0]?.table !== section.table) {
    const shared = new Shredder(section.table);
    shredders = [shared, section.set === undefined ? new Shredder(section.table) : shared];
  }
  const mill = new RangeMill(job, section);
  for (const merge of mergeBlocks(job.blocks, job.from, job.to)) mill.millKey(merge);
  return mill.result();
}

class RangeMill {
  private readonly groups: MilledGroup[] = [];
  private readonly dropped: number[] = [];
  private readonly droppedRows: Counts = {};
  private readonly mentioned: number[] = [];
  private readonly bits: MentionBits;
  private readonly claimsLabels: ClaimsLabels[];
  private key = "";

  constructor(readonly job: RangeJob, readonly section: Section) {
    this.bits = new MentionBits(job.highestIds);
    this.claimsLabels = section.table === LABELS
      ? SETS.map((set) => new ClaimsLabels(set, this.bits, job.mentioned, loaded))
      : [];
  }

  millKey(merge: Merge): void {
    const { from, to } = this.job, key = this.key = merge.key;
    if (this.section.table === ENTITIES) this.addEntities(merge);
    else this.addRecords(merge);
    for (const set of this.section.set === undefined ? SETS : [this.section.set]) this.flush(set);

    const isWholeKey = key !== to[0] && (key !== from[0] || from[1] === 0);
    for (const labels of this.claimsLabels) {
      if (!isWholeKey) this.emit(CLAIMS_LABELS, labels.set, labels.finish());
      labels.addUnits(key);
      this.emit(CLAIMS_LABELS, labels.set, labels.finish(), !isWholeKey);
    }
  }

  result(): RangeResult {
    return {
      groups: this.groups,
      dropped: new Float64Array(this.dropped),
      mentioned: new Float64Array(this.mentioned),
      droppedRows: this.droppedRows,
      transfer: this.groups.map(({ group }) => group.bytes.buffer),
    };
  }

  private addEntities(merge: Merge): void {
    const keep = ({ id, source, start, end }: EntityRecord): void =>
      this.add(id, setOf(source), start + ENTITY_HEADER_BYTES, end);
    chooseEntities(merge, keep, (lost) => {
      this.dropped.push(serialOf(lost.source, this.job.entitiesBefore));
      countRows(this.droppedRows, lost);
    });
  }

  private addRecords(merge: Merge): void {
    const { dropped, entitiesBefore } = this.job, claimsLabels = this.claimsLabels;
    for (let record; (record = merge.next());) {
      const { id, source, start, end } = record;
      if (dropped && hasBit(dropped, serialOf(source, entitiesBefore))) continue;
      this.add(id, setOf(source), start, end);
      if (claimsLabels.length === 0) continue;
      const bit = labelBit(this.bits, id);
      for (const labels of claimsLabels) labels.offer(this.key, id, bit, start, end);
    }
  }

  private add(id: number, set: EntitySet, start: number, end: number): void {
    if (shredders[set].bytes > MAX_GROUP_RECORD_BYTES) this.flush(set);
    shredders[set].add(this.key, id, loaded, start, end);
  }

  private flush(set: EntitySet): void {
    const shredder = shredders[set];
    if (shredder.builder.rows === 0) return;
    this.emit(shredder.table, set, shredder.finish(mentionCollector(set, this.bits, this.mentioned)));
  }

  private emit(table: Table, set: EntitySet, group: RowGroup | undefined, isTail = false): void {
    if (group) this.groups.push({ table: table.name, set, key: this.key, isTail, group });
  }
}
