import type { ChunkContents, ChunkSettings } from "./chunk.ts";
import type { ChunkEntry } from "./chunk_ledger.ts";

/** What a worker made of a piece. A refusal may lie past the limit, so it is not an error yet. */
export type Scanned = { contents: ChunkContents } | { refusal: unknown };

/** The inputs, from where the chunks on record end, in pieces that each make one chunk. */
export interface ChunkSource<Piece, Result extends Scanned> extends AsyncIterable<Piece>, Disposable {
  scan(piece: Piece, settings: ChunkSettings): Promise<Result>;
  /** Is given each piece in turn, and is then done with it. Throws if it shows an input to be bad. */
  accept(piece: Piece, result: Result, isLimitReached: boolean): Omit<ChunkEntry, "chunk">;
}
