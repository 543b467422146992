/** The record of what a job has created on one wiki. It is what keeps a rerun from creating anything twice. */
import { UserError } from "../../work/errors.ts";
import { ifFound, readAt } from "../../work/files.ts";
import { Ledger } from "../../work/ledger.ts";

const VERSION = 1;
const OPENING = '{"journal":"wikimill wikibase"';

/** Written before the request. Until an outcome follows, the entity may or may not exist. */
export interface Intent {
  kind: "sending";
  iri: string;
  /** Unique to this request, and part of its edit summary. */
  mark: string;
  user: string;
  /** By our clock, in milliseconds. */
  time: number;
  /** By the wiki's clock. */
  wikiTime: number;
  /** What the entity was known by. See `namesOf`. */
  names: string[];
}

export interface Saved {
  id: string;
  revision: number;
}

export type Entry =
  | Intent
  | { kind: "created"; iri: string } & Saved
  | { kind: "not created"; iri: string }
  | { kind: "rewritten"; key: string; title: string };

type Header = { journal: string; version: number; wiki: string; kind?: undefined };

export class Journal implements Disposable {
  readonly pending = new Map<string, Intent>();
  readonly created = new Map<string, Intent & Saved>();
  readonly rewrites = new Map<string, string>();
  private readonly ledger: Ledger<Header | Entry>;
  private readonly sizeWhenRead: number;
  private hasHeader = false;
  private lock?: Deno.FsFile;

  /** Reads the file, if there is one. Nothing is written before `claim`. */
  constructor(readonly path: string, private readonly wiki: string) {
    this.ledger = new Ledger(path);
    using file = ifFound(() => Deno.openSync(path));
    this.sizeWhenRead = file?.statSync().size ?? 0;
    if (file && !OPENING.startsWith(new TextDecoder().decode(readAt(file, 0, OPENING.length)))) {
      throw new UserError(`${path} is not a journal of wikimill's. Name another file with --journal.`);
    }
    for (const entry of this.entries()) {
      if (entry.kind) this.note(entry);
      else this.checkHeader(entry);
    }
  }

  /** Takes the file for this process, and makes sure that no other has written to it since it was read. */
  async claim(): Promise<void> {
    if (this.lock) return;
    const file = openForWriting(this.path);
    if (!file.tryLockSync(true) || file.statSync().size !== this.sizeWhenRead) {
      file.close();
      throw new UserError(
        `Another wikimill process is using ${this.path}. Wait for it, then run the same command again.`,
      );
    }
    this.lock = file;
    if (!this.hasHeader) await this.ledger.append({ journal: "wikimill wikibase", version: VERSION, wiki: this.wiki });
  }

  /** The entry is on the disk when this resolves. */
  async append(entry: Entry): Promise<void> {
    await this.claim();
    await this.ledger.append(entry);
    this.note(entry);
  }

  /** Takes an entry into account without writing it. */
  note(entry: Entry): void {
    if (entry.kind === "rewritten") return void this.rewrites.set(entry.key, entry.title);
    if (entry.kind === "sending") return void this.pending.set(entry.iri, entry);
    const intent = this.pending.get(entry.iri);
    this.pending.delete(entry.iri);
    if (entry.kind !== "created") return;
    if (!intent) throw this.damaged();
    this.created.set(entry.iri, { ...intent, id: entry.id, revision: entry.revision });
  }

  [Symbol.dispose](): void {
    this.lock?.close();
  }

  private *entries(): Generator<Header | Entry> {
    try {
      yield* this.ledger.entries();
    } catch (error) {
      // The ledger's own advice, to start again, would duplicate everything.
      throw error instanceof UserError ? this.damaged() : error;
    }
  }

  private damaged(): UserError {
    return new UserError(
      `${this.path} is damaged. Restore it, or move it away and give the job's mapping as a further input.`,
    );
  }

  private checkHeader({ version, wiki }: Header): void {
    if (version !== VERSION) throw new UserError(`${this.path} is from another version of wikimill. Use that version.`);
    if (wiki !== this.wiki) {
      throw new UserError(
        `${this.path} belongs to the wiki ${wiki}, not to ${this.wiki}. Name another file with --journal.`,
      );
    }
    this.hasHeader = true;
  }
}

function openForWriting(path: string): Deno.FsFile {
  try {
    return Deno.openSync(path, { create: true, write: true });
  } catch (error) {
    throw new UserError(`Cannot write the journal: ${(error as Error).message}. Name another place with --journal.`);
  }
}
