/** The quarantine, read by entity. It is stored in the order of the input, and may be too large to hold. */
import { ColumnReader } from "../../parquet/read/column_reader.ts";
import type { GroupReader } from "../../parquet/read/group_reader.ts";
import { ParquetFile } from "../../parquet/read/parquet_file.ts";
import { within } from "../../parquet/read/search.ts";
import { MIB } from "../../work/units.ts";
import { codeOf, NOT_AN_ID, SORT_KEYS } from "../entity_id.ts";
import { sortKeyOf } from "./ids.ts";
import type { Member } from "./patch.ts";
import { keeps, type Scope } from "./scope.ts";
import type { Source } from "./source.ts";

/** Ids that share their first five digits are loaded together. */
const BUCKET = 11 ** 5;
const WINDOW_BYTES = 64 * MIB;
const MEMBER_OVERHEAD = 100;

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

  private constructor(
    private readonly scope: Scope,
    private readonly parts: Part[],
    private readonly ids?: Set<number>,
  ) {}

  /** Only members within `scope` are given. With `ids`, only those of these entities. */
  static async open(source: Source, scope: Scope, ids?: string[]): Promise<SetAside> {
    const parts: Part[] = [];
    // The source copy's paths lead into its cells, which have another shape than an entity read from the tables.
    const files = source.flavour === "release" ? source.manifest?.quarantine ?? [] : [];
    for (const { path, superseded: lost } of files) {
      const superseded = new Set(lost);
      for (const group of (await ParquetFile.open(source.open(path))).groups()) {
        if (!ids || within(ids, group.bounds("id")).length > 0) parts.push({ group, superseded });
      }
    }
    const setAside = new SetAside(scope, parts, ids && new Set(ids.map(sortKeyOf)));
    for (const part of parts) await setAside.survey(part);
    return setAside;
  }

  covers(id: number): boolean {
    return id < this.windowEnd;
  }

  /** In the order in which they end in the entity's text. */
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
      const stepsAt = reading(path, (text) => this.stepsWithinScope(text)), reasonAt = reading(reason, (text) => text);
      // In JSON, a line can end only between tokens.
      const rawAt = reading(raw, (text) => text.replace(/[\r\n][ \t]*/g, ""));
      await this.forEachRow(part, (owner) => {
        const steps = owner >= id && owner < this.windowEnd && stepsAt();
        if (steps) this.members.getOrInsert(owner, []).push({ steps, reason: reasonAt(), raw: rawAt() });
      });
    }
  }

  private stepsWithinScope(path: string): Member["steps"] | undefined {
    const steps = stepsOf(path);
    return steps.length > 0 && keeps(this.scope, steps) ? steps : undefined;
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
      const ownerAt = reading(id, (text) => codeOf(text) === NOT_AN_ID ? undefined : sortKeyOf(text));
      for (let row = 0; row < group.rows; row++) {
        const isKept = id.peek() >= 0 && entity.peek() >= 0 && !superseded.has(entity.integer(entity.peek()));
        const owner = isKept ? ownerAt() : undefined;
        if (owner !== undefined && (this.ids?.has(owner) ?? true)) visit(owner);
        for (const column of columns) column.next();
      }
    });
  }
}

/** Gives what the current row's text stands for, until the column is loaded again. Most texts come many times. */
function reading<Value>(column: ColumnReader, convert: (text: string) => Value): () => Value {
  const known = new Map<number, Value>(), compute = (code: number): Value => convert(column.text(code)!);
  return () => known.getOrInsertComputed(column.peek(), compute);
}

/** `$.claims.P31[0]["a b"]` has the steps `claims`, `P31`, 0 and `a b`. */
function stepsOf(path: string): Member["steps"] {
  return Array.from(
    path.matchAll(/\.([\w-]+)|\[(\d+|"(?:[^"\\]|\\.)*")\]/g),
    ([, name, literal]) => name ?? JSON.parse(literal),
  );
}
