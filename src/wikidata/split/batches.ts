import { SLACK } from "../../bytes/byte_buffer.ts";
import { copyShared } from "../../bytes/shared.ts";
import { displayName, type InputIdentity } from "../../input/identity.ts";
import { type InputOptions, readInput, TruncatedError } from "../../input/input.ts";
import { type InputPosition, RestartPoints } from "../../input/resuming.ts";
import { UserError } from "../../work/errors.ts";
import { MIB } from "../../work/units.ts";
import type { Stretch } from "../scan/document_reader.ts";
import { lastBoundary } from "./boundary.ts";

/** No entity, and no API answer, may be longer. */
export const MAX_BATCH_BYTES = 256 * MIB;

export interface Part extends Stretch {
  input: number;
  /** Where in the decoded input `start` is. */
  offset: number;
}

/** The JSON of one chunk: whole entities, from one or more inputs. */
export interface Batch {
  bytes: Uint8Array<SharedArrayBuffer>;
  length: number;
  parts: Part[];
  /** Where the next batch starts. Absent in the last one. */
  next?: InputPosition;
  /** Why the last part could not be read to its end. The entities before that may be all that is wanted. */
  failure?: UserError;
}

export interface BatchOptions extends Pick<InputOptions, "bzip2" | "connections"> {
  identities: InputIdentity[];
  chunkSize: number;
  allowPartial: boolean;
  /** Buffers of earlier batches, to be filled again. */
  spare: SharedArrayBuffer[];
  signal: AbortSignal;
  onProgress(input: number, sourceOffset: number): void;
}

/** Where a batch ends depends only on where it starts and on the text, so a rerun cuts the same chunks. */
export function readBatches(inputs: string[], from: InputPosition, options: BatchOptions): ReadableStream<Batch> {
  return ReadableStream.from(async function* (): AsyncGenerator<Batch> {
    const cutter = new Cutter(inputs, options);
    for (let input = from.input; input < inputs.length; input++) {
      const start = input === from.input ? from : { input, offset: 0 };
      cutter.startInput(start);
      const { bzip2, connections } = options, { version, md5 } = options.identities[input];
      try {
        for await (const piece of readInput(inputs[input], { from: start, bzip2, connections, version, md5 })) {
          if (options.signal.aborted) return;
          options.onProgress(input, piece.sourceOffset);
          cutter.restarts.note(piece.restart);
          yield* cutter.add(piece.bytes);
        }
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (!(error instanceof TruncatedError && options.allowPartial)) {
          cutter.endInput();
          yield { ...cutter.batch, failure: error };
          return;
        }
      }
      cutter.endInput();
    }
    yield cutter.batch;
  }());
}

class Cutter {
  batch: Batch;
  restarts!: RestartPoints;
  /** The batch is cut when it has this many bytes and more come. */
  private capacity: number;
  private part!: Part;

  constructor(readonly inputs: string[], readonly options: BatchOptions) {
    this.capacity = options.chunkSize;
    this.batch = this.emptyBatch();
  }

  startInput(start: InputPosition): void {
    this.restarts = new RestartPoints(start);
    this.startPart(start.input, start.offset);
  }

  *add(bytes: Uint8Array): Generator<Batch> {
    while (bytes.length > 0) {
      if (this.batch.length >= this.capacity) yield* this.cut();
      const { batch } = this, taken = bytes.subarray(0, Math.max(0, this.capacity - batch.length));
      this.reserve(taken.length);
      copyShared(taken, batch.bytes, batch.length);
      batch.length += taken.length;
      bytes = bytes.subarray(taken.length);
    }
  }

  endInput(): void {
    this.endPart(this.batch.length, true);
  }

  private *cut(): Generator<Batch> {
    const { batch } = this, { input, offset, start } = this.part;
    const end = start + lastBoundary(batch.bytes.subarray(start, batch.length));
    if (end === 0) return this.widen();

    const rest = batch.bytes.slice(end, batch.length), nextOffset = offset + end - start;
    batch.next = this.restarts.positionOf(nextOffset);
    this.endPart(end, false);
    yield batch;

    this.capacity = this.options.chunkSize;
    this.batch = this.emptyBatch();
    this.startPart(input, nextOffset);
    yield* this.add(rest);
  }

  private widen(): void {
    if (this.capacity >= MAX_BATCH_BYTES) {
      throw new UserError(
        `${displayName(this.inputs[this.part.input])}, byte ${this.part.offset}: no JSON object ends in the next ` +
          `${MAX_BATCH_BYTES / MIB} MiB. If this is one huge API answer, split it with jq -c '.entities[]'.`,
      );
    }
    this.capacity = Math.min(2 * this.capacity, MAX_BATCH_BYTES);
  }

  private startPart(input: number, offset: number): void {
    this.part = { input, offset, start: this.batch.length, end: 0, isLast: false };
  }

  private endPart(end: number, isLast: boolean): void {
    this.reserve(1);
    this.batch.parts.push({ ...this.part, end, isLast });
    this.batch.bytes[end] = 0;
    this.batch.length = end + 1;
  }

  private emptyBatch(): Batch {
    const buffer = this.options.spare.pop() ?? new SharedArrayBuffer(this.capacity + 2 * SLACK);
    return { bytes: new Uint8Array(buffer), length: 0, parts: [] };
  }

  private reserve(count: number): void {
    const { batch } = this, needed = batch.length + count;
    if (needed + SLACK <= batch.bytes.length) return;
    const larger = new Uint8Array(new SharedArrayBuffer(Math.max(needed, this.capacity) + 2 * SLACK));
    larger.set(batch.bytes.subarray(0, batch.length));
    batch.bytes = larger;
  }
}
