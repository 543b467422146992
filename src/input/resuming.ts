/**
 * gzip and zstd deliver bytes before their checksum is known, so work on record may rest on damaged ones. A rerun
 * decodes that member again anyway, and compares what it gets with what was delivered then.
 */
import { crc32 } from "node:zlib";
import { UserError } from "../work/errors.ts";
import type { Ledger } from "../work/ledger.ts";
import type { Piece, RestartPoint } from "./piece.ts";

/** A place in the decoded inputs. */
export interface InputPosition {
  input: number;
  offset: number;
  restart?: RestartPoint;
}

/** The restart points that a reader of one input may still need. */
export class RestartPoints {
  private readonly points: RestartPoint[] = [];

  constructor(private readonly start: InputPosition) {
    this.note(start.restart);
  }

  note(restart: RestartPoint | undefined): void {
    if (!restart) return;
    if (restart.decoded === this.points.at(-1)?.decoded) this.points.pop();
    this.points.push(restart);
  }

  /** No earlier offset may be asked for afterwards. */
  positionOf(offset: number): InputPosition {
    this.points.splice(0, this.points.findLastIndex(({ decoded }) => decoded <= offset));
    return { input: this.start.input, offset, restart: this.points[0] };
  }
}

class OtherContentError extends UserError {}

/** Passes on `pieces`, which start at `position`, but none from `offset` on until they agree with `restart.seen`. */
export async function* agreeing(
  name: string,
  pieces: AsyncIterable<Piece>,
  position: number,
  { offset, restart }: Omit<InputPosition, "input">,
): AsyncGenerator<Piece> {
  const { decoded: start = 0, seen = { until: 0, crc: 0 } } = restart ?? {}, held: Piece[] = [];
  let crc = 0;
  for await (const piece of pieces) {
    const { bytes } = piece, unseen = seen.until - position;
    if (unseen > 0 && position >= start) crc = crc32(bytes.subarray(0, unseen), crc);
    position += bytes.length;
    if (position >= seen.until) {
      if (crc !== seen.crc) break;
      yield* held.splice(0);
    } else if (position > offset) {
      held.push({ ...piece, bytes: bytes.slice() });
      continue;
    }
    yield piece;
  }
  if (crc === seen.crc) return;
  throw new OtherContentError(
    `${name} is not what an earlier run read from byte ${restart!.source} on: one of the two was damaged. ` +
      "What was made from there on has been discarded. Run the same command again.",
  );
}

/** If `error` says that the last chunks on record were made from other bytes, takes them off the record. */
export function discardUnsound(ledger: Ledger<{ next?: InputPosition }>, error: unknown): void {
  if (!(error instanceof OtherContentError)) return;
  const { input, restart } = ledger.entries().reduce((_, entry) => entry).next!;
  ledger.cutAt(({ next }) => next!.input === input && next!.offset > restart!.decoded);
}
