// The inverse Burrows-Wheeler transform.
//
// Each row leads to the row that holds the byte before its own, so the text is one chain of cache misses. To have many
// misses in flight, evenly spaced rows are marked. A segment runs from one mark to the next that it meets; several
// lanes each walk a segment, all in step, and the segments are then joined in order.
import type { Column } from "./column.ts";
import { MAX_BLOCK_BYTES } from "./limits.ts";

const LANES = 16;
const MARK_SPACING = 512;
const MAX_SEGMENTS = Math.ceil(MAX_BLOCK_BYTES / MARK_SPACING);

/** One segment can be the whole text. The extra bytes keep the lanes out of each other's cache sets. */
const LANE_BYTES = MAX_BLOCK_BYTES + 32;
/** The joined text, then each lane's bytes. A lane fills its part from the top down, as it walks the text backwards. */
const BYTES = new Uint8Array((1 + LANES) * LANE_BYTES);

/** The first row that starts with each byte. */
const FIRST_ROWS = new Int32Array(256);

/** By lane: the entry of the row that it stands on, and the segment that it walks. */
const LANE_ENTRIES = new Int32Array(LANES);
const LANE_SEGMENTS = new Int32Array(LANES);
const IDLE = -1;

/** By segment: the entry that its mark replaced, where in `BYTES` it lies, and the segment before it in the text. */
const FIRST_ENTRIES = new Int32Array(MAX_SEGMENTS);
const STARTS = new Int32Array(MAX_SEGMENTS);
const ENDS = new Int32Array(MAX_SEGMENTS);
const PREVIOUS = new Int32Array(MAX_SEGMENTS);

/** The text whose rotations `column` describes, valid until the next call. `origin` is the row of the text itself. */
export function invertBwt({ rows, length, counts }: Column, origin: number): Uint8Array {
  for (let byte = 0, row = 0; byte < 256; row += counts[byte++]) FIRST_ROWS[byte] = row;

  // A mark is the complement of its segment's number, so negative. One falls on the origin, where the text ends.
  let segments = 0;
  for (let row = origin % MARK_SPACING; row < length; row += MARK_SPACING) {
    FIRST_ENTRIES[segments] = rows[row];
    rows[row] = ~segments++;
  }

  walkSegments(rows, segments);
  joinSegments(length, Math.floor(origin / MARK_SPACING));
  return BYTES.subarray(0, length);
}

function walkSegments(rows: Int32Array, segments: number): void {
  LANE_ENTRIES.fill(~0);
  LANE_SEGMENTS.fill(IDLE);
  let started = 0;
  let finished = 0;
  for (let depth = 0;; depth = walkToMark(rows, depth)) {
    for (let lane = 0; lane < LANES; lane++) {
      if (LANE_ENTRIES[lane] >= 0) continue;
      const at = (lane + 2) * LANE_BYTES - depth;
      const segment = LANE_SEGMENTS[lane];
      if (segment !== IDLE) {
        STARTS[segment] = at;
        PREVIOUS[segment] = ~LANE_ENTRIES[lane];
        if (++finished === segments) return;
      }
      if (started < segments) {
        ENDS[started] = at;
        LANE_ENTRIES[lane] = FIRST_ENTRIES[started];
        LANE_SEGMENTS[lane] = started++;
      } else {
        // A lane with nothing left to do walks on through its mark, and its bytes are not used.
        LANE_ENTRIES[lane] = FIRST_ENTRIES[~LANE_ENTRIES[lane]];
        LANE_SEGMENTS[lane] = IDLE;
      }
    }
  }
}

/** Steps every lane until one stands on a mark. `depth` counts the steps so far; the new count is returned. */
function walkToMark(rows: Int32Array, depth: number): number {
  let entries = 0;
  do {
    depth++;
    // With fewer instructions between misses, more of them overlap: four lanes a turn decode about a tenth faster.
    // All sixteen would be more than V8 inlines.
    for (let lane = 0, at = 2 * LANE_BYTES - depth; lane < LANES; lane += 4, at = at + 4 * LANE_BYTES | 0) {
      entries |= step(rows, lane, at);
      entries |= step(rows, lane + 1, at + LANE_BYTES | 0);
      entries |= step(rows, lane + 2, at + 2 * LANE_BYTES | 0);
      entries |= step(rows, lane + 3, at + 3 * LANE_BYTES | 0);
    }
  } while (entries >= 0);
  return depth;
}

/** Stores a lane's byte at `at`, moves the lane to the row before, and returns that row's entry. */
function step(rows: Int32Array, lane: number, at: number): number {
  const entry = BYTES[at] = LANE_ENTRIES[lane];
  return LANE_ENTRIES[lane] = rows[FIRST_ROWS[entry & 0xff] + (entry >> 8) | 0];
}

function joinSegments(length: number, last: number): void {
  let start = length;
  let segment = last;
  do {
    start -= ENDS[segment] - STARTS[segment];
    BYTES.copyWithin(start, STARTS[segment], ENDS[segment]);
    segment = PREVIOUS[segment];
  } while (segment !== last);

  // The chain of a periodic text closes after one period. Repeat that to fill the rest.
  while (start > 0) {
    const count = Math.min(start, length - start);
    BYTES.copyWithin(start -= count, length - count, length);
  }
}
