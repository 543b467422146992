/** Works out which page each title means. Pages are numbered in the order of reading, titles by a `KeySet`. */
import { UserError } from "../../work/errors.ts";
import { allocateKeys, type Keys, KeySet, MAX_KEY_BYTES } from "../key_set.ts";
import { type Kind, KINDS } from "../tables.ts";
import { eachHead, type Head } from "./heads.ts";

/** In place of a page's title number: another copy of the page is kept, or a later page has its title. */
export const REPEATED = -1, SUPERSEDED = -2;

/** What `facts` holds for each title. The last two are of the page that its redirects end at, plus one; 0 if none. */
export const ID = 0, FINAL_ID = 1, FINAL_TITLE = 2, FINAL_ARTICLE = 3, FACTS = 4;

export const ARTICLE = KINDS.indexOf("article");

/** In memory that workers share. */
export interface SharedCatalog {
  titles: Keys;
  facts: Uint32Array;
  /** By page. */
  titleOf: Int32Array;
}

export interface Catalog extends SharedCatalog {
  index: KeySet;
  /** The page that has each title. */
  pageOf: Int32Array;
  kinds: Record<Kind, number>;
  repeated: number;
  withoutText: number;
  superseded: number[];
}

export interface Extent {
  pages: number;
  titles: number;
  titleBytes: number;
}

/** Takes every page for its own final one. Following the redirects then puts that right. */
export function buildCatalog(paths: string[], { pages, titles: titleCount, titleBytes }: Extent): Catalog {
  if (titleBytes > MAX_KEY_BYTES) throw new UserError("The titles take more than 4 GiB. Parse fewer parts at once.");
  const titles = allocateKeys(titleCount, titleBytes, SharedArrayBuffer);
  const catalog: Catalog = {
    titles,
    facts: new Uint32Array(new SharedArrayBuffer(4 * FACTS * titleCount)),
    titleOf: new Int32Array(new SharedArrayBuffer(4 * pages)),
    index: new KeySet(titles),
    pageOf: new Int32Array(titleCount),
    kinds: Object.fromEntries(KINDS.map((kind) => [kind, 0])) as Catalog["kinds"],
    repeated: 0,
    withoutText: 0,
    superseded: [],
  };
  markRepeats(paths, catalog);
  claimTitles(paths, catalog);
  eachHead(paths, (head, page) => enter(catalog, head, page));
  return catalog;
}

/** Of the copies of one page, the first of the latest revision is kept. */
function markRepeats(paths: string[], { titleOf }: Catalog): void {
  const pages = titleOf.length, ids = new KeySet(allocateKeys(pages, 4 * pages, ArrayBuffer));
  const kept = new Int32Array(pages), revisions = new Float64Array(pages), id = new DataView(new ArrayBuffer(8));
  eachHead(paths, (head, page) => {
    id.setUint32(0, head.id);
    const known = ids.size,
      number = ids.intern(id, 0, 4),
      isKept = number === known || head.revision > revisions[number];
    if (number < known) titleOf[isKept ? kept[number] : page] = REPEATED;
    if (!isKept) return;
    kept[number] = page;
    revisions[number] = head.revision;
  });
}

/** A dump is no snapshot: after a move, two pages may have one title. It goes to the one that was edited last. */
function claimTitles(paths: string[], { index, titleOf, pageOf, facts }: Catalog): void {
  const timestamps = new Float64Array(pageOf.length);
  eachHead(paths, ({ id, title, timestamp }, page) => {
    if (titleOf[page] === REPEATED) return;
    const known = index.size, number = titleOf[page] = index.intern(title.view, 0, title.length);
    const holds = number === known || (timestamp - timestamps[number] || id - facts[FACTS * number + ID]) > 0;
    if (number < known) titleOf[holds ? pageOf[number] : page] = SUPERSEDED;
    if (!holds) return;
    pageOf[number] = page;
    timestamps[number] = timestamp;
    facts[FACTS * number + ID] = id;
  });
}

function enter(catalog: Catalog, head: Head, page: number): void {
  const { index, facts, kinds } = catalog, title = catalog.titleOf[page];
  if (title === REPEATED) return void catalog.repeated++;
  if (head.bytes < 0) catalog.withoutText++;
  kinds[title === SUPERSEDED ? "other" : KINDS[head.kind]]++;
  if (title === SUPERSEDED) return void catalog.superseded.push(head.id);

  facts[FACTS * title + FINAL_ID] = head.id;
  facts[FACTS * title + FINAL_TITLE] = title + 1;
  facts[FACTS * title + FINAL_ARTICLE] = head.kind === ARTICLE ? kinds.article : 0;
  if (head.alias.length === 0) return;
  const known = index.size;
  if (index.intern(head.alias.view, 0, head.alias.length) === known) catalog.pageOf[known] = page;
}

/** Lets each alias say what its page's own title says. */
export function copyToAliases({ index, facts, titleOf, pageOf }: Catalog): void {
  for (let alias = index.size - 1, title; alias >= 0 && (title = titleOf[pageOf[alias]]) !== alias; alias--) {
    facts.copyWithin(FACTS * alias, FACTS * title, FACTS * (title + 1));
  }
}
