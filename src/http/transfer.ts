/** Reading a file on a server, or a range of it, without ever joining parts of two versions. */
import { UserError } from "../work/errors.ts";
import { type Exchange, exchange, type RequestOptions } from "./exchange.ts";
import { describeStatus, rejectTransient } from "./request.ts";
import { retrying, TransientError } from "./retry.ts";
import { displayUrl } from "./url.ts";

/** A file whose server tells its size and version. */
export interface RemoteFile {
  bytes: number;
  /** Changes whenever the content does. */
  version: string;
  acceptsRanges: boolean;
}

/** An address whose content cannot change needs no version. */
type KnownFile = Omit<RemoteFile, "version"> & Partial<RemoteFile>;

export type TransferOptions = Pick<RequestOptions, "headers" | "signal">;

const NO_ACCESS = "Check that you have access to it";
const REMEDIES: Record<number, string> = {
  401: NO_ACCESS,
  403: `${NO_ACCESS}. Wikimedia also refuses clients that it cannot reach: put your address in WIKIMILL_CONTACT`,
};

/** Gives undefined if the server tells no size or no version. Such a file can be read only in one go, like a pipe. */
export function probeUrl(url: string, options: TransferOptions = {}): Promise<RemoteFile | undefined> {
  return retrying(async () => {
    using answer = await get(url, "bytes=0-0", options);
    // A body that is read to its end leaves the connection open for the next request.
    if (answer.status === 206) { while (await answer.read()); }
    return describeFile(answer);
  }, options.signal);
}

export function changedError(url: string): UserError {
  return new UserError(
    `${displayUrl(url)} has changed on the server since reading began, so the parts cannot be joined. Start afresh.`,
  );
}

/** The bytes from `start` to `end` over one connection at a time. After a fault it carries on where it was. */
export class Transfer implements Disposable {
  private answer?: Exchange;
  /** Where in the file the answer has got to. It is behind `position` if the server takes no ranges. */
  private received = 0;

  constructor(
    private readonly url: string,
    private readonly file: KnownFile | undefined,
    private position = 0,
    private readonly end = file?.bytes ?? Infinity,
    private readonly options: TransferOptions = {},
  ) {}

  /** The next bytes, or undefined at the end. */
  read(): Promise<Uint8Array | undefined> {
    return retrying(async () => {
      try {
        return await this.readOnce();
      } catch (error) {
        this[Symbol.dispose]();
        if (!(error instanceof TransientError) || this.file || this.position === 0) throw error;
        throw new UserError(
          `${error.message}. The server does not tell whether the file is still the same, so reading cannot ` +
            "carry on from there. Run the same command again.",
        );
      }
    }, this.options.signal);
  }

  /** For a transfer whose end is known. */
  async readAll(): Promise<Uint8Array<ArrayBuffer>> {
    const start = this.position, bytes = new Uint8Array(this.end - start);
    for await (const chunk of this) bytes.set(chunk, this.position - chunk.length - start);
    return bytes;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    using _ = this;
    for (let chunk; (chunk = await this.read());) yield chunk;
  }

  [Symbol.dispose](): void {
    this.answer?.[Symbol.dispose]();
    this.answer = undefined;
  }

  private async readOnce(): Promise<Uint8Array | undefined> {
    if (this.position >= this.end) {
      // Seeing the body's end hands the connection back for reuse.
      await this.answer?.read().catch(() => {});
      return undefined;
    }
    const answer = this.answer ?? await this.open();
    for (let chunk; (chunk = await answer.read());) {
      const wanted = chunk.subarray(this.position - this.received, this.end - this.received);
      this.received += chunk.length;
      this.position += wanted.length;
      if (wanted.length > 0) return wanted;
    }
    if (this.file) throw new TransientError(`${displayUrl(this.url)} broke off at byte ${this.position}`);
  }

  private async open(): Promise<Exchange> {
    const { url, file, position } = this;
    const range = file?.acceptsRanges ? `bytes=${position}-${this.end - 1}` : undefined;
    const answer = this.answer = await get(url, range, this.options);
    if (file?.version && describeFile(answer)?.version !== file.version) throw changedError(url);
    this.received = contentRange(answer)?.start ?? 0;
    if (this.received !== (range ? position : 0)) {
      throw new TransientError(`${displayUrl(url)} did not answer with the range that was asked for`);
    }
    return answer;
  }
}

async function get(url: string, range: string | undefined, options: TransferOptions): Promise<Exchange> {
  const headers = new Headers(options.headers);
  headers.set("accept-encoding", "identity");
  if (range) headers.set("range", range);
  const answer = await exchange(url, { ...options, headers });
  if (answer.ok || (range && answer.status === 416)) return answer;
  answer[Symbol.dispose]();
  rejectTransient(answer);
  throw new UserError(`${describeStatus(answer)}. ${REMEDIES[answer.status] ?? "Check the address"}.`);
}

function describeFile(answer: Exchange): RemoteFile | undefined {
  const { headers, status } = answer, acceptsRanges = status === 206;
  const bytes = status === 200 ? Number(headers.get("content-length") ?? NaN) : contentRange(answer)?.total ?? NaN;
  const mark = headers.get("etag") ?? headers.get("last-modified");
  return mark && Number.isSafeInteger(bytes) ? { bytes, version: `${bytes} ${mark}`, acceptsRanges } : undefined;
}

function contentRange({ status, headers }: Exchange): { start: number; total: number } | undefined {
  const match = status === 206 && /^bytes (\d+)-\d+\/(\d+)$/i.exec(headers.get("content-range") ?? "");
  return match ? { start: Number(match[1]), total: Number(match[2]) } : undefined;
}
