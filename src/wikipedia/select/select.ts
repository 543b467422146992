/** `wikimill wikipedia select`: from a parse and the user's lists to the files of a selection. */
import { UserError } from "../../work/errors.ts";
import { exists, ifFound } from "../../work/files.ts";
import { counted } from "../../work/units.ts";
import { dumpName, type Manifest, readManifest } from "../manifest.ts";
import { WorkFolder } from "../parse/work_folder.ts";
import { Store } from "../store.ts";
import { TextWriter } from "../text_writer.ts";
import { type Selection, writeLevelLists, writeSelectionTable, writeTitles } from "./article_lists.ts";
import { articlesWithIds, loadArticles, titlesOf } from "./articles.ts";
import { choose, type Criteria, type Reason, reasonOf } from "./choose.ts";
import { Destination } from "./destination.ts";
import { exportPages } from "./export.ts";
import { readList } from "./list.ts";
import { type Entry, lookUp, report, reportMissing } from "./lookup.ts";
import { gatherNeeds, type Needs } from "./needs.ts";

export interface SelectOptions {
  out: string;
  favorites?: string;
  blacklist?: string;
  /** By default 1, or 0 where there is a budget. */
  levels?: number;
  minLinks?: number;
  count?: number;
  size?: number;
  textFiles: boolean;
}

export interface SelectSummary extends Needs {
  articles: number;
  /** In the wiki. */
  allArticles: number;
  bytes: number;
  reasons: Record<Reason, number>;
  links: number;
  linksInside: number;
  xmlBytes: number;
  unusedFavorites: number;
}

const NO_ARTICLE: Record<string, string> = {
  redirect: "is a redirect that reaches no page",
  template: "is a template, not an article",
  module: "is a module, not an article",
  blacklisted: "is in a blacklisted namespace",
  other: "is not an article",
};

export async function select(folder: string, options: SelectOptions): Promise<SelectSummary> {
  const { minLinks = 0, count, size, levels = count === undefined && size === undefined ? 1 : 0 } = options;
  using store = await Store.open(folder, finishedParse(folder));
  const banned = (await entriesOf(options.blacklist, store)).flatMap(({ page }) => page?.id ?? []);
  const wished = await entriesOf(options.favorites, store);
  const favoriteIds = options.favorites === undefined ? [] : usableIds(options.favorites, wished, new Set(banned));

  using destination = new Destination(options.out);
  const [listPath, tablePath, xmlPath] = ["articles.txt", "selection.parquet", "pages.xml"]
    .map((name) => destination.stage(name));
  console.error(`Choosing among ${counted(store.manifest.counts.kinds.article, "article")}`);
  const articles = await loadArticles(store);
  const [favorites, blacklist] = [favoriteIds, banned].map((ids) => articlesWithIds(articles, ids));
  const criteria: Criteria = { favorites, blacklist, levels, minLinks, count, size };
  const choice = choose(articles, criteria);
  if (choice.articles.length === 0) {
    throw new UserError(`No article in ${folder} meets the conditions. Raise --size, or lower --min-links.`);
  }
  const selection: Selection = { ...choice, criteria, titles: await titlesOf(choice.articles, articles, store) };
  writeTitles(listPath, selection.titles);
  writeSelectionTable(tablePath, selection, articles);
  if (options.textFiles) writeLevelLists(destination, dumpName(store.manifest), selection);

  console.error(`Exporting ${counted(choice.articles.length, "article")} and what they need`);
  const needs = await gatherNeeds(choice.articles.map((article) => articles.ids[article]), banned, store);
  await writeXml(xmlPath, choice.articles.length + needs.redirects + needs.included, store);

  const reasons = { favorite: 0, linked: 0, ranked: 0 };
  for (const article of choice.articles) reasons[reasonOf(choice.levels[article], criteria)]++;
  const summary: SelectSummary = {
    articles: choice.articles.length,
    allArticles: articles.graph.size,
    bytes: choice.bytes,
    reasons,
    links: choice.links,
    linksInside: choice.linksInside,
    ...needs,
    xmlBytes: Deno.statSync(xmlPath).size,
    unusedFavorites: wished.length - favoriteIds.length,
  };
  await destination.commit(summary);
  return summary;
}

function finishedParse(folder: string): Manifest {
  const manifest = ifFound(() => Deno.statSync(folder))?.isDirectory ? readManifest(folder) : undefined;
  if (manifest?.counts.kinds.article === 0) throw new UserError(`The parse in ${folder} has no article to select.`);
  if (manifest) return manifest;
  throw new UserError(
    exists(new WorkFolder(folder).path)
      ? `The parse in ${folder} is not finished. Run \`wikimill wikipedia parse\` again to finish it.`
      : `${folder} holds no parsed dump. Give the folder that \`wikimill wikipedia parse\` wrote.`,
  );
}

async function entriesOf(path: string | undefined, store: Store): Promise<Entry[]> {
  if (path === undefined) return [];
  const entries = await lookUp(await readList(path), store);
  await reportMissing(path, entries, store);
  return entries;
}

function usableIds(path: string, favorites: Entry[], banned: Set<number>): number[] {
  const ids = favorites.flatMap((entry) => {
    if (!entry.page) return [];
    const problem = banned.has(entry.page.id)
      ? "is also in the blacklist, and is left out"
      : NO_ARTICLE[entry.page.kind];
    if (problem) report(path, entry, problem);
    return problem ? [] : entry.page.id;
  });
  if (ids.length > 0) return ids;
  throw new UserError(`${path} names no article that can be selected. Give it the title of one on each line.`);
}

async function writeXml(path: string, expected: number, store: Store): Promise<void> {
  using file = new TextWriter(path);
  const written = await exportPages(store, file);
  file.flush();
  if (written !== expected) throw new Error(`Exported ${written} pages, but chose ${expected}`);
}
