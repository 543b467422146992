import { textOf } from "../../bytes/byte_buffer.ts";
import { Footer, type Leaf } from "./footer.ts";
import { GroupReader } from "./group_reader.ts";
import { DamagedError, decoding, type RandomFile, readExtents } from "./random_file.ts";
import { readerOf } from "./thrift.ts";

const MAGIC = "PAR1";
/** The length of the metadata, and the magic. */
const TRAILER_BYTES = 8;

export class ParquetFile {
  private constructor(readonly bytes: RandomFile, readonly footer: Footer) {}

  static async open(file: RandomFile): Promise<ParquetFile> {
    const size = file.size(), tailStart = Math.max(0, size - file.gapBytes);
    const tail = await file.read(tailStart, size - tailStart);
    if (tail.length < TRAILER_BYTES || textOf(tail, tail.length - MAGIC.length, tail.length) !== MAGIC) {
      throw new DamagedError(file, "it does not end as a Parquet file does");
    }
    // The tail holds the whole of most small files.
    const bytes: RandomFile = {
      ...file,
      size: () => size,
      read: (offset, length) =>
        offset < tailStart
          ? file.read(offset, length)
          : Promise.resolve(tail.subarray(offset - tailStart, offset - tailStart + length)),
    };
    const length = readerOf(tail).view.getUint32(tail.length - TRAILER_BYTES, true);
    const [metadata] = await readExtents(bytes, [{ offset: size - TRAILER_BYTES - length, length }]);
    return new ParquetFile(bytes, decoding(file, "its footer", () => new Footer(metadata)));
  }

  get rows(): number {
    return this.footer.groups.reduce((total, { rows }) => total + rows, 0);
  }

  /** Those that have rows. */
  *groups(): Generator<GroupReader> {
    for (const [index, { rows }] of this.footer.groups.entries()) {
      if (rows > 0) yield new GroupReader(this, index, rows);
    }
  }

  leaf(name: string): Leaf {
    const leaf = this.footer.leaves.find((leaf) => leaf.name === name);
    if (!leaf) throw new DamagedError(this.bytes, `it has no column ${name}`);
    return leaf;
  }
}
