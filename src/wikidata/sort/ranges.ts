/** Decides, from the bounds of a section's blocks alone, how to take it in pieces that fit in memory. */
import { lowerBound } from "../../bytes/sorted.ts";
import type { BlockTable } from "./block_table.ts";
import type { BlockList } from "./merge.ts";
import { type Position, SECTION_END, SECTION_START } from "./section.ts";

/** Cuts blocks into groups of about equal size, none much over `most` bytes. */
function groupsOf(table: BlockTable, blocks: number[], most: number, mayCut = (_index: number) => true): number[][] {
  const total = blocks.reduce((sum, block) => sum + table.bytes(block), 0), size = total / Math.ceil(total / most);
  const groups: number[][] = [];
  let bytes = Infinity;
  blocks.forEach((block, index) => {
    if (bytes >= size && (index === 0 || mayCut(index))) {
      groups.push([]);
      bytes = 0;
    }
    groups.at(-1)!.push(block);
    bytes += table.bytes(block);
  });
  return groups;
}

/** For each range, the blocks that start in it. A range runs from its first block's first record to the next's. */
function cutRanges(table: BlockTable, rangeBytes: number): number[][] {
  table.sort();
  const { live } = table;
  return groupsOf(table, live, rangeBytes, (i) => table.first(live[i]) > table.first(live[i - 1]));
}

export interface Range {
  from: Position;
  to: Position;
  /** All that may have a record in the range. */
  blocks: BlockList;
  /** The size of the blocks that start in it. */
  bytes: number;
  /** The runs that no later range needs. */
  lastUseOf: string[];
}

export function* rangesOf(table: BlockTable, rangeBytes: number): Generator<Range> {
  const starters = cutRanges(table, rangeBytes), release = table.trackRuns();
  let carried: number[] = [];
  for (const [index, own] of starters.entries()) {
    const next = starters[index + 1]?.[0], end = next === undefined ? Infinity : table.first(next);
    const blocks = [...carried, ...own];
    carried = blocks.filter((block) => table.last(block) >= end);
    yield {
      from: index === 0 ? SECTION_START : table.firstPosition(own[0]),
      to: next === undefined ? SECTION_END : table.firstPosition(next),
      blocks: table.list(blocks),
      bytes: own.reduce((sum, block) => sum + table.bytes(block), 0),
      lastUseOf: release(blocks.filter((block) => table.last(block) < end)),
    };
  }
}

export interface Crowding {
  /** Blocks to merge with one another, so that each comes to span fewer ranges. Empty if there is no need. */
  groups: number[][];
  /** How many bytes the ranges would load beyond their allowance. */
  excess: number;
}

/**
 * A block is loaded by every range that it spans. Those that reach no further than the next range at most double the
 * work. Wider ones (from shuffled input, small languages or a stray id) could make it quadratic, so a range is allowed
 * only its own size in them.
 */
export function findCrowding(table: BlockTable, rangeBytes: number): Crowding {
  const starters = cutRanges(table, rangeBytes), starts = starters.map(([block]) => table.first(block));
  const forEachWide = (visit: (block: number, first: number, last: number) => void): void =>
    starters.forEach((blocks, first) => {
      for (const block of blocks) {
        const last = lowerBound(starts, table.last(block) + 1) - 1;
        if (last - first >= 2) visit(block, first, last);
      }
    });
  const changes = new Float64Array(starts.length + 1);
  forEachWide((block, first, last) => {
    changes[first + 1] += table.bytes(block);
    changes[last + 1] -= table.bytes(block);
  });

  const crowdedBefore = [0];
  let load = 0, excess = 0;
  for (let range = 0; range < starts.length; range++) {
    load += changes[range];
    excess += Math.max(0, load - rangeBytes);
    crowdedBefore.push(crowdedBefore[range] + +(load > rangeBytes));
  }

  // Merging a block with far narrower ones would leave it as wide as it was, so like goes with like.
  const byWidth = new Map<number, number[]>();
  forEachWide((block, first, last) => {
    if (crowdedBefore[last + 1] === crowdedBefore[first + 1]) return;
    byWidth.getOrInsertComputed(Math.clz32(last - first) >> 1, () => []).push(block);
  });
  const groups = [...byWidth.values()].flatMap((alike) => groupsOf(table, alike, rangeBytes));
  return { groups: groups.filter((group) => group.length > 1), excess };
}

/** Small enough that one range can merge many blocks, and large enough to compress well. */
export function blockBytesFor(rangeBytes: number): number {
  return Math.ceil(rangeBytes / 96);
}
