/** One request and its answer, sent once. */
import config from "../../deno.json" with { type: "json" };
import { UserError } from "../work/errors.ts";
import { formatSeconds } from "../work/units.ts";
import { patience } from "./patience.ts";
import { TransientError } from "./retry.ts";
import { displayUrl, parseUrl } from "./url.ts";

/** A body that is read as it is sent, afresh for each attempt. */
export interface StreamedBody {
  size: number;
  chunks(): AsyncIterable<Uint8Array<ArrayBuffer>> | Iterable<Uint8Array<ArrayBuffer>>;
}

export interface RequestOptions extends Pick<RequestInit, "method" | "headers" | "redirect"> {
  body?: string | Uint8Array<ArrayBuffer> | URLSearchParams | FormData | StreamedBody;
  signal?: AbortSignal;
}

/** An answer whose body is still to come. Disposing of it drops the rest. */
export interface Exchange extends Pick<Response, "status" | "ok" | "headers" | "url">, Disposable {
  /** The next bytes of the body, or undefined at its end. */
  read(): Promise<Uint8Array | undefined>;
}

export function isStreamed(body: RequestOptions["body"]): body is StreamedBody {
  return typeof body === "object" && "chunks" in body;
}

/** Wikimedia refuses a library's default, and asks for a way to reach the operator. */
export function userAgent(): string {
  const contact = Deno.env.get("WIKIMILL_CONTACT")?.replace(/[^ -~]+/g, " ").trim();
  return `wikimill/${config.version} (${contact || "bulk tool for Wikimedia data"}) Deno/${Deno.version.deno}`;
}

/** Resolves with any status. A network fault or a stall, here or in `read`, is a `TransientError`. */
export async function exchange(address: string | URL, options: RequestOptions = {}): Promise<Exchange> {
  const url = parseUrl(address), { stallTimeout } = patience(), stop = new AbortController();
  const abort = (): void => stop.abort();
  options.signal?.throwIfAborted();

  // The clock runs only while the server is waited for, so a slow reader is no stall.
  let timer: ReturnType<typeof setTimeout> | undefined;
  function restartClock(): void {
    clearTimeout(timer);
    timer = setTimeout(abort, stallTimeout * 1000);
  }
  async function watch<Result>(step: Promise<Result>): Promise<Result> {
    restartClock();
    options.signal?.addEventListener("abort", abort);
    try {
      return await step;
    } catch (error) {
      options.signal?.throwIfAborted();
      if (!stop.signal.aborted) throw networkFault(url, error as Error);
      throw new TransientError(`${displayUrl(url)} was silent for ${formatSeconds(stallTimeout)}`);
    } finally {
      clearTimeout(timer);
      timer = undefined;
      options.signal?.removeEventListener("abort", abort);
    }
  }

  const headers = new Headers(options.headers);
  if (!headers.has("user-agent")) headers.set("user-agent", userAgent());
  const body = isStreamed(options.body)
    ? new SizedStream(options.body, () => timer !== undefined && restartClock())
    : options.body;
  const response = await watch(fetch(url, { ...options, headers, body, signal: stop.signal }));
  const reader = response.body?.getReader();
  return {
    status: response.status,
    ok: response.ok,
    headers: response.headers,
    url: response.url,
    read: async () => reader && (await watch(reader.read())).value,
    [Symbol.dispose]: () => void reader?.cancel().catch(() => {}),
  };
}

/** `fetch` sends a stream chunked, which object stores refuse. For a Blob it sends a Content-Length. */
class SizedStream extends Blob {
  constructor(private readonly body: StreamedBody, private readonly onChunk: () => void) {
    super();
  }

  override get size(): number {
    return this.body.size;
  }

  override stream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    const { body, onChunk } = this;
    return ReadableStream.from(async function* () {
      for await (const chunk of body.chunks()) {
        onChunk();
        yield chunk;
      }
    }());
  }
}

function networkFault(url: URL, error: Error): UserError {
  // The runtime's text quotes the whole address, signature included.
  const text = (error.cause instanceof Error ? error.cause : error).message;
  const cause = text.replace(/^.*https?:\/\/\S+(?: \(\S+\))?:? ?/s, "") || "the connection failed";
  if (/certificate|redirects|port.*blocked/i.test(cause)) {
    return new UserError(`Cannot reach ${displayUrl(url)}: ${cause}. Check the address.`);
  }
  return new TransientError(`Cannot reach ${displayUrl(url)}: ${cause}`);
}
