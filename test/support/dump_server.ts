/** A loopback server of files, as dumps.wikimedia.org is, with faults on demand. */
import { createHash } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";

/** Settings that keep retries and stalls short. */
export const HURRIED = { WIKIMILL_RETRIES: "8", WIKIMILL_RETRY_DELAY: "0.002", WIKIMILL_STALL_TIMEOUT: "3" };

/** Applies them to this process. */
export function hurry() {
  for (const [name, value] of Object.entries(HURRIED)) Deno.env.set(name, value);
}

export interface Seen {
  path: string;
  /** The first byte asked for. */
  start: number;
  headers: IncomingMessage["headers"];
}

/** An answer with this status; or the right answer, but cut or stalled half way, or whole in spite of `Range`. */
export type Fault = { status: number; headers?: Record<string, string> } | "cut" | "stall" | "ignore-range";

export function md5(bytes: Uint8Array) {
  return createHash("md5").update(bytes).digest("hex");
}

export class DumpServer {
  url = "";
  requests: Seen[] = [];
  bytesSent = 0;
  mostAtOnce = 0;
  /** Whether answers carry an ETag. */
  hasVersions = true;
  /** Called before each answer. It may also change the files, or kill the client. */
  fault: (request: Seen) => Fault | undefined | void | Promise<Fault | undefined | void> = () => {};
  private files = new Map<string, { bytes: Uint8Array; etag: string }>();
  private atOnce = 0;
  private server = createServer((request, response) => this.answer(request, response));

  static async start() {
    const dumps = new DumpServer();
    await new Promise<void>((resolve) => dumps.server.listen(0, "127.0.0.1", resolve));
    dumps.url = `http://127.0.0.1:${(dumps.server.address() as { port: number }).port}`;
    return dumps;
  }

  /** Serves `content` at `path`, and gives its address. */
  put(path: string, content: Uint8Array | string) {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    this.files.set(path, { bytes, etag: `"${crypto.randomUUID()}"` });
    return this.url + path;
  }

  /** Serves a dump and its checksums where Wikimedia has them, below `url`. */
  putRelease(release: string, format: "gz" | "bz2", bytes: Uint8Array, digest = md5(bytes)) {
    const name = `wikidata-${release}-all.json.${format}`;
    this.put(`/${release}/wikidata-${release}-md5sums.txt`, `${"0".repeat(32)}  other.ttl.gz\n${digest}  ${name}\n`);
    return this.put(`/${release}/${name}`, bytes);
  }

  [Symbol.asyncDispose]() {
    return new Promise<void>((resolve) => this.server.close(() => resolve()).closeAllConnections());
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const { headers } = request, path = new URL(request.url!, this.url).pathname;
    const range = /^bytes=(\d+)-(\d*)$/.exec(headers.range ?? "");
    const seen = { path, start: Number(range?.[1] ?? 0), headers };
    this.requests.push(seen);
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.atOnce);
    const fault = await this.fault(seen);
    this.atOnce--;

    if (!/^\S+\/\S+ \(.+\)/.test(headers["user-agent"] ?? "")) return response.writeHead(403).end();
    if (typeof fault === "object") return response.writeHead(fault.status, fault.headers).end("<html>Sorry</html>");
    const file = this.files.get(path);
    if (!file) return this.list(path, response);

    const size = file.bytes.length, isRanged = range && fault !== "ignore-range";
    if (isRanged && seen.start >= size) return response.writeHead(416, { "content-range": `bytes */${size}` }).end();
    const body = isRanged ? file.bytes.subarray(seen.start, range[2] ? Number(range[2]) + 1 : size) : file.bytes;
    response.writeHead(isRanged ? 206 : 200, {
      "content-length": body.length,
      ...this.hasVersions && { etag: file.etag },
      ...isRanged && { "content-range": `bytes ${seen.start}-${seen.start + body.length - 1}/${size}` },
    });
    const sent = fault === "cut" || fault === "stall" ? body.subarray(0, body.length >> 1) : body;
    this.bytesSent += sent.length;
    if (sent === body) response.end(body);
    else response.write(sent, () => fault === "cut" && request.socket.end());
  }

  private list(folder: string, response: ServerResponse) {
    const below = [...this.files.keys()].filter((path) => folder.endsWith("/") && path.startsWith(folder));
    const names = new Set(below.map((path) => /^[^/]*\/?/.exec(path.slice(folder.length))![0]));
    if (names.size === 0) return response.writeHead(404).end("<html>Not found</html>");
    response.end(`<html><pre>${["../", ...names].map((name) => `<a href="${name}">${name}</a>\n`).join("")}</pre>`);
  }
}
