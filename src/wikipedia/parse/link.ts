/** The second pass: from the chunks to the tables. It reads no XML, and is done again if it is interrupted. */
import { basename } from "node:path";
import { inOrder } from "../../work/in_order.ts";
import { startProgress } from "../../work/progress.ts";
import { counted, MIB } from "../../work/units.ts";
import { type GraphRecord, GraphWriter, readGraph } from "../graph.ts";
import { GRAPH_FILE, type Job } from "../manifest.ts";
import { TableWriter, type WrittenFile } from "../table_writer.ts";
import { PARSED_TABLES, type ParsedTable, REFERENCE_TABLES } from "../tables.ts";
import type { WorkerPool } from "../worker.ts";
import { buildCatalog, type Catalog } from "./catalog.ts";
import type { Plan } from "./plan.ts";
import { writeRanks } from "./ranks.ts";
import type { ChunkEntry } from "./read.ts";
import { resolveRedirects } from "./redirects.ts";
import { withoutRepeats } from "./repeats.ts";
import type { WorkFolder } from "./work_folder.ts";

const FILE_BYTES = 256 * MIB;

type Writers = Record<Exclude<ParsedTable, "pages">, TableWriter>;

export async function link(job: Job, chunks: ChunkEntry[], folder: WorkFolder, pool: WorkerPool): Promise<Plan> {
  const sum = (amount: (chunk: ChunkEntry) => number): number => chunks.reduce((all, chunk) => all + amount(chunk), 0);
  const heads = chunks.map((_, chunk) => folder.chunk(chunk).heads), read = sum(({ pages }) => pages.rows);
  using open = new DisposableStack();
  const writers = Object.fromEntries(
    PARSED_TABLES.filter((table) => table !== "pages").map((table) => [
      table,
      open.use(new TableWriter(table, (part) => folder.at(`${table}_${part}.parquet`), FILE_BYTES)),
    ]),
  ) as Writers;

  const catalog = buildCatalog(heads, {
    pages: read,
    titles: sum(({ titles }) => titles),
    titleBytes: sum(({ titleBytes }) => titleBytes),
  });
  const { kinds, repeated, withoutText, superseded, titleOf } = catalog;
  const redirects = resolveRedirects(heads, catalog, writers.redirects.append);
  const graph = await resolveReferences(chunks, catalog, writers, folder, pool);
  console.error(`Ranking ${counted(kinds.article, "article")}`);
  writeRanks(heads, titleOf, readGraph(folder.at(GRAPH_FILE), graph), writers.ranks.append);

  const pages = await withoutRepeats(
    chunks.map(({ pages }, i) => ({ path: folder.chunk(i).pages, ...pages })),
    titleOf,
  );
  const rows = pages.reduce((all, { rows }) => all + rows, 0);
  if (rows + repeated !== read) throw new Error(`Read ${read} pages, but wrote ${rows} and dropped ${repeated}`);

  const staged: Plan["staged"] = { [GRAPH_FILE]: GRAPH_FILE };
  const files = PARSED_TABLES.flatMap((table) =>
    (table === "pages" ? pages : writers[table].finish()).map((file, part): WrittenFile => {
      const path = `${table}/part-${String(part).padStart(5, "0")}.parquet`;
      staged[path] = basename(file.path);
      return { ...file, path };
    })
  );
  const counts = { xmlBytes: sum(({ xmlBytes }) => xmlBytes), read, kinds, repeated, withoutText, redirects };
  const partial = chunks.flatMap(({ partial }) => partial ?? []);
  return { manifest: { ...job, site: chunks[0].site!, counts, graph, partial, superseded, files }, staged };
}

async function resolveReferences(
  chunks: ChunkEntry[],
  { titles, facts, titleOf, kinds }: Catalog,
  writers: Writers,
  folder: WorkFolder,
  pool: WorkerPool,
): Promise<GraphRecord> {
  using graph = new GraphWriter(folder.at(GRAPH_FILE), kinds.article);
  using progress = await startProgress("Linking", chunks.reduce((all, { xmlBytes }) => all + xmlBytes, 0));
  let pages = 0, done = 0;
  const resolved = inOrder(chunks.entries(), pool.size + 1, async ([number, chunk]) => {
    const firstPage = (pages += chunk.pages.rows) - chunk.pages.rows, path = folder.chunk(number).references;
    return { chunk, ...await pool.run("resolveChunk", { path, firstPage, catalog: { titles, facts, titleOf } }) };
  });
  for await (const { chunk, groups, graph: part } of resolved) {
    for (const table of REFERENCE_TABLES) groups[table].forEach(writers[table].append);
    graph.append(part);
    progress.update(done += chunk.xmlBytes);
  }
  return graph.finish();
}
