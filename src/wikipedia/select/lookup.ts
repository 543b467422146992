/** Finds the pages that a list names. */
import { quoteText } from "../../sql/quote.ts";
import { printable } from "../../work/terminal_text.ts";
import { counted } from "../../work/units.ts";
import type { Store } from "../store.ts";
import { TitleParser } from "../title.ts";
import { type ListLine, readingsOf } from "./list.ts";

/** Each search reads every title, so the larger the wiki, the fewer lines get one. */
const MIN_SEARCHES = 20, MAX_SEARCHES = 500, TITLES_TO_READ = 50e6;
const NEAR_MATCHES = 3;
const MIN_SIMILARITY = 0.85;

export interface Entry extends ListLine {
  /** What the line most likely means. */
  title: string;
  /** The page at the end of any redirects, if there is one. */
  page?: { id: number; kind: string };
}

export async function lookUp(lines: ListLine[], store: Store): Promise<Entry[]> {
  if (lines.length === 0) return [];
  const titles = new TitleParser(store.manifest.site);
  // As it is typed comes first, for the few pages whose title starts with a small letter.
  const readings = lines.map(({ text }) => [text.replaceAll("_", " "), ...readingsOf(text, titles)]);
  await store.load("wanted", "VARCHAR", new Set(readings.flat()));
  await store.load("superseded", "BIGINT", store.manifest.superseded);
  const found = await store.all<[string, number, string]>(`
    WITH named AS (
      SELECT pages.title, coalesce(final_id, id) AS id FROM pages LEFT JOIN redirects ON page_id = id
      WHERE pages.title IN (FROM wanted) AND id NOT IN (FROM superseded)
    )
    SELECT named.title, id::UINTEGER, kind FROM named JOIN pages USING (id)`);
  const pages = new Map(found.map(([title, id, kind]) => [title, { id, kind }]));
  return lines.map((line, i) => {
    const title = readings[i].find((reading) => pages.has(reading)) ?? readings[i][1] ?? line.text;
    return { ...line, title, page: pages.get(title) };
  });
}

/** Tells the user of the lines that name no page. */
export async function reportMissing(path: string, entries: Entry[], store: Store): Promise<void> {
  const missing = entries.filter(({ page }) => !page), { article, redirect } = store.manifest.counts.kinds;
  const searches = Math.min(MAX_SEARCHES, Math.max(MIN_SEARCHES, Math.floor(TITLES_TO_READ / (article + redirect))));
  for (const [i, entry] of missing.entries()) {
    const near = i < searches ? await nearMatches(entry.title, store) : [];
    report(
      path,
      entry,
      `is no page${near.length > 0 ? `. Did you mean ${near.map((title) => `"${title}"`).join(" or ")}?` : ""}`,
    );
  }
  if (missing.length > searches) {
    console.error(
      `${path}: near matches were sought for the first ${searches} of ${counted(missing.length, "title")}`,
    );
  }
}

export function report(path: string, { number, text }: ListLine, problem: string): void {
  console.error(printable(`${path}, line ${number}: "${text.slice(0, 300)}" ${problem}`));
}

async function nearMatches(title: string, store: Store): Promise<string[]> {
  const typed = quoteText(title.slice(0, 300));
  const rows = await store.all<[string]>(`
    WITH candidates AS (
      SELECT title, rank FROM ranks
      UNION ALL SELECT title, NULL FROM redirects WHERE status = 'ok'
    )
    SELECT title FROM (
      SELECT *, jaro_winkler_similarity(lower(strip_accents(title)), lower(strip_accents(${typed}))) AS similarity
      FROM candidates WHERE abs(length(title) - length(${typed})) <= 3 + length(${typed}) // 2
    )
    WHERE similarity >= ${MIN_SIMILARITY} ORDER BY similarity DESC, rank, title LIMIT ${NEAR_MATCHES}`);
  return rows.map(([match]) => match);
}
