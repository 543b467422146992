/** Writes the table `ranks`, whose rows are in the order of the graph. */
import type { RowGroup } from "../../parquet/row_group.ts";
import { countInlinks, type Graph } from "../graph.ts";
import { allArticles, sortedBy, sortedByScore } from "../ordering.ts";
import { pageRank } from "../pagerank.ts";
import { putBuffer, putNumber, Rows } from "../rows.ts";
import { ARTICLE } from "./catalog.ts";
import { eachHead, type Head } from "./heads.ts";

export function writeRanks(paths: string[], titleOf: Int32Array, graph: Graph, emit: (group: RowGroup) => void): void {
  function eachArticle(visit: (head: Head, article: number) => void): void {
    let article = 0;
    eachHead(paths, (head, page) => head.kind === ARTICLE && titleOf[page] >= 0 && visit(head, article++));
  }

  const ids = new Uint32Array(graph.size), ranks = new Uint32Array(graph.size);
  eachArticle(({ id }, article) => ids[article] = id);
  const scores = pageRank(graph), inlinks = countInlinks(graph);
  sortedByScore(sortedBy(allArticles(graph.size), (article) => ids[article]), scores)
    .forEach((article, place) => ranks[article] = place + 1);

  const rows = new Rows("ranks", emit), { columns } = rows;
  eachArticle(({ id, title, bytes }, article) => {
    rows.startRow();
    putNumber(columns.page_id, id);
    putBuffer(columns.title, title);
    putNumber(columns.bytes, Math.max(0, bytes));
    putNumber(columns.inlinks, inlinks[article]);
    putNumber(columns.pagerank, scores[article]);
    putNumber(columns.rank, ranks[article]);
  });
  rows.flush();
}
