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

  private resolvePage(isKept: boolean, isArticle: boolean): void {
    const { records, index, catalog: { facts } } = this, { view } = records.buffer;
    const id = records.word() >>> 0, pageFlags = records.word();
    for (let flags; (flags = records.word()) !== END_OF_PAGE;) {
      const type = flags >> TYPE_SHIFT, namespace = records.word(), end = records.string(), start = records.start;
      if (!isKept) continue;
      const at = FACTS * (type === USE_BY_PREFIX ? -1 : index.find(view, start, end));
      if (at < 0 ? (flags & CERTAIN) === 0 : type === LINK && facts[at + ID] === id) continue;

      const rows = type === LINK ? this.links : type === CATEGORY_LINK ? this.categories : this.templates;
      const { columns } = rows;
      rows.startRow();
      putRepeated(columns.page_id, id);
      putRepeated(columns.namespace, namespace);
      putBytes(columns.target, view, start, end);
      if (rows === this.templates) {
        putWord(this.templates.columns.form, type === USE_BY_PREFIX ? "prefix" : "name");
        putWord(this.templates.columns.context, CONTEXTS[(flags | pageFlags) & (VIEWED | INCLUDED)]);
      }
      if (at < 0) continue;
      putNumber(columns.target_id, facts[at + ID]);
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
