/** A worker's job in the mill: merge one range of a section, and encode its rows as row groups. */
import { type Bitmap, hasBit } from "../../bytes/bitmap.ts";
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import type { RowGroup } from "../../parquet/row_group.ts";
import { MIB } from "../../work/units.ts";
import { headerEnd } from "../entity_header.ts";
import { parseId, spellId } from "../entity_id.ts";
import { datasetsOf, flavourOf, FLAVOURS, type Shape } from "../flavour.ts";
import { CLAIMS_LABELS, ENTITIES, LABELS, type Table } from "../schema.ts";
import { datasetName, type EntitySet, SETS } from "../sets.ts";
import { loaded, type Merge, mergeBlocks } from "../sort/merge.ts";
import type { Range } from "../sort/ranges.ts";
import { type Section, SECTIONS } from "../sort/section.ts";
import { serialOf, setOf } from "../sort/source.ts";
import { keepsLanguage } from "../subset/subset.ts";
import { Census, type Tally } from "./census.ts";
import { ClaimsLabels } from "./claims_labels.ts";
import { distinctLabels } from "./label_maps.ts";
import { MentionBits, mentionCollector } from "./mentions.ts";
import { Shredder } from "./shredder.ts";

/** A range is seldom this large. Cutting here keeps a row group under 100 MB even then. */
const MAX_GROUP_RECORD_BYTES = 32 * MIB;

export interface RangeJob extends Pick<Range, "from" | "to" | "blocks">, Shape {
  section: string;
  entitiesBefore: Float64Array;
  highestIds: number[];
  /** By serial: the entities that lost to another with their id, and those outside the subset. */
  dropped?: Bitmap;
  outside?: Bitmap;
  /** With `--subclasses`, the numbers of the items whose instances are built. */
  classes?: Bitmap;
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
  /** Bits to set in the job's bitmaps of these names. */
  dropped: Float64Array;
  outside: Float64Array;
  mentioned: Float64Array;
  tally: Tally;
}

/** Those of the latest table are kept from job to job, with their memory. */
let shredders: Shredder[] = [];
/** The latest job's objects are kept too. If all of a class were collected, V8 would discard the code that uses it. */
const latest: { mill?: RangeMill; merge?: Merge } = {};
const spelledId = new ByteBuffer();

export function millRange(job: RangeJob): RangeResult {
  const section = SECTIONS.find(({ name }) => name === job.section)!;
  const table = FLAVOURS[job.flavour].maps.find(({ name }) => name === section.table.name) ?? section.table;
  if (shredders[0]?.table !== table) {
    const shared = new Shredder(table);
    shredders = [shared, section.set === undefined ? new Shredder(table) : shared];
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
  private readonly census: Census;
  private readonly wanted: string[];
  private readonly mentioned: number[] = [];
  private readonly bits: MentionBits;
  private readonly claimsLabels: ClaimsLabels[];
  private readonly isLabels: boolean;
  private key = "";

  constructor(readonly job: RangeJob, readonly section: Section) {
    this.bits = new MentionBits(job.highestIds);
    this.census = new Census(job.entitiesBefore, job.classes);
    this.wanted = datasetsOf(flavourOf(job));
    this.isLabels = section.table === LABELS && job.flavour === "release";
    const namesMentions = this.isLabels || section.table === CLAIMS_LABELS;
    this.claimsLabels = SETS.filter((set) => namesMentions && this.wanted.includes(datasetName(set, CLAIMS_LABELS)))
      .map((set) => new ClaimsLabels(set, this.bits, job.mentioned, loaded));
  }

  millKey(merge: Merge): void {
    const { from, to } = this.job, key = this.key = merge.key;
    if (this.section.table === ENTITIES) this.addEntities(merge);
    else if (this.section.table === CLAIMS_LABELS) this.addLabelMaps(merge);
    else this.addRecords(merge);
    for (const set of this.section.set === undefined ? SETS : [this.section.set]) this.flush(set);

    // Units sort last. If other ranges have part of the key, its units need a row group that can wait for those.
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
      dropped: new Float64Array(this.census.dropped),
      outside: new Float64Array(this.census.outside),
      mentioned: new Float64Array(this.mentioned),
      tally: this.census.tally,
    };
  }

  private addEntities(merge: Merge): void {
    this.census.take(merge, ({ id, source, start, end }) => {
      spellId(id, spelledId);
      this.add(setOf(source), headerEnd(loaded.view, start), end);
    });
  }

  private addLabelMaps(merge: Merge): void {
    const [labels] = this.claimsLabels;
    if (!labels || !keepsLanguage(this.job.options.subset, this.key)) return;
    distinctLabels(merge, ({ id, start, end }) => {
      spellId(id, spelledId);
      labels.offerAs(loaded.bytes[start], this.key, spelledId, this.bitOfId(), start, end);
    });
  }

  private addRecords(merge: Merge): void {
    const { dropped, outside, entitiesBefore } = this.job;
    for (let record; (record = merge.next()) !== undefined;) {
      const { source, start, end } = record;
      if (dropped !== undefined && hasBit(dropped, serialOf(source, entitiesBefore))) continue;
      spellId(record.id, spelledId);
      if (this.isLabels === true) this.offerLabel(start, end);
      if (outside !== undefined && hasBit(outside, serialOf(source, entitiesBefore))) continue;
      this.add(setOf(source), start, end);
    }
  }

  /** The record is of the entity `spelledId`. */
  private add(set: EntitySet, start: number, end: number): void {
    if (shredders[set].bytes > MAX_GROUP_RECORD_BYTES) this.flush(set);
    shredders[set].add(this.key, spelledId, loaded, start, end);
  }

  private offerLabel(start: number, end: number): void {
    const bit = this.bitOfId();
    for (let set = 0; set < this.claimsLabels.length; set++) {
      this.claimsLabels[set].offer(this.key, spelledId, bit, start, end);
    }
  }

  private bitOfId(): number {
    return this.bits.ofId(parseId(spelledId.bytes, 0, spelledId.length));
  }

  private flush(set: EntitySet): void {
    const shredder = shredders[set];
    if (shredder.builder.rows === 0) return;
    this.emit(shredder.table, set, shredder.finish(mentionCollector(set, this.bits, this.mentioned)));
  }

  private emit(table: Table, set: EntitySet, group: RowGroup | undefined, isTail = false): void {
    if (!group || !this.wanted.includes(datasetName(set, table))) return;
    this.groups.push({ table: table.name, set, key: this.key, isTail, group });
  }
}
