/** Puts the rows of one entity together. */
import { bufferOf, ByteBuffer } from "../../bytes/byte_buffer.ts";
import { UserError } from "../../work/errors.ts";
import { ID_LETTERS } from "../entity_id.ts";
import { BYTE } from "../scan/syntax.ts";
import { ENTITIES, type MapTable, type Table } from "../schema.ts";
import type { EntitySet } from "../sets.ts";
import type { Cursor } from "./cursor.ts";
import { isMap, mapOf, mapPosition } from "./dump_shape.ts";
import { enclose, memberStart, put, putByte } from "./json_bytes.ts";
import { type Series, setsWithoutEntities, type Source } from "./source.ts";

const { CLOSE_OBJECT, COMMA, OPEN_LIST, OPEN_OBJECT } = BYTE;

/** The order in which an entity's rows must come: its own, then its maps', by key. */
export function compareSeries(one: Series, other: Series): number {
  const position = ({ table }: Series): number => isMap(table) ? mapPosition(table) : -1;
  return position(one) - position(other) || (one.key < other.key ? -1 : +(one.key > other.key));
}

/** How an entry of a map starts, the member in which each of its rows repeats the key, and the two together. */
interface Heading {
  start: ByteBuffer;
  echo: ByteBuffer;
  withRow: ByteBuffer;
}

class Headings {
  private readonly known = new Map<string, Heading>();

  constructor(private readonly keyedBy: string | undefined) {}

  get(key: string): Heading {
    return this.known.get(key) ?? this.known.getOrInsert(key, this.make(JSON.stringify(key)));
  }

  private make(key: string): Heading {
    const echo = this.keyedBy ? `"${this.keyedBy}":${key}` : "";
    return { start: bufferOf(`,${key}:`), echo: bufferOf(echo && `,${echo}`), withRow: bufferOf(`,${key}:{${echo}`) };
  }
}

/** A table's map in entities of one letter. */
interface MapPlan {
  table: MapTable;
  start: ByteBuffer;
  isAlways: boolean;
  headings: Headings;
}

export class EntityWriter {
  readonly out = new ByteBuffer();
  id = "";
  private readonly mapsByLetter: Map<string, MapPlan[]>;
  private readonly setsWithoutEntities: EntitySet[];

  private start = 0;
  private nextMap = 0;
  private map: MapPlan | undefined;
  private mapStart = 0;
  /** Rows that go into lists wait here, by key, as a start and an end each: a key's rows need not be together. */
  private readonly waiting = new ByteBuffer();
  private readonly lists = new Map<string, number[]>();

  constructor(private readonly source: Source) {
    const maps = source.tables.filter(isMap).sort((one, other) => mapPosition(one) - mapPosition(other));
    this.setsWithoutEntities = setsWithoutEntities(source);
    this.mapsByLetter = new Map(Array.from(ID_LETTERS, (letter) => [
      letter,
      maps.map((table) => ({
        table,
        start: memberStart(mapOf(letter, table).name),
        ...mapOf(letter, table),
        headings: new Headings(table.keyedBy),
      })),
    ]));
  }

  begin(id: string): void {
    this.id = id;
    this.start = this.out.length;
    this.nextMap = 0;
  }

  add(cursor: Cursor): void {
    const { out } = this, { json, start, end, series: { table } } = cursor, isFirst = out.length === this.start;
    if (isFirst !== (table === ENTITIES)) this.beginWithout(cursor.series);
    if (table === ENTITIES) return out.appendFrom(json.view, start, end);
    if (table !== this.map?.table) this.advanceTo(table);
    const key = cursor.key;
    if (!this.map!.table.holdsLists) {
      put(out, this.map!.headings.get(key!).withRow);
      out.appendFrom(json.view, start, end);
      putByte(out, CLOSE_OBJECT);
    } else if (key !== undefined || end > start) {
      const waiting = this.waiting, spans = this.lists.get(key ?? "") ?? this.lists.getOrInsert(key ?? "", []);
      spans.push(waiting.length, waiting.length + end - start);
      waiting.appendFrom(json.view, start, end);
    }
  }

  /** Returns where in `out` the entity starts. */
  end(): number {
    this.advanceTo(undefined);
    enclose(this.out, this.start, OPEN_OBJECT);
    return this.start;
  }

  /** Ends the current map, and writes the empty ones between it and that of `table`. */
  private advanceTo(table: Table | undefined): void {
    const { out } = this, maps = this.mapsByLetter.get(this.id[0])!;
    if (this.lists.size > 0) this.putLists();
    if (this.map) enclose(out, this.mapStart, OPEN_OBJECT);
    this.map = undefined;
    while (this.map === undefined && this.nextMap < maps.length) {
      const map = maps[this.nextMap++];
      if (map.table !== table && !map.isAlways) continue;
      put(out, map.start);
      this.mapStart = out.length;
      if (map.table === table) this.map = map;
      else enclose(out, out.length, OPEN_OBJECT);
    }
  }

  private putLists(): void {
    const { out, waiting } = this;
    for (const [key, spans] of this.lists) {
      const heading = this.map!.headings.get(key);
      put(out, heading.start);
      // One row of nulls stands for an empty list.
      const first = out.length, isEmpty = spans.length === 2 && spans[0] === spans[1];
      for (let i = 0; i < spans.length && !isEmpty; i += 2) {
        putByte(out, COMMA);
        const row = out.length;
        put(out, heading.echo);
        out.appendFrom(waiting.view, spans[i], spans[i + 1]);
        enclose(out, row, OPEN_OBJECT);
      }
      enclose(out, first, OPEN_LIST);
    }
    this.lists.clear();
    waiting.length = 0;
  }

  /** Where there is no `entities` table, the id is all that the entity has of its own. */
  private beginWithout({ set, table }: Series): void {
    if (this.setsWithoutEntities.includes(set)) return put(this.out, bufferOf(`,"id":"${this.id}"`));
    const problem = table === ENTITIES ? "is in entities twice" : `has rows in ${table.name}, but none in entities`;
    throw new UserError(`${this.id} ${problem}. Run wikimill verify ${this.source.name} to see what is damaged.`);
  }
}
