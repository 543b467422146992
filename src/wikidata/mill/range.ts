/** A worker's job in the mill: merge one range of a section, and encode its rows as row groups. */
import { type Bitmap, hasBit } from "../../bytes/bitmap.ts";
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { RowGroup } from "../../parquet/row_group.ts";
import { MIB } from "../../work/units.ts";
import type { Counts } from "../counts.ts";
import { parseId, spellId } from "../entity_id.ts";
import { CLAIMS_LABELS, ENTITIES, LABELS, type Table } from "../schema.ts";
import { type EntitySet, SETS } from "../sets.ts";
import { loaded, type Merge, mergeBlocks } from "../sort/merge.ts";
import type { Range } from "../sort/ranges.ts";
import { type Section, SECTIONS } from "../sort/section.ts";
import { serialOf, setOf } from "../sort/source.ts";
import { ENTITY_HEADER_BYTES } from "../tape.ts";
import { ClaimsLabels } from "./claims_labels.ts";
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
}

/** Those of the latest table are kept from job to job, with their memory. */
let shredders: Shredder[] = [];
/** The latest job's objects are kept too. If all of a class were collected, V8 would discard the code that uses it. */
const latest: { mill?: RangeMill; merge?: Merge } = {};
const spelledId = new ByteBuffer();

export function millRange(job: RangeJob): RangeResult {
  const section = SECTIONS.find(({ name }) => name === job.section)!;
  if (shredders[0]?.table !== section.table) {
    const shared = new Shredder(section.table);
    shredders = [shared, section.set === undefined ? new Shredder(section.table) : shared];
  }
  const mill = new RangeMill(job, section);
  for (const merge of mergeBlocks(job.blocks, job.from, job.to)) {
    Object.assign(latest, { mill, merge });
    mill.millKey(merge);
  }
  return mill.result();
}

class RangeMill {
  private readonly groups: MilledGroup[] = [];
  private readonly dropped: number[] = [];
  private readonly droppedRows: Counts = {};
  private readonly mentioned: number[] = [];
  private readonly bits: MentionBits;
  private readonly claimsLabels: ClaimsLabels[];
  private readonly isLabels: boolean;
  private key = "";

  constructor(readonly job: RangeJob, readonly section: Section) {
    this.bits = new MentionBits(job.highestIds);
    this.isLabels = section.table === LABELS;
    this.claimsLabels = this.isLabels ? SETS.map((set) => new ClaimsLabels(set, this.bits, job.mentioned, loaded)) : [];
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
    const { dropped, entitiesBefore } = this.job;
    for (let record; (record = merge.next()) !== undefined;) {
      if (dropped !== undefined && hasBit(dropped, serialOf(record.source, entitiesBefore))) continue;
      this.add(record.id, setOf(record.source), record.start, record.end);
    }
  }

  private add(id: number, set: EntitySet, start: number, end: number): void {
    if (shredders[set].bytes > MAX_GROUP_RECORD_BYTES) this.flush(set);
    spellId(id, spelledId);
    shredders[set].add(this.key, spelledId, loaded, start, end);
    if (this.isLabels === true) this.offerLabel(start, end);
  }

  private offerLabel(start: number, end: number): void {
    const bit = this.bits.ofId(parseId(spelledId.bytes, 0, spelledId.length));
    for (let set = 0; set < this.claimsLabels.length; set++) {
      this.claimsLabels[set].offer(this.key, spelledId, bit, start, end);
    }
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
