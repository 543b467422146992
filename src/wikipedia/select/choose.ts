/** Decides which articles are in. */
import { UserError } from "../../work/errors.ts";
import { counted, formatBytes } from "../../work/units.ts";
import { distancesFrom, type Graph } from "../graph.ts";
import { sortedBy, sortedByScore } from "../ordering.ts";
import { pageRank } from "../pagerank.ts";
import type { Articles } from "./articles.ts";

export interface Criteria {
  /** No article is in both. */
  favorites: number[];
  blacklist: number[];
  levels: number;
  minLinks: number;
  count?: number;
  size?: number;
}

export type Reason = "favorite" | "linked" | "ranked";

export interface Choice {
  /** The best first. */
  articles: Uint32Array;
  bytes: number;
  /** By article. The level is -1 where no link path from a favorite leads. */
  levels: Int32Array;
  scores: Float32Array;
  /** The links that the chosen articles have to articles, and how many of those lead to a chosen one. */
  links: number;
  linksInside: number;
}

export function reasonOf(level: number, { levels }: Criteria): Reason {
  return level === 0 ? "favorite" : level > 0 && level <= levels ? "linked" : "ranked";
}

/** Favorites come first, then each level, then the rest. Within each the order is by score, and then by rank. */
export function choose({ graph, bytes, inlinks, pageRanks, byRank }: Articles, criteria: Criteria): Choice {
  const { favorites, minLinks, count = Infinity, size = Infinity } = criteria;
  checkFavoritesFit(favorites.length, favorites.reduce((all, article) => all + bytes[article], 0), count, size);
  const isBarred = new Uint8Array(graph.size).map((_, article) => inlinks[article] < minLinks ? 1 : 0);
  for (const article of favorites) isBarred[article] = 0;
  for (const article of criteria.blacklist) isBarred[article] = 1;

  const levels = distancesFrom(graph, favorites, isBarred);
  const scores = favorites.length > 0 ? pageRank(graph, { favorites, isBarred }) : pageRanks;
  const isRanked = (article: number): boolean => reasonOf(levels[article], criteria) === "ranked";
  const takesRanked = favorites.length === 0 || count < Infinity || size < Infinity;
  const eligible = byRank.filter((article) => isBarred[article] === 0 && (takesRanked || !isRanked(article)));
  const candidates = favorites.length === 0
    ? eligible
    : sortedBy(sortedByScore(eligible, scores), (article) => isRanked(article) ? graph.size : levels[article]);

  let taken = 0, total = 0;
  // An article that does not fit is passed over for shorter ones.
  const articles = candidates.filter((article) => {
    if (taken === count || total + bytes[article] > size) return false;
    taken++;
    total += bytes[article];
    return true;
  });
  return { articles, bytes: total, levels, scores, ...countLinks(graph, articles) };
}

function checkFavoritesFit(favorites: number, bytes: number, count: number, size: number): void {
  if (favorites <= count && bytes <= size) return;
  throw new UserError(
    `The favorites alone are ${counted(favorites, "article")} with ${formatBytes(bytes)} of text. ` +
      `Raise ${favorites > count ? "--count" : "--size"}, or list fewer.`,
  );
}

function countLinks({ size, starts, targets }: Graph, articles: Uint32Array): Pick<Choice, "links" | "linksInside"> {
  const isChosen = new Uint8Array(size);
  for (const article of articles) isChosen[article] = 1;
  let links = 0, linksInside = 0;
  for (const article of articles) {
    links += starts[article + 1] - starts[article];
    for (let i = starts[article], end = starts[article + 1]; i < end; i++) linksInside += isChosen[targets[i]];
  }
  return { links, linksInside };
}
