/** The second pass: chunks to finished files, in the work folder. */
import type { Bitmap } from "../../bytes/bitmap.ts";
import { syncFiles } from "../../work/files.ts";
import { inOrder } from "../../work/in_order.ts";
import { Ledger } from "../../work/ledger.ts";
import { flavourOf } from "../flavour.ts";
import type { Job } from "../job.ts";
import { CLAIMS, CLAIMS_LABELS, ENTITIES, LABELS } from "../schema.ts";
import { BlockTable } from "../sort/block_table.ts";
import { narrowBlocks } from "../sort/narrow.ts";
import { type Range, rangesOf } from "../sort/ranges.ts";
import { isBefore, type Position, type Section, SECTION_END, SECTION_START, SECTIONS } from "../sort/section.ts";
import { chunkLedger, type SplitTotals } from "../split/chunk_ledger.ts";
import { findClasses } from "../subset/subclasses.ts";
import type { WorkFolder } from "../work_folder.ts";
import type { WorkerPool } from "../worker.ts";
import { Assembler, type PartFile } from "./assembler.ts";
import { addTally, emptyTally, type Tally } from "./census.ts";
import { Marks } from "./marks.ts";
import { MentionBits } from "./mentions.ts";
import type { RangeResult } from "./range.ts";

interface Milled {
  files: PartFile[];
  tally: Tally;
}

export interface MillResult extends Milled {
  /** By serial, the entities that lost to another with their id, if any did. */
  dropped?: Bitmap;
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

/** Is given all the files of some keys, once they are on record. */
export type KeysListener = (files: PartFile[]) => Promise<void>;

/** Mills what is not on record yet. */
export class Mill {
  private readonly milled: Milled = { files: [], tally: emptyTally() };
  private readonly ledger: Ledger<Checkpoint[]>;
  private readonly done = new Map<string, Position>();
  private readonly dropped: Marks;
  private readonly outside: Marks;
  private readonly mentioned: Marks;
  private classes: Bitmap | undefined;
  private readonly entitiesBefore: Float64Array;
  /** Resolved as each section is finished. */
  private readonly finishing = new Map(SECTIONS.map((section) => [section, Promise.withResolvers<void>()]));
  /** The ranges since the last checkpoint. */
  private pending: (Range & Pick<Milled, "tally">)[] = [];
  /** Checkpoints that are not in the ledger yet, the work behind them, and what they leave to delete. */
  private unrecorded = { checkpoints: [] as Checkpoint[], bytes: 0, consumed: [] as string[][] };
  /** By section, the files that `onKeys` has not been given. */
  private readonly unannounced = new Map<string, PartFile[]>();
  private bytesDone = 0;

  constructor(
    readonly totals: SplitTotals,
    readonly job: Job,
    readonly folder: WorkFolder,
    readonly pool: WorkerPool,
    readonly onKeys?: KeysListener,
  ) {
    this.ledger = new Ledger(folder.millLedger);
    for (const checkpoints of this.ledger.entries()) checkpoints.forEach((checkpoint) => this.apply(checkpoint));
    this.dropped = new Marks(folder.marks("dropped"), totals.entities);
    this.outside = new Marks(folder.marks("outside"), totals.entities);
    this.mentioned = new Marks(folder.marks("mentioned"), new MentionBits(totals.highestIds).size);
    this.entitiesBefore = new Float64Array(new SharedArrayBuffer(8 * totals.chunks));
    this.entitiesBefore.set(totals.entitiesBefore);
  }

  /** `onProgress` is told how many bytes of records are done. */
  async run(onProgress: (bytes: number) => void): Promise<MillResult> {
    using assembler = new Assembler(
      this.folder,
      flavourOf(this.job).tables,
      this.job.options.fileSize,
      this.milled.files,
    );
    await this.announce();
    const results = inOrder(
      this.tasks(),
      2 * this.pool.size,
      async (task) => [task, await this.start(task)] as const,
    );
    for await (const [task, result] of results) {
      await this.take(task, result, assembler);
      onProgress(this.bytesDone += task.range.bytes);
    }
    await this.record();
    return { ...this.milled, dropped: this.dropped.ifAny };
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
      const { rangeSize, subset } = this.job.options, rangeBytes = rangeSize * section.rangeShare;
      await narrowBlocks(table, section, rangeBytes, this.folder, this.pool);
      if (section.table === ENTITIES && subset?.subclasses) {
        this.classes = await findClasses(subset.instanceOf!, rangesOf(table, rangeBytes), this.folder, this.pool);
      }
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
      flavour: this.job.flavour,
      options: this.job.options,
      section: section.name,
      from,
      to,
      blocks,
      entitiesBefore: this.entitiesBefore,
      highestIds: this.totals.highestIds,
      dropped: this.dropped.ifAny,
      outside: this.outside.ifAny,
      classes: this.classes,
      mentioned: this.mentioned.bitmap,
    });
  }

  /**
   * A range is `pending` until all its rows are in finished files, which makes a checkpoint. Checkpoints gather in
   * `unrecorded` until they are worth a wait for the disk, and only then are their runs deleted and their keys announced.
   */
  private async take({ section, range }: Task, result: RangeResult, assembler: Assembler): Promise<void> {
    await this.dropped.add(result.dropped);
    await this.outside.add(result.outside);
    await this.mentioned.add(result.mentioned);
    this.pending.push({ ...range, blocks: new Map(), tally: result.tally });
    const { done, files } = assembler.addRange(result.groups, range.to);
    if (files.length === 0 && isBefore(done, SECTION_END)) return;

    const covered = this.pending.filter(({ to }) => !isBefore(done, to)), tally = emptyTally();
    this.pending = this.pending.slice(covered.length);
    for (const range of covered) addTally(tally, range.tally);
    const checkpoint = { section: section.name, done, files, tally };
    this.apply(checkpoint);
    const { unrecorded } = this, isLast = !isBefore(done, SECTION_END);
    unrecorded.checkpoints.push(checkpoint);
    unrecorded.bytes += covered.reduce((total, { bytes }) => total + bytes, 0);
    unrecorded.consumed.push(isLast ? [this.folder.runs(section)] : covered.flatMap((range) => range.lastUseOf));
    if (isLast) this.finishing.get(section)!.resolve();
    if (unrecorded.bytes >= RANGES_PER_RECORD * this.job.options.rangeSize || isLast && this.onKeys) {
      await this.record();
    }
  }

  private async record(): Promise<void> {
    const { checkpoints, consumed } = this.unrecorded;
    await syncFiles(checkpoints.flatMap(({ files }) => files.map(({ name }) => this.folder.staged(name))));
    await this.ledger.append(checkpoints);
    this.folder.discard(consumed.flat());
    this.unrecorded = { checkpoints: [], bytes: 0, consumed: [] };
    await this.announce();
  }

  private async announce(): Promise<void> {
    for (const [section, files] of this.unannounced) {
      const [openKey] = this.done.get(section)!, whole = files.filter(({ key }) => key < openKey);
      this.unannounced.set(section, files.slice(whole.length));
      if (whole.length > 0) await this.onKeys?.(whole);
    }
  }

  private apply({ section, done, files, tally }: Checkpoint): void {
    this.done.set(section, done);
    for (const file of files) this.milled.files.push(file);
    this.unannounced.set(section, (this.unannounced.get(section) ?? []).concat(files));
    addTally(this.milled.tally, tally);
  }
}

/** The sections whose marks this one reads. */
function needsOf({ table }: Section): Section[] {
  if (table === ENTITIES) return [];
  const namesMentions = table === LABELS || table === CLAIMS_LABELS;
  return SECTIONS.filter((other) => other.table === ENTITIES || namesMentions && other.table === CLAIMS);
}
