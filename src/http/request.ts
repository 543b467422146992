/** Requests whose answers fit in memory. */
import { Buffer } from "node:buffer";
import { STATUS_CODES } from "node:http";
import { UserError } from "../work/errors.ts";
import { formatBytes, MIB } from "../work/units.ts";
import { type Exchange, exchange, isStreamed, type RequestOptions } from "./exchange.ts";
import { retryAfter, retrying, TransientError } from "./retry.ts";
import { displayUrl, parseUrl } from "./url.ts";

const MAX_ANSWER_BYTES = 256 * MIB;
const TRANSIENT_STATUSES = [408, 429, 500, 502, 503, 504];

/** A whole answer, so reading it cannot fail. */
export interface Answer extends Pick<Exchange, "status" | "ok" | "headers" | "url"> {
  bytes: Uint8Array<ArrayBuffer>;
  text(): string;
}

/** For a request that may be repeated. Retries faults that pass, and resolves with any other status. */
export function request(url: string | URL, options: RequestOptions = {}): Promise<Answer> {
  return retrying(async () => rejectTransient(await send(url, options)), options.signal);
}

/** For a request that must not be repeated blindly. Resolves with any status. */
export async function requestOnce(url: string | URL, options: RequestOptions = {}): Promise<Answer> {
  if (options.body === undefined || isStreamed(options.body)) return await send(url, options);
  // When a kept-alive connection breaks, `fetch` silently sends the request again, unless its body is a stream.
  const encoded = new Request(parseUrl(url), { ...options, body: options.body }), bytes = await encoded.bytes();
  const body = { size: bytes.length, chunks: () => [bytes] };
  return await send(url, { ...options, headers: encoded.headers, body });
}

/** One attempt, which the runtime repeats at once if a kept-alive connection turns out to have been closed. */
export async function send(url: string | URL, options: RequestOptions): Promise<Answer> {
  using answer = await exchange(url, options);
  return await readAnswer(answer);
}

async function readAnswer(answer: Exchange): Promise<Answer> {
  const { status, ok, headers, url } = answer, chunks: Uint8Array[] = [];
  for (let length = 0, chunk; (chunk = await answer.read());) {
    chunks.push(chunk);
    if ((length += chunk.length) <= MAX_ANSWER_BYTES) continue;
    throw new UserError(`${displayUrl(url)} answered with over ${formatBytes(MAX_ANSWER_BYTES)}. Check the address.`);
  }
  const bytes = Buffer.concat(chunks);
  return { status, ok, headers, url, bytes, text: () => new TextDecoder().decode(bytes) };
}

export function isTransient(status: number): boolean {
  return TRANSIENT_STATUSES.includes(status);
}

/** Throws a `TransientError` if the status is one that passes. */
export function rejectTransient<Head extends Pick<Exchange, "status" | "headers" | "url">>(answer: Head): Head {
  if (isTransient(answer.status)) throw new TransientError(describeStatus(answer), retryAfter(answer.headers));
  return answer;
}

/** "https://example.org/a answered 404 Not Found". */
export function describeStatus({ url, status }: Pick<Exchange, "status" | "url">): string {
  return `${displayUrl(url)} answered ${status} ${STATUS_CODES[status] ?? ""}`.trimEnd();
}
