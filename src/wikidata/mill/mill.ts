/** The second pass: chunks to finished files, in the work folder. */
import { syncFiles } from "../../work/files.ts";
import { inOrder } from "../../work/in_order.ts";
import { Ledger } from "../../work/ledger.ts";
import { startProgress } from "../../work/progress.ts";
import { addCounts, type Counts } from "../counts.ts";
import type { JobOptions } from "../job.ts";
import { CLAIMS, ENTITIES, LABELS } from "../schema.ts";
import { BlockTable } from "../sort/block_table.ts";
import { narrowBlocks } from "../sort/narrow.ts";
import { type Range, rangesOf } from "../sort/ranges.ts";
import { isBefore, type Position, type Section, SECTION_END, SECTION_START, SECTIONS } from "../sort/section.ts";
import { chunkLedger, type SplitTotals } from "../split/chunk_ledger.ts";
import type { WorkFolder } from "../work_folder.ts";
import type { WorkerPool } from "../worker.ts";
import { Assembler, type PartFile } from "./assembler.ts";
import { Marks } from "./marks.ts";
import { MentionBits } from "./mentions.ts";
import type { RangeResult } from "./range.ts";

export interface Milled {
  files: PartFile[];
  /** By dataset, the rows of entities that lost to another with their id. */
  droppedRows: Counts;
}

/** All rows of the section before `done` are in these files or earlier ones. */
interface Checkpoint extends Milled {
  section: string;
  done: Position;
}

/** Waiting for the disk costs more than writing a small file, so progress is recorded after this many ranges' worth. */
const RANGES_PER_RECORD = 24;

interface Task {
  section: Section;
  range: Range;
}

/** Mills what is not on record yet. */
export function mill(totals: SplitTotals, options: JobOptions, folder: WorkFolder, pool: WorkerPool): Promise<Milled> {
  return new Mill(totals, options, folder, pool).run();
}

class Mill {
  private readonly milled: Milled = { files: [], droppedRows: {} };
  private readonly ledger: Ledger<Checkpoint[]>;
  private readonly done = new Map<string, Position>();
  private readonly dropped: Marks;
  private readonly mentioned: Marks;
  private readonly entitiesBefore: Float64Array;
  /** Resolved as each section is finished. */
  private readonly finishing = new Map(SECTIONS.map((section) => [section, Promise.withResolvers<void>()]));
  /** The ranges since the last checkpoint. */
  private pending: (Range & Pick<Milled, "droppedRows">)[] = [];
  /** Checkpoints that are not in the ledger yet, the work behind them, and what they leave to delete. */
  private unrecorded = { checkpoints: [] as Checkpoint[], bytes: 0, consumed: [] as string[] };
  private bytesDone = 0;

  constructor(
    readonly totals: SplitTotals,
    readonly options: JobOptions,
    readonly folder: WorkFolder,
    readonly pool: WorkerPool,
  ) {
    this.ledger = new Ledger(folder.millLedger);
    for (const checkpoints of this.ledger.entries()) checkpoints.forEach((checkpoint) => this.apply(checkpoint));
    this.dropped = new Marks(folder.marks("dropped"), totals.entities);
    this.mentioned = new Marks(folder.marks("mentioned"), new MentionBits(totals.highestIds).size);
    this.entitiesBefore = new Float64Array(new SharedArrayBuffer(8 * totals.chunks));
    this.entitiesBefore.set(totals.entitiesBefore);
  }

  async run(): Promise<Milled> {
    using progress = await startProgress("Writing", this.totals.recordBytes);
    using assembler = new Assembler(this.folder, this.options.fileSize, this.milled.files);
    const results = inOrder(
      this.tasks(),
      2 * this.pool.size,
      async (task) => [task, await this.start(task)] as const,
    );
    for await (const [task, result] of results) {
      await this.take(task, result, assembler);
      progress.update(this.bytesDone += task.range.bytes);
    }
    await this.record();
    return this.milled;
  }

  /** One stream over all sections, so that the workers idle only where a section needs the results of another. */
  private async *tasks(): AsyncGenerator<Task> {
    for (const section of SECTIONS) {
      const table = this.chunkBlocks(section), done = this.done.get(section.name) ?? SECTION_START;
      if (table.live.length === 0 || !isBefore(done, SECTION_END)) {
        for (const block of table.live) this.bytesDone += table.bytes(block);
        this.finishing.get(section)!.resolve();
        this.folder.discard([this.folder.runs(section)]);
        continue;
      }
      const rangeBytes = this.options.rangeSize * section.rangeShare;
      await narrowBlocks(table, section, rangeBytes, this.folder, this.pool);
      await Promise.all(needsOf(section).map((needed) => this.finishing.get(needed)!.promise));
      for (const range of rangesOf(table, rangeBytes)) {
        if (isBefore(done, range.to)) {
          yield { section, range: isBefore(range.from, done) ? { ...range, from: done } : range };
        } else {
          this.bytesDone += range.bytes;
          this.folder.discard(range.lastUseOf);
        }
      }
    }
  }

  private chunkBlocks(section: Section): BlockTable {
    const table = new BlockTable();
    for (const { chunk, runs } of chunkLedger(this.folder).entries()) {
      table.addRun(this.folder.chunkRun(section, chunk), runs[section.name] ?? []);
    }
    return table;
  }

  private start({ section, range: { from, to, blocks } }: Task): Promise<RangeResult> {
    return this.pool.run("millRange", {
      section: section.name,
      from,
      to,
      blocks,
      entitiesBefore: this.entitiesBefore,
      highestIds: this.totals.highestIds,
      dropped: this.dropped.isEmpty ? undefined : this.dropped.bitmap,
      mentioned: this.mentioned.bitmap,
    });
  }

  private async take({ section, range }: Task, result: RangeResult, assembler: Assembler): Promise<void> {
    await this.dropped.add(result.dropped);
    await this.mentioned.add(result.mentioned);
    this.pending.push({ ...range, blocks: new Map(), droppedRows: result.droppedRows });
    const { done, files } = assembler.addRange(result.groups, range.to);
    if (files.length === 0 && isBefore(done, SECTION_END)) return;

    const covered = this.pending.filter(({ to }) => !isBefore(done, to)), droppedRows: Counts = {};
    this.pending = this.pending.slice(covered.length);
    for (const range of covered) addCounts(droppedRows, range.droppedRows);
    const checkpoint = { section: section.name, done, files, droppedRows };
    this.apply(checkpoint);
    const { unrecorded } = this, isLast = !isBefore(done, SECTION_END);
    unrecorded.checkpoints.push(checkpoint);
    unrecorded.bytes += covered.reduce((total, { bytes }) => total + bytes, 0);
    unrecorded.consumed.push(...isLast ? [this.folder.runs(section)] : covered.flatMap((range) => range.lastUseOf));
    if (isLast) this.finishing.get(section)!.resolve();
    if (unrecorded.bytes < RANGES_PER_RECORD * this.options.rangeSize) return;
    await syncFiles(unrecorded.checkpoints.flatMap(({ files }) => files.map(({ name }) => this.folder.staged(name))));
    await this.record();
  }

  private async record(): Promise<void> {
    await this.ledger.append(this.unrecorded.checkpoints);
    this.folder.discard(this.unrecorded.consumed);
    this.unrecorded = { checkpoints: [], bytes: 0, consumed: [] };
  }

  private apply({ section, done, files, droppedRows }: Checkpoint): void {
    this.done.set(section, done);
    for (const file of files) this.milled.files.push(file);
    addCounts(this.milled.droppedRows, droppedRows);
  }
}

/** The sections whose marks this one reads. */
function needsOf({ table }: Section): Section[] {
  if (table === ENTITIES) return [];
  return SECTIONS.filter((other) => other.table === ENTITIES || table === LABELS && other.table === CLAIMS);
}
