/** The quarantine, read by entity. It is stored in the order of the input, and may be too large to hold. */
import { ColumnReader } from "../../parquet/read/column_reader.ts";
import type { GroupReader } from "../../parquet/read/group_reader.ts";
import { ParquetFile } from "../../parquet/read/parquet_file.ts";
import { within } from "../../parquet/read/search.ts";
import { MIB } from "../../work/units.ts";
import { NOT_AN_ID, parseId, SORT_KEYS, sortKey } from "../entity_id.ts";
import type { Member } from "./restore.ts";
import { keeps, type Scope } from "./scope.ts";
import type { Source } from "./source.ts";

/** Ids that share their first five digits are loaded together. */
const BUCKET = 11 ** 5;
const WINDOW_BYTES = 32 * MIB;
const MEMBER_OVERHEAD = 200;

interface Part {
  group: GroupReader;
  /** The entities of its chunk that lost to another with their id. */
  superseded: Set<number>;
  buckets?: Int32Array;
}

/** Holds the members of a window of ids at a time. The ids asked for must ascend. */
export class SetAside {
  private readonly columns = ["id", "path", "reason", "raw", "entity"].map((name) => new ColumnReader(name));
  private readonly bytesByBucket = new Map<number, number>();
  private readonly members = new Map<number, Member[]>();
  private windowEnd = 0;

  private constructor(private readonly scope: Scope, private readonly parts: Part[]) {}

  /** Only members within `scope` are given. With `ids`, it may lack the members of other entities. */
  static async open(source: Source, scope: Scope, ids?: string[]): Promise<SetAside> {
    const parts: Part[] = [];
    for (const { path, superseded: lost } of source.manifest?.quarantine ?? []) {
      const superseded = new Set(lost);
      for (const group of (await ParquetFile.open(source.open(path))).groups()) {
        if (!ids || within(ids, group.bounds("id")).length > 0) parts.push({ group, superseded });
      }
    }
    const setAside = new SetAside(scope, parts);
    for (const part of parts) await setAside.survey(part);
    return setAside;
  }

  covers(id: number): boolean {
    return id < this.windowEnd;
  }

  /** In the order of the entity's text. */
  of(id: number): Member[] | undefined {
    return this.members.get(id);
  }

  /** Moves the window to start at `id`. */
  async load(id: number): Promise<void> {
    const first = Math.floor(id / BUCKET), [, path, reason, raw] = this.columns;
    let bytes = 0;
    const end = [...this.bytesByBucket].filter(([bucket]) => bucket >= first).sort(([one], [other]) => one - other)
      .find(([bucket, size]) => (bytes += size) > WINDOW_BYTES && bucket > first)?.[0] ?? SORT_KEYS / BUCKET;
    this.windowEnd = end * BUCKET;
    this.members.clear();
    for (const part of this.parts.filter(({ buckets }) => buckets!.some((each) => each >= first && each < end))) {
      await this.forEachRow(part, (owner) => {
        if (owner < id || owner >= this.windowEnd) return;
        const [pathText, reasonText, rawText] = [path, reason, raw].map((column) => column.text(column.peek())!);
        const steps = stepsOf(pathText), member = { steps, reason: reasonText, raw: rawText };
        if (steps.length > 0 && keeps(this.scope, steps)) this.members.getOrInsert(owner, []).push(member);
      });
    }
  }

  private async survey(part: Part): Promise<void> {
    const buckets = new Set<number>(), raw = this.columns[3];
    await this.forEachRow(part, (id) => {
      const bucket = Math.floor(id / BUCKET), bytes = raw.ends[raw.peek()] - raw.starts[raw.peek()] + MEMBER_OVERHEAD;
      buckets.add(bucket);
      this.bytesByBucket.set(bucket, (this.bytesByBucket.get(bucket) ?? 0) + bytes);
    });
    part.buckets = Int32Array.from(buckets);
  }

  /** Visits the rows that belong to an entity in the tables, with the columns on that row. */
  private forEachRow({ group, superseded }: Part, visit: (id: number) => void): Promise<void> {
    const { columns } = this, [id, , , , entity] = columns;
    return group.read(columns, { from: 0, to: group.rows }, () => {
      for (let row = 0; row < group.rows; row++) {
        const code = id.peek(), { data: { bytes }, starts, ends } = id;
        const isKept = entity.peek() >= 0 && !superseded.has(entity.integer(entity.peek()));
        if (isKept && code >= 0 && parseId(bytes, starts[code], ends[code]) !== NOT_AN_ID) {
          visit(sortKey(bytes, starts[code], ends[code]));
        }
        for (const column of columns) column.next();
      }
    });
  }
}

/** `$.claims.P31[0]["a b"]` has the steps `claims`, `P31`, 0 and `a b`. */
function stepsOf(path: string): Member["steps"] {
  return Array.from(
    path.matchAll(/\.([\w-]+)|\[(\d+|"(?:[^"\\]|\\.)*")\]/g),
    ([, name, literal]) => name ?? JSON.parse(literal),
  );
}
