/** What choosing needs to know of each article, by its number in the graph. */
import { join } from "node:path";
import { type Graph, readGraph } from "../graph.ts";
import { GRAPH_FILE } from "../manifest.ts";
import type { Store } from "../store.ts";

export interface Articles {
  graph: Graph;
  ids: Uint32Array;
  bytes: Uint32Array;
  inlinks: Uint32Array;
  pageRanks: Float32Array;
  /** All articles, from the highest PageRank down. */
  byRank: Uint32Array;
}

export async function loadArticles(store: Store): Promise<Articles> {
  const graph = readGraph(join(store.folder, GRAPH_FILE), store.manifest.graph), { size } = graph;
  const [ids, bytes, inlinks, byRank] = Array.from({ length: 4 }, () => new Uint32Array(size));
  const pageRanks = new Float32Array(size);
  let article = 0;
  await store.each<number[]>(
    "SELECT page_id::UINTEGER, bytes::UINTEGER, inlinks::UINTEGER, pagerank, rank::UINTEGER FROM ranks",
    (row) => {
      ids[article] = row[0];
      bytes[article] = row[1];
      inlinks[article] = row[2];
      pageRanks[article] = row[3];
      byRank[row[4] - 1] = article++;
    },
  );
  return { graph, ids, bytes, inlinks, pageRanks, byRank };
}

/** The numbers of the pages with these ids that are articles, each once and in the order given. */
export function articlesWithIds({ ids }: Articles, wanted: number[]): number[] {
  const numbers = new Map(wanted.map((id) => [id, -1]));
  if (numbers.size > 0) ids.forEach((id, article) => numbers.has(id) && numbers.set(id, article));
  return [...numbers.values()].filter((article) => article >= 0);
}

/** The titles of `chosen`, in that order. */
export async function titlesOf(chosen: Uint32Array, { graph }: Articles, store: Store): Promise<string[]> {
  const places = new Int32Array(graph.size).fill(-1), titles = new Array<string>(chosen.length).fill("");
  chosen.forEach((article, place) => places[article] = place);
  let article = 0;
  await store.each<[string]>("SELECT title FROM ranks", ([title]) => {
    const place = places[article++];
    if (place >= 0) titles[place] = title;
  });
  return titles;
}
