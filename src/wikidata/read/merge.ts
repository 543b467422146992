/** Merges the rows of many series into whole entities. */
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { mapAtOnce } from "../../work/at_once.ts";
import { Cursor, ENDED, type Slice } from "./cursor.ts";
import { compareSeries, EntityWriter } from "./entity_writer.ts";
import { idOf } from "./ids.ts";
import { put } from "./json_bytes.ts";
import { Restorer } from "./restore.ts";
import type { Wanted } from "./row_shape.ts";
import { RowWriter } from "./row_writer.ts";
import type { SetAside } from "./set_aside.ts";
import type { Series, Source } from "./source.ts";

const LOADS_AT_ONCE = 16;
const BATCH_BYTES = 1 << 20;

export interface Selection {
  series: Series[];
  slicesOf(series: Series): AsyncIterator<Slice>;
  /** By default, all columns. */
  wanted?: Wanted;
  /** What to put back into the entities. */
  setAside?: SetAside;
  /** Is written before each entity. */
  separator: ByteBuffer;
}

export interface EntityBatch {
  /** Valid until the next batch. */
  json: Uint8Array;
  ids: string[];
  restored: number;
}

/** Entities as JSON, each on one line, in order of id. */
export async function* mergeEntities(source: Source, selection: Selection): AsyncGenerator<EntityBatch> {
  const { slicesOf, setAside, separator } = selection;
  // Decoding takes far more memory than its result, so all cursors of a table take turns with one writer.
  const writers = new Map(source.tables.map((table) => [table, new RowWriter(table, selection.wanted)]));
  const cursors = selection.series.toSorted(compareSeries)
    .map((series) => new Cursor(series, slicesOf(series), writers.get(series.table)!));
  await mapAtOnce(cursors, LOADS_AT_ONCE, (cursor) => cursor.load());
  const queue = new Queue(cursors.map(({ id }) => id)), writer = new EntityWriter(source);
  const { out } = writer, restorer = new Restorer(out);
  while (queue.leastId !== ENDED) {
    const ids: string[] = [];
    let restored = 0;
    for (out.length = 0; out.length < BATCH_BYTES && queue.leastId !== ENDED; ids.push(writer.id)) {
      const id = queue.leastId;
      put(out, separator);
      writer.begin(idOf(id));
      while (queue.leastId === id) {
        const cursor = cursors[queue.first];
        writer.add(cursor);
        if (!cursor.step()) await cursor.load();
        if (cursor.id !== id) queue.moveFirst(cursor.id);
      }
      const start = writer.end();
      if (setAside && !setAside.covers(id)) await setAside.load(id);
      const members = setAside?.of(id);
      if (members) restorer.restore(start, writer.id, members);
      restored += members?.length ?? 0;
    }
    yield { json: out.contents(), ids, restored };
  }
}

/** A binary heap of cursors, by their id and then their position. */
class Queue {
  private readonly ids: Float64Array;
  private readonly positions: Int32Array;

  constructor(ids: number[]) {
    // Last ones that have ended from the start save asking whether a parent has both children.
    const all = [...ids, ENDED, ENDED];
    this.positions = Int32Array.from(all.keys()).sort((one, other) => all[one] - all[other] || one - other);
    this.ids = Float64Array.from(this.positions, (position) => all[position]);
  }

  get leastId(): number {
    return this.ids[0];
  }

  get first(): number {
    return this.positions[0];
  }

  moveFirst(id: number): void {
    const { ids, positions } = this, position = positions[0];
    let parent = 0;
    for (let child = 1; child < ids.length - 1; child = 2 * parent + 1) {
      if ((ids[child + 1] - ids[child] || positions[child + 1] - positions[child]) < 0) child++;
      if ((id - ids[child] || position - positions[child]) < 0) break;
      ids[parent] = ids[child];
      positions[parent] = positions[child];
      parent = child;
    }
    ids[parent] = id;
    positions[parent] = position;
  }
}
