/** Work files: numbers and short byte strings end to end, compressed with a checksum. */
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { Compressor, decompressInto } from "../../bytes/zstd.ts";
import { ifFound, writeAll } from "../../work/files.ts";
import { damagedWorkFile } from "../../work/errors.ts";

const compressor = new Compressor(-1, true);

export class RecordWriter {
  readonly buffer = new ByteBuffer();

  /** Any 32 bits. Returns where they are. */
  word(value: number): number {
    const buffer = this.buffer, at = buffer.length;
    buffer.reserve(4);
    buffer.view.setInt32(at, value, true);
    buffer.length = at + 4 | 0;
    return at;
  }

  double(value: number): void {
    const buffer = this.buffer;
    buffer.reserve(8);
    buffer.view.setFloat64(buffer.length, value, true);
    buffer.length = buffer.length + 8 | 0;
  }

  string({ view, length }: ByteBuffer): void {
    this.word(length);
    this.buffer.appendFrom(view, 0, length);
  }

  save(path: string): void {
    using file = Deno.createSync(path);
    writeAll(file, path, new Uint8Array(Uint32Array.of(this.buffer.length).buffer));
    writeAll(file, path, compressor.compress(this.buffer.contents()));
  }
}

export class RecordReader {
  readonly buffer = new ByteBuffer();
  /** Where the string that was read last starts. It ends at `position`. */
  start = 0;
  position = 0;

  load(path: string): void {
    const file = ifFound(() => Deno.readFileSync(path)), buffer = this.buffer;
    const length = file && file.length > 4 ? new DataView(file.buffer, file.byteOffset).getInt32(0, true) : -1;
    if (length < 0) throw damagedWorkFile(path);
    buffer.length = this.position = 0;
    buffer.reserve(length);
    buffer.length = length;
    if (length > 0 && !decompressInto(file!.subarray(4), buffer.contents())) throw damagedWorkFile(path);
  }

  get isOver(): boolean {
    return this.position >= this.buffer.length;
  }

  word(): number {
    this.position = this.position + 4 | 0;
    return this.buffer.view.getInt32(this.position - 4 | 0, true);
  }

  double(): number {
    this.position = this.position + 8 | 0;
    return this.buffer.view.getFloat64(this.position - 8 | 0, true);
  }

  /** Moves past a string, and returns where it ends. */
  string(): number {
    const length = this.word();
    this.start = this.position;
    return this.position = this.position + length | 0;
  }
}
