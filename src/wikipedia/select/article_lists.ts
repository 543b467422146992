/** The files that list the chosen articles. */
import { putNumber, putRepeated, putText, putWord, Rows } from "../rows.ts";
import { TableWriter } from "../table_writer.ts";
import { TextWriter, underscored } from "../text_writer.ts";
import type { Articles } from "./articles.ts";
import { type Choice, type Criteria, reasonOf } from "./choose.ts";
import type { Destination } from "./destination.ts";

export interface Selection extends Choice {
  criteria: Criteria;
  /** Of `articles`, in that order. */
  titles: string[];
}

export function writeTitles(path: string, titles: Iterable<string>): void {
  using file = new TextWriter(path);
  for (const title of titles) file.write(`${underscored(title)}\n`);
  file.flush();
}

export function writeSelectionTable(path: string, selection: Selection, { ids, inlinks, bytes }: Articles): void {
  using file = new TableWriter("selection", () => path);
  const rows = new Rows("selection", file.append), { columns } = rows;
  selection.articles.forEach((article, place) => {
    const level = selection.levels[article];
    rows.startRow();
    putNumber(columns.rank, place + 1);
    putNumber(columns.page_id, ids[article]);
    putText(columns.title, selection.titles[place]);
    if (level >= 0) putRepeated(columns.level, level);
    putWord(columns.reason, reasonOf(level, selection.criteria));
    putNumber(columns.score, selection.scores[article]);
    putNumber(columns.inlinks, inlinks[article]);
    putNumber(columns.bytes, bytes[article]);
  });
  rows.flush();
  file.finish();
}

/** The activity's lists: the whole selection, and for each level that adds to it, what lies within that level. */
export function writeLevelLists(destination: Destination, dump: string, selection: Selection): void {
  const { articles, levels, titles, criteria } = selection, favorites = criteria.favorites.length;
  const titleOf = new Map(Array.from(articles.subarray(0, favorites), (article, place) => [article, titles[place]]));
  const listed = [...criteria.favorites.map((article) => titleOf.get(article)!), ...titles.slice(favorites)];
  writeTitles(destination.stage(`${dump}.pages_selected`), listed);
  if (favorites === 0) return;

  const ends = new Map<number, number>();
  let within = 0;
  for (; within < articles.length && reasonOf(levels[articles[within]], criteria) !== "ranked"; within++) {
    if (within >= favorites) ends.set(levels[articles[within]], within + 1);
  }
  for (const [level, end] of ends.set(criteria.levels, within)) {
    writeTitles(destination.stage(`${dump}.pages_selected-level-${level}`), listed.values().take(end));
  }
}
