/** Follows redirects to their end, and writes their table. */
import type { RowGroup } from "../../parquet/row_group.ts";
import type { Counts } from "../manifest.ts";
import { putBuffer, putBytes, putNumber, putRepeated, putWord, Rows } from "../rows.ts";
import { type Catalog, copyToAliases, FACTS, FINAL_ID, FINAL_TITLE, ID } from "./catalog.ts";
import { eachHead, FOREIGN_REDIRECT, type Head, NO_REDIRECT } from "./heads.ts";

/** What `next` holds for a title that is no redirect, or one that leads to no page of the dump. */
const STAYS = -1, MISSING = -2, FOREIGN = -3;
/** What `hops` holds besides those, and besides 0 for a redirect that has not been followed yet. */
const LOOP = -4;
const STATUSES: Record<number, keyof Counts["redirects"]> = {
  [MISSING]: "missing",
  [FOREIGN]: "foreign",
  [LOOP]: "loop",
};

export function resolveRedirects(
  paths: string[],
  catalog: Catalog,
  emit: (group: RowGroup) => void,
): Counts["redirects"] {
  const { index, facts, titleOf, pageOf } = catalog, next = new Int32Array(index.size).fill(STAYS);
  const eachRedirect = (visit: (head: Head, title: number) => void): void =>
    eachHead(paths, (head, page) => head.redirect !== NO_REDIRECT && titleOf[page] >= 0 && visit(head, titleOf[page]));

  eachRedirect(({ target, redirect }, title) => {
    const found = index.find(target.view, 0, target.length);
    next[title] = found >= 0 ? titleOf[pageOf[found]] : redirect === FOREIGN_REDIRECT ? FOREIGN : MISSING;
  });
  const hops = followChains(next, facts);
  copyToAliases(catalog);

  const rows = new Rows("redirects", emit), { columns } = rows, counts = { ok: 0, missing: 0, loop: 0, foreign: 0 };
  eachRedirect((head, title) => {
    const status = STATUSES[hops[title]] ?? "ok", final = facts[FACTS * title + FINAL_TITLE] - 1;
    counts[status]++;
    rows.startRow();
    putNumber(columns.page_id, head.id);
    putBuffer(columns.title, head.title);
    if (next[title] !== FOREIGN) putRepeated(columns.namespace, head.targetNamespace);
    if (head.target.length > 0) putBuffer(columns.target, head.target);
    if (head.fragment.length > 0) putBuffer(columns.fragment, head.fragment);
    if (next[title] >= 0) putNumber(columns.target_id, facts[FACTS * next[title] + ID]);
    putWord(columns.status, status);
    if (final < 0) return;
    putBytes(columns.final, index.view, index.keys.offsets[final], index.keys.offsets[final + 1]);
    putNumber(columns.final_id, facts[FACTS * title + FINAL_ID]);
    putRepeated(columns.hops, hops[title]);
  });
  rows.flush();
  return counts;
}

/** Gives each redirect the facts of the page where it ends. Returns its number of hops, or why it has no end. */
function followChains(next: Int32Array, facts: Uint32Array): Int32Array {
  const hops = new Int32Array(next.length), chain: number[] = [];
  for (let first = 0; first < next.length; first++) {
    let end = first;
    // A redirect counts as a loop while it is being followed, which is what it is if it is met again.
    for (; end >= 0 && next[end] !== STAYS && hops[end] === 0; end = next[end]) {
      hops[end] = LOOP;
      chain.push(end);
    }
    for (let outcome = end < 0 ? end : hops[end], title; (title = chain.pop()) !== undefined;) {
      hops[title] = outcome < 0 ? outcome : ++outcome;
      for (let fact = FINAL_ID; fact < FACTS; fact++) {
        facts[FACTS * title + fact] = outcome < 0 ? 0 : facts[FACTS * end + fact];
      }
    }
  }
  return hops;
}
