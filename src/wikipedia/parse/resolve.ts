/** A worker's part of the second pass: finds the pages that a chunk refers to. */
import { grown } from "../../bytes/grown.ts";
import type { RowGroup } from "../../parquet/row_group.ts";
import type { GraphPart } from "../graph.ts";
import { KeySet } from "../key_set.ts";
import { putBytes, putNumber, putRepeated, putWord, Rows } from "../rows.ts";
import { REFERENCE_TABLES } from "../tables.ts";
import { CATEGORY_LINK, CERTAIN, INCLUDED, LINK, USE_BY_PREFIX, VIEWED } from "../wikitext/reference.ts";
import { FACTS, FINAL_ARTICLE, FINAL_ID, FINAL_TITLE, ID, type SharedCatalog } from "./catalog.ts";
import { RecordReader } from "./records.ts";
import { END_OF_PAGE, TYPE_SHIFT } from "./references.ts";

type ReferenceTable = typeof REFERENCE_TABLES[number];

export interface ResolveJob {
  path: string;
  /** The number of the chunk's first page. */
  firstPage: number;
  catalog: SharedCatalog;
}

export interface Resolved {
  groups: Record<ReferenceTable, RowGroup[]>;
  graph: GraphPart;
}

const CONTEXTS: Record<number, string> = { [VIEWED]: "viewed", [INCLUDED]: "included", [VIEWED | INCLUDED]: "both" };

let resolver: Resolver | undefined;

export function resolveChunk({ path, firstPage, catalog }: ResolveJob): Resolved {
  return (resolver ??= new Resolver(catalog)).resolve(path, firstPage);
}

class Resolver {
  private readonly index: KeySet;
  private readonly records = new RecordReader();
  private groups!: Resolved["groups"];
  private readonly links = new Rows("links", (group) => this.groups.links.push(group));
  private readonly categories = new Rows("categories", (group) => this.groups.categories.push(group));
  private readonly templates = new Rows("templates", (group) => this.groups.templates.push(group));
  /** For the references of one page: flags and namespace, where the title lies, and the titles and ids found. */
  private heads: Int32Array = new Int32Array(1 << 10);
  private bounds: Int32Array = new Int32Array(1 << 10);
  private found: Int32Array = new Int32Array(1 << 10);
  private targets: Int32Array = new Int32Array(1 << 16);
  private targetCount = 0;

  constructor(private readonly catalog: SharedCatalog) {
    this.index = new KeySet(catalog.titles);
  }

  resolve(path: string, firstPage: number): Resolved {
    const { records, catalog: { titleOf, facts } } = this, degrees: number[] = [];
    this.groups = { links: [], categories: [], templates: [] };
    this.targetCount = 0;
    records.load(path);
    for (let page = firstPage; !records.isOver; page++) {
      const title = titleOf[page], first = this.targetCount;
      const isArticle = title >= 0 && facts[FACTS * title + FINAL_TITLE] === title + 1 &&
        facts[FACTS * title + FINAL_ARTICLE] > 0;
      this.resolvePage(title >= 0, isArticle);
      if (isArticle) degrees.push(this.keepDistinct(first, facts[FACTS * title + FINAL_ARTICLE] - 1));
    }
    for (const table of REFERENCE_TABLES) this[table].flush();
    const graph = { degrees: Uint32Array.from(degrees), targets: this.targets.slice(0, this.targetCount) };
    return { groups: this.groups, graph };
  }

  /** Returns how many references the page has. */
  private readReferences(): number {
    const { records } = this;
    let count = 0;
    for (let flags; (flags = records.word()) !== END_OF_PAGE; count++) {
      if (2 * count === this.bounds.length) {
        [this.bounds, this.heads, this.found] = [this.bounds, this.heads, this.found].map(grown);
      }
      this.heads[2 * count] = flags;
      this.heads[2 * count + 1] = records.word();
      this.bounds[2 * count + 1] = records.string();
      this.bounds[2 * count] = records.start;
    }
    return count;
  }

  private resolvePage(isKept: boolean, isArticle: boolean): void {
    const { records, catalog: { facts } } = this, { view } = records.buffer;
    const id = records.word() >>> 0, pageFlags = records.word(), count = this.readReferences();
    if (!isKept) return;
    const { heads, bounds, found } = this;
    this.index.findAll(view, bounds, count, found);
    // Like `findAll`, this fetches from memory in a loop of its own.
    for (let i = 0; i < count; i++) found[count + i] = found[i] < 0 ? 0 : facts[FACTS * found[i] + ID];

    for (let i = 0; i < count; i++) {
      const flags = heads[2 * i], type = flags >> TYPE_SHIFT, targetId = found[count + i] >>> 0;
      const at = type === USE_BY_PREFIX ? -1 : FACTS * found[i];
      if (at < 0 ? (flags & CERTAIN) === 0 : type === LINK && targetId === id) continue;

      const rows = type === LINK ? this.links : type === CATEGORY_LINK ? this.categories : this.templates;
      const { columns } = rows;
      rows.startRow();
      putRepeated(columns.page_id, id);
      putRepeated(columns.namespace, heads[2 * i + 1]);
      putBytes(columns.target, view, bounds[2 * i], bounds[2 * i + 1]);
      if (rows === this.templates) {
        putWord(this.templates.columns.form, type === USE_BY_PREFIX ? "prefix" : "name");
        putWord(this.templates.columns.context, CONTEXTS[(flags | pageFlags) & (VIEWED | INCLUDED)]);
      }
      if (at < 0) continue;
      putNumber(columns.target_id, targetId);
      if (facts[at + FINAL_TITLE] > 0) putNumber(columns.final_id, facts[at + FINAL_ID]);
      if (isArticle && type === LINK && facts[at + FINAL_ARTICLE] > 0) this.addTarget(facts[at + FINAL_ARTICLE] - 1);
    }
  }

  private addTarget(article: number): void {
    if (this.targetCount === this.targets.length) this.targets = grown(this.targets);
    this.targets[this.targetCount++] = article;
  }

  /** Through redirects an article may link to another twice, or to itself. Returns how many targets are left. */
  private keepDistinct(first: number, source: number): number {
    const targets = this.targets.subarray(first, this.targetCount).sort();
    let kept = 0;
    for (let i = 0; i < targets.length; i++) {
      if (targets[i] !== source && (kept === 0 || targets[i] !== targets[kept - 1])) targets[kept++] = targets[i];
    }
    this.targetCount = first + kept;
    return kept;
  }
}
