/** Cuts the inputs into batches of whole pages. */
import { SLACK } from "../../bytes/byte_buffer.ts";
import { copyShared } from "../../bytes/shared.ts";
import { displayName } from "../../input/identity.ts";
import { type InputOptions, readInput, type RestartPoint, TruncatedError } from "../../input/input.ts";
import { type InputPosition, RestartPoints } from "../../input/resuming.ts";
import { UserError } from "../../work/errors.ts";
import { MIB } from "../../work/units.ts";
import { LESS, SLASH } from "../scanning.ts";

/** No page may be longer, with all its revisions. */
const MAX_BATCH_BYTES = 256 * MIB;
const PAGE_END = /^<\/(?:[\w.-]+:)?page\s*>/;
const PAGE_END_BYTES = 40;

/** Whole pages of one input, and whatever stands before the first or after the last of all. */
export interface Batch {
  name: string;
  bytes: Uint8Array<SharedArrayBuffer>;
  length: number;
  offset: number;
  next: InputPosition;
  /** Set in the last batch of an input. */
  ending?: { truncation?: TruncatedError };
}

export interface BatchOptions {
  chunkSize: number;
  /** Buffers of earlier batches, to be filled again. */
  spare: SharedArrayBuffer[];
  inputOptions(input: number): InputOptions;
  onProgress(input: number, sourceOffset: number): void;
}

export async function* readBatches(
  inputs: string[],
  from: InputPosition,
  options: BatchOptions,
): AsyncGenerator<Batch> {
  for (let input = from.input; input < inputs.length; input++) {
    const start = input === from.input ? from : { input, offset: 0 }, name = displayName(inputs[input]);
    const cutter = new Cutter(name, start, options);
    let truncation: TruncatedError | undefined, isFirst = start.offset === 0;
    try {
      for await (const piece of readInput(inputs[input], { ...options.inputOptions(input), from: start })) {
        if (isFirst) checkStart(name, piece.bytes);
        isFirst = false;
        options.onProgress(input, piece.sourceOffset);
        yield* cutter.add(piece.bytes, piece.restart);
      }
    } catch (error) {
      if (!(error instanceof TruncatedError)) throw error;
      truncation = error;
    }
    if (isFirst && !truncation) throw new UserError(`Cannot read ${name}: it is empty. Download it again.`);
    yield cutter.batchOf(cutter.length, { input: input + 1, offset: 0 }, { truncation });
  }
}

function checkStart(name: string, bytes: Uint8Array): void {
  const head = new TextDecoder().decode(bytes.subarray(0, 2000)).trimStart();
  const refuse = (cause: string): never => {
    throw new UserError(`Cannot read ${name}: ${cause}.`);
  };
  if (head.slice(0, 6).includes("\0") && head.slice(0, 6).includes("<")) {
    refuse("it is UTF-16, and a dump is UTF-8. Pipe it in, decompressed, through `iconv -f UTF-16 -t UTF-8`");
  }
  if (/^\d+:\d+:/.test(head)) refuse("it is the index of a multistream dump. Leave it out: none is needed");
  const root = /^(?:<[?!][^>]*>\s*)*<(?:[\w.-]+:)?([\w.-]+)[\s>]/.exec(head)?.[1];
  if (/^[^<]/.test(head) || root !== undefined && root !== "mediawiki") {
    refuse("it is no MediaWiki export, which starts with <mediawiki>. Give a dump such as pages-articles.xml.bz2");
  }
}

/** Where a batch ends depends only on where it starts and on the text, so a rerun cuts the same ones. */
class Cutter {
  length = 0;
  private bytes: Uint8Array<SharedArrayBuffer>;
  private capacity: number;
  private offset: number;
  private readonly restarts: RestartPoints;

  constructor(readonly name: string, start: InputPosition, readonly options: BatchOptions) {
    this.capacity = options.chunkSize;
    this.bytes = this.allocate();
    this.offset = start.offset;
    this.restarts = new RestartPoints(start);
  }

  *add(bytes: Uint8Array, restart?: RestartPoint): Generator<Batch> {
    this.restarts.note(restart);
    while (bytes.length > 0) {
      while (this.length >= this.capacity) yield* this.cut();
      const taken = bytes.subarray(0, this.capacity - this.length);
      copyShared(taken, this.bytes, this.length);
      this.length += taken.length;
      bytes = bytes.subarray(taken.length);
    }
  }

  batchOf(length: number, next: InputPosition, ending?: Batch["ending"]): Batch {
    return { name: this.name, bytes: this.bytes, length, offset: this.offset, next, ending };
  }

  private *cut(): Generator<Batch> {
    const end = lastPageEnd(this.bytes.subarray(0, this.length)), rest = this.bytes.slice(end, this.length);
    if (end === 0) {
      if (this.capacity >= MAX_BATCH_BYTES) {
        throw new UserError(
          `${this.name}, byte ${this.offset} of the XML: no page ends in the next ${MAX_BATCH_BYTES / MIB} MiB. ` +
            "Give a dump of current revisions, such as pages-articles.xml.bz2.",
        );
      }
      this.capacity = Math.min(2 * this.capacity, MAX_BATCH_BYTES);
    } else {
      yield this.batchOf(end, this.restarts.positionOf(this.offset + end));
      this.offset += end;
      for (this.capacity = this.options.chunkSize; this.capacity < rest.length;) this.capacity *= 2;
    }
    this.bytes = this.allocate();
    copyShared(rest, this.bytes, 0);
    this.length = rest.length;
  }

  private allocate(): Uint8Array<SharedArrayBuffer> {
    const spare = this.options.spare.pop(), needed = this.capacity + SLACK;
    return new Uint8Array(spare && spare.byteLength >= needed ? spare : new SharedArrayBuffer(needed));
  }
}

/** Just after the last `</page>`, or 0. Text holds no `<`, so this is always a tag. */
function lastPageEnd(bytes: Uint8Array): number {
  for (let at = bytes.length; at > 0 && (at = bytes.lastIndexOf(LESS, at - 1)) >= 0;) {
    if (bytes[at + 1] !== SLASH) continue;
    const tag = PAGE_END.exec(String.fromCharCode(...bytes.subarray(at, at + PAGE_END_BYTES)));
    if (tag) return at + tag[0].length;
  }
  return 0;
}
