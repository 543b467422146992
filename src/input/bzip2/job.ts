// The work that runs in a worker: find and decode the blocks that start in one stretch of the input.
import { Bits, BlockError } from "./bits.ts";
import { invertBwt } from "./bwt.ts";
import { readColumn } from "./column.ts";
import { blockCrc } from "./crc.ts";
import { MAX_BLOCK_OUTPUT } from "./limits.ts";
import { findBlockMarker } from "./marker.ts";
import { expandRuns } from "./runs.ts";

/** Both arrays are views of shared memory, so nothing is copied or transferred. */
export interface Bzip2Job {
  /** The stretch, enough after it to finish its last block, and `PADDING_BYTES`. */
  input: Uint8Array;
  /** The stretch, in bits of `input`. */
  from: number;
  to: number;
  /** The job stops early when the largest possible block would no longer fit. */
  output: Uint8Array;
}

/** A block that decoded and matched its checksum. `end` is in bits of the input. */
export interface DecodedBlock {
  end: number;
  outputStart: number;
  outputEnd: number;
}

/** A damaged block, or a marker that occurred by chance: only the block before it can tell. */
export interface FailedBlock {
  failure: string;
  /** Whether it ran past the end of the input. */
  overrun: boolean;
}

export interface Bzip2Result {
  /** By the bit at which their marker starts. */
  blocks: Map<number, DecodedBlock | FailedBlock>;
  /** Bytes of `output` used. */
  written: number;
}

export function decodeBzip2Job({ input, from, to, output }: Bzip2Job): Bzip2Result {
  const bits = new Bits(input);
  const blocks: Bzip2Result["blocks"] = new Map();
  let written = 0;
  while (written + MAX_BLOCK_OUTPUT <= output.length) {
    const start = findBlockMarker(bits, from, to);
    if (start < 0) break;
    try {
      const block = decodeBlock(bits, output, written);
      blocks.set(start, block);
      written = block.outputEnd;
      from = block.end;
    } catch (error) {
      if (!(error instanceof BlockError)) throw error;
      blocks.set(start, { failure: error.message, overrun: bits.overrun });
      from = start + 1;
    }
  }
  return { blocks, written };
}

function decodeBlock(bits: Bits, output: Uint8Array, outputStart: number): DecodedBlock {
  const crc = bits.readCrc();
  if (bits.read(1)) throw new BlockError("it is marked as randomised, which bzip2 has not written since 0.9.5");
  const origin = bits.read(24);
  const column = readColumn(bits);
  if (origin >= column.length) throw new BlockError("its origin is out of range");

  const outputEnd = expandRuns(invertBwt(column, origin), output, outputStart);
  if (blockCrc(output.subarray(outputStart, outputEnd)) !== crc) throw new BlockError("its checksum does not match");
  return { end: bits.position, outputStart, outputEnd };
}
