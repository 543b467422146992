import { lowerBound } from "../../bytes/sorted.ts";
import { addCount, type Counts } from "../counts.ts";
import { type Lineage, NO_LINEAGE } from "../entity_header.ts";
import { codeOf, idCode, letterOf, numberOf } from "../entity_id.ts";
import { flavourOf, type Shape } from "../flavour.ts";
import { type Oddity, RECORD, type Scanner } from "../scan/scanner.ts";
import type { Statement } from "../scan/snak_rules.ts";
import { CLAIMS, CLAIMS_LABELS, ENTITIES, LABELS, LINKS, MAP_TABLES, type Table } from "../schema.ts";
import type { EntitySet } from "../sets.ts";
import { criterion, type ListFilter, type Subset } from "./subset.ts";

const { KEY, ROWS, SIZE, TABLE } = RECORD;
const INSTANCE_OF = idCode("P", 31), SUBCLASS_OF = idCode("P", 279), ITEM = letterOf(idCode("Q", 1));
const LABELS_INDEX = MAP_TABLES.indexOf(LABELS), LINKS_INDEX = MAP_TABLES.indexOf(LINKS);

/** Maps each value of a filter to its criterion. Undefined where the filter is not given. */
type Criteria<Value> = Map<Value, string> | undefined;

/** Applies a subset's filters to the entities of one chunk, each as soon as it is scanned. */
export class Selector {
  /** By criterion. */
  readonly matches: Counts = {};
  /** Of the current entity. With `--subclasses`, whether it is inside depends on entities still to come. */
  lineage: Lineage = NO_LINEAGE;
  private readonly subset: Subset;
  private readonly sets: EntitySet[];
  private readonly tables: Set<string>;
  /** For each of `MAP_TABLES`: whether its rows are needed, and for which keys. */
  private readonly isNeeded: boolean[];
  private readonly keys: Criteria<string>[];
  private readonly classes: Criteria<number>;
  private readonly properties: Criteria<number>;
  private readonly sitelinks: Criteria<string>;
  private isInstance = false;
  private hasProperty = false;

  /** `ids` has the codes of `--ids`, in order. */
  constructor(shape: Shape, readonly ids: Float64Array | undefined) {
    const subset = this.subset = shape.options.subset!, { sets, tables } = flavourOf(shape);
    const criteria = <Value>(filter: ListFilter, parse: (text: string) => Value): Criteria<Value> =>
      subset[filter] && new Map(subset[filter].map((text) => [parse(text), criterion(filter, text)]));
    const languages = criteria("languages", String)?.set("mul", criterion("languages", "mul"));
    this.sets = sets;
    this.tables = new Set(tables.map(({ name }) => name));
    this.isNeeded = MAP_TABLES.map((table) =>
      this.wants(table) || this.wants(CLAIMS_LABELS) && (table === LABELS || table === CLAIMS)
    );
    this.keys = MAP_TABLES.map(({ keyedBy }) =>
      keyedBy === "site" ? criteria("sites", String) : keyedBy && languages || undefined
    );
    this.classes = criteria("instanceOf", codeOf);
    this.properties = criteria("hasProperty", codeOf);
    this.sitelinks = criteria("hasSitelink", String);
  }

  startEntity(): void {
    this.isInstance = this.hasProperty = false;
    if (this.subset.subclasses) this.lineage = { classes: [], superclasses: [] };
  }

  noteStatement(statement: Statement): void {
    const { property } = statement, { subclasses } = this.subset;
    if (this.properties && this.match(this.properties, property)) this.hasProperty = true;
    if (!this.classes || property !== INSTANCE_OF && !(subclasses && property === SUBCLASS_OF)) return;
    const value = statement.value();
    if (letterOf(value) !== ITEM || statement.isDeprecated()) return;
    const isMatch = this.match(this.classes, value);
    if (property === INSTANCE_OF && (isMatch || subclasses)) this.isInstance = true;
    if (subclasses) this.lineage[property === INSTANCE_OF ? "classes" : "superclasses"].push(numberOf(value));
  }

  /** Tells whether the entity passes the filters, and takes from the scanner what the build has no use for. */
  sift(code: number, set: EntitySet, scanner: Scanner, firstRecord: number): boolean {
    // Each filter is tried even if another has failed, so that one that never matches can be named.
    const isListed = this.isListed(code), hasSitelink = this.hasSitelink(scanner, firstRecord);
    const isInside = isListed && hasSitelink && this.sets.includes(set) && (!this.classes || this.isInstance) &&
      (!this.properties || this.hasProperty);
    this.siftRecords(isInside, scanner, firstRecord);
    scanner.oddities = isInside ? scanner.oddities.filter((oddity) => this.isInSubset(oddity)) : [];
    return isInside;
  }

  private siftRecords(isInside: boolean, scanner: Scanner, firstRecord: number): void {
    const { records, recordsEnd, keys: { names } } = scanner, namesOthers = this.wants(CLAIMS_LABELS);
    let kept = firstRecord;
    for (let record = firstRecord; record < recordsEnd; record += SIZE) {
      const table = records[record + TABLE], keys = this.keys[table];
      // An entity outside the subset may still be a value of a statement inside it.
      const isNeeded = isInside ? this.isNeeded[table] : namesOthers && table === LABELS_INDEX;
      if ((!keys || this.match(keys, names[records[record + KEY]]!)) && isNeeded) {
        records.copyWithin(kept, record, record + SIZE);
        kept += SIZE;
      } else {
        scanner.rows[table] -= records[record + ROWS];
      }
    }
    scanner.recordsEnd = kept;
  }

  private isInSubset({ path }: Oddity): boolean {
    const [, member, key] = /^\$(?:\.([\w-]+))?(?:\.([\w-]+))?/.exec(path)!;
    const table = MAP_TABLES.findIndex(({ members }) => members.includes(member));
    if (table < 0) return this.wants(ENTITIES);
    return this.wants(MAP_TABLES[table]) && (key === undefined || (this.keys[table]?.has(key) ?? true));
  }

  private isListed(code: number): boolean {
    if (!this.ids) return true;
    const isListed = this.ids[lowerBound(this.ids, code)] === code;
    if (isListed) addCount(this.matches, criterion("ids"), 1);
    return isListed;
  }

  private hasSitelink({ records, recordsEnd, keys: { names } }: Scanner, firstRecord: number): boolean {
    if (!this.sitelinks) return true;
    let hasOne = false;
    for (let record = firstRecord; record < recordsEnd; record += SIZE) {
      if (records[record + TABLE] !== LINKS_INDEX) continue;
      if (this.match(this.sitelinks, names[records[record + KEY]]!)) hasOne = true;
    }
    return hasOne;
  }

  private match<Value>(criteria: Map<Value, string>, value: Value): boolean {
    const matched = criteria.get(value);
    if (matched) addCount(this.matches, matched, 1);
    return matched !== undefined;
  }

  private wants({ name }: Table): boolean {
    return this.tables.has(name);
  }
}
