/** Reading files. Each is named by its commit, so it cannot change meanwhile. */
import { dirname } from "node:path";
import { Transfer } from "../http/transfer.ts";
import type { RandomFile } from "../parquet/read/random_file.ts";
import { UserError } from "../work/errors.ts";
import { fileChunks } from "../work/file_chunks.ts";
import { ifFound, remove, writeAll } from "../work/files.ts";
import { KIB } from "../work/units.ts";
import { isContentOf } from "./digest.ts";
import type { HubFile, Repo } from "./repo.ts";

/** A request takes about as long as receiving this much. */
const GAP_BYTES = 64 * KIB;

/** A file of a snapshot. It also serves as hyparquet's `AsyncBuffer`. */
export class RemoteFile {
  readonly url: string;
  readonly byteLength: number;

  constructor(private readonly repo: Repo, commit: string, readonly file: HubFile) {
    this.url = `${repo.url}/resolve/${commit}/${file.path.split("/").map(encodeURIComponent).join("/")}`;
    this.byteLength = file.bytes;
  }

  /** One range. Only a whole file can be verified. */
  async slice(start: number, end = this.byteLength): Promise<ArrayBuffer> {
    return (await this.transfer(start, Math.min(end, this.byteLength)).readAll()).buffer;
  }

  /** For the Parquet reader. */
  inPieces(): RandomFile {
    return {
      name: this.url,
      gapBytes: GAP_BYTES,
      size: () => this.byteLength,
      read: async (offset, length) => new Uint8Array(await this.slice(offset, offset + length)),
    };
  }

  /** The whole file, verified. */
  async read(): Promise<Uint8Array<ArrayBuffer>> {
    const content = new Uint8Array(await this.slice(0));
    if (!await isContentOf(this.file, [content])) throw this.damaged();
    return content;
  }

  /**
   * Saves it as `target`, which appears only once it is verified, and replaces what is there. A download that was
   * interrupted carries on from `{target}.part`. `onBytes` is told of each piece, those from before included.
   */
  async download(target: string, onBytes: (count: number) => void = () => {}): Promise<void> {
    const partial = `${target}.part`, held = ifFound(() => Deno.statSync(partial).size) ?? 0;
    Deno.mkdirSync(dirname(target), { recursive: true });
    if (await isContentOf(this.file, this.complete(partial, held, onBytes))) return Deno.renameSync(partial, target);
    remove(partial);
    if (held === 0) throw this.damaged();
    // What was there belonged to another version.
    onBytes(-Math.max(held, this.byteLength));
    await this.download(target, onBytes);
  }

  /** Yields what `partial` holds, then the rest as it is appended. */
  private async *complete(partial: string, held: number, onBytes: (count: number) => void): AsyncGenerator<Uint8Array> {
    using output = Deno.openSync(partial, { create: true, append: true });
    yield* fileChunks(partial);
    onBytes(held);
    for await (const chunk of this.transfer(held, this.byteLength)) {
      writeAll(output, partial, chunk);
      onBytes(chunk.length);
      yield chunk;
    }
    await output.syncData();
  }

  private transfer(start: number, end: number): Transfer {
    const headers = this.repo.hub.headersFor(this.url);
    return new Transfer(this.url, { bytes: this.byteLength, acceptsRanges: true }, start, end, { headers });
  }

  private damaged(): UserError {
    return new UserError(`${this.url} does not have the checksum that the Hub lists. Run the same command again.`);
  }
}
