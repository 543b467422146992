/** A worker's job in the split of the source copy: one Parquet file becomes one chunk. */
import { basename } from "node:path";
import { ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { type TextRow, TextRows } from "../../parquet/text_rows.ts";
import { UserError } from "../../work/errors.ts";
import { formatBytes, MIB } from "../../work/units.ts";
import { FLAVOURS } from "../flavour.ts";
import { Refusal } from "../scan/document_reader.ts";
import { EntityReader, NotAnEntity } from "../scan/entity_reader.ts";
import { InvalidInput } from "../scan/lexer.ts";
import type { Oddity } from "../scan/scanner.ts";
import { type ChunkContents, chunkContents, type ChunkSettings } from "../split/chunk.ts";
import { REMEDIES } from "../split/input_check.ts";
import { Quarantine } from "../split/quarantine.ts";
import { Selector } from "../subset/selector.ts";
import { WorkFolder } from "../work_folder.ts";
import { CopyScanner, type RemovedSnak } from "./copy_scanner.ts";
import { RemovedSnaks } from "./removed_snaks.ts";

const CELLS = ["labels", "descriptions", "aliases", "sitelinks", "claims"];
const COLUMNS = ["id", ...CELLS];

/** A file of the copy leaves well under 100 MB once its label maps are taken out. */
const MAX_TAPE_BYTES = 768 * MIB;

export interface CopyJob extends ChunkSettings {
  path: string;
  /** What messages call the file. */
  name: string;
}

export type CopyResult = { contents: ChunkContents; jsonBytes: number } | { refusal: string };

const scanner = new CopyScanner(), reader = new EntityReader(FLAVOURS["source-copy"], scanner);
/** The current row, as one JSON object. */
const text = new ByteBuffer();
const encoder = new TextEncoder();

export async function writeCopyChunk(job: CopyJob): Promise<CopyResult> {
  using file = Deno.openSync(job.path);
  const rows = await TextRows.open(file, job.name);
  checkColumns(rows);
  using chunk = new CopyChunk(job);
  try {
    for await (const group of rows.groups()) {
      for (const row of group) if (!chunk.isFull) chunk.add(row);
      if (chunk.isFull) break;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: `${job.name}, row ${chunk.rows}: ${error.message}. ${REMEDIES[error.flag]}` };
  }
  if (!chunk.isFull && chunk.rows !== Number(rows.metadata.num_rows)) {
    throw new UserError(
      `${job.name} says it has ${rows.metadata.num_rows} rows, but has ${chunk.rows}. Download it again.`,
    );
  }
  return chunk.finish();
}

function checkColumns(rows: TextRows): void {
  const columns = rows.columns(), names = [...columns.keys()];
  const problems = [
    ["it lacks", COLUMNS.filter((name) => !columns.has(name))],
    ["it has", names.filter((name) => !COLUMNS.includes(name))],
    ["it has no text in", COLUMNS.filter((name) => columns.get(name) === false)],
  ] as const;
  const found = problems.filter(([, names]) => names.length > 0).map(([what, names]) => `${what} ${names.join(", ")}`);
  if (found.length === 0) return;
  throw new UserError(
    `${rows.name} is not a file of philippesaade/wikidata: ${found.join("; ")}. ` +
      `Give a JSON dump, or Parquet with just the text columns ${COLUMNS.join(", ")}.`,
  );
}

class CopyChunk implements Disposable {
  rows = 0;
  private jsonBytes = 0;
  private readonly quarantine: Quarantine;
  private readonly removed: RemovedSnaks;

  constructor(readonly job: CopyJob) {
    const folder = new WorkFolder(job.workPath, true);
    this.quarantine = new Quarantine(folder, job.chunk);
    this.removed = new RemovedSnaks(folder, job.chunk);
    reader.clear(job.options.subset && new Selector(job, job.ids));
    scanner.labelMaps.clear();
  }

  get isFull(): boolean {
    return reader.entities.length >= this.job.limit;
  }

  add(row: TextRow): void {
    this.rows++;
    const cells = joinCells(row);
    this.jsonBytes += text.length;
    reader.open(text.bytes, text.length);
    scanner.cellEnds.clear();
    for (const { start, end } of cells) scanner.cellEnds.set(scanner.space(start), end);
    try {
      reader.read(0, (id, oddities) => oddities.forEach((oddity) => this.setAside(id, oddity)));
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      this.skip(row, cells, error);
    }
    if (scanner.tape.length + scanner.labelMaps.scanner.tape.length > MAX_TAPE_BYTES) {
      throw new UserError(
        `${this.job.name} holds over ${formatBytes(MAX_TAPE_BYTES)} of rows, which is too much for one file. ` +
          `Split it into files of at most ${this.rows >> 1} rows.`,
      );
    }
  }

  finish(): CopyResult {
    const contents = chunkContents(reader, this.job, this.quarantine, scanner.labelMaps);
    return { contents: { ...contents, removedSnaks: this.removed.finish() }, jsonBytes: this.jsonBytes };
  }

  [Symbol.dispose](): void {
    this.quarantine[Symbol.dispose]();
    this.removed[Symbol.dispose]();
  }

  private setAside(id: string, oddity: Oddity | RemovedSnak): void {
    if ("claim" in oddity) return this.removed.add(id, oddity, text.bytes);
    if (this.job.options.strict) throw new Refusal(oddity.start, `${id} at ${oddity.path}: ${oddity.reason}`, "strict");
    this.quarantine.add(oddity, text.bytes, { id, entity: reader.entities.length - 1, ...this.place });
  }

  private skip(row: TextRow, cells: Cell[], error: InvalidInput): void {
    const id = row.id ? textOf(row.id, 0, row.id.length) : undefined, isJson = error instanceof NotAnEntity;
    const cell = cells.findLast(({ start }) => start <= error.position);
    const reason = isJson || !cell
      ? error.message
      : `invalid JSON in the ${cell.name} of ${id}, at byte ${error.position - cell.start}: ${error.message}`;
    if (!this.job.options.skipInvalid) throw new Refusal(error.position, reason, "skipInvalid");
    const pattern = isJson ? "(not an entity)" : "(invalid JSON)";
    this.quarantine.add({ path: "$", pattern, reason, start: 0, end: text.length }, text.bytes, { id, ...this.place });
  }

  private get place(): { input: string; offset: number } {
    return { input: basename(this.job.name), offset: this.rows - 1 };
  }
}

interface Cell {
  name: string;
  start: number;
  end: number;
}

/** Makes `text` the row as an entity. A null or empty cell says nothing. */
function joinCells(row: TextRow): Cell[] {
  const id = row.id && encoder.encode(JSON.stringify(textOf(row.id, 0, row.id.length))), cells: Cell[] = [];
  text.length = 0;
  text.append(encoder.encode("{"));
  for (const name of COLUMNS) {
    const cell = name === "id" ? id : row[name];
    if (!cell?.length) continue;
    text.append(encoder.encode(`${cells.length > 0 ? "," : ""}"${name}":`));
    cells.push({ name, start: text.length, end: text.length + cell.length });
    text.append(cell);
  }
  text.append(encoder.encode("}"));
  text.bytes[text.length] = 0;
  return cells;
}
