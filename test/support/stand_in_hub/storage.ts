/** The stand-in's object store: a second origin, as strict as S3 is said to be. */
import { type Call, rangeReply, type Reply } from "./http.ts";
import { digest, type StandInRepo } from "./repo.ts";

const refuse = (status: number, code: string): Reply => ({ status, body: `<Error><Code>${code}</Code></Error>` });

export class Storage {
  url = "";
  bytesReceived = 0;
  bytesSent = 0;
  /** Requests that came with a token. There must never be one. */
  tokensSeen = 0;
  private signature = crypto.randomUUID();
  private parts = new Map<string, Buffer>();

  constructor(private repos: Map<string, StandInRepo>) {}

  /** Makes every address that was handed out invalid. */
  expire() {
    this.signature = crypto.randomUUID();
  }

  address(repo: StandInRepo, sha256: string, part?: number) {
    return `${this.url}/${repo.id}/${sha256}?${part ? `part=${part}&` : ""}signature=${this.signature}`;
  }

  uploadAction(repo: StandInRepo, sha256: string, size: number, partSize: number) {
    const href = this.address(repo, sha256);
    if (size <= partSize) return { href };
    const header: Record<string, string> = { chunk_size: String(partSize) };
    for (let part = Math.ceil(size / partSize); part >= 1; part--) {
      header[String(part).padStart(5, "0")] = this.address(repo, sha256, part);
    }
    return { href, header };
  }

  answer(call: Call): Reply {
    const { method, url, headers, body } = call, [, owner, name, sha256] = url.pathname.split("/");
    const repo = this.repos.get(`${owner}/${name}`)!, part = url.searchParams.get("part");
    if (headers.authorization) return this.tokensSeen++, refuse(400, "InvalidArgument");
    if (method === "PUT") this.bytesReceived += body.length;
    if (url.searchParams.get("signature") !== this.signature) return refuse(403, "AccessDenied");
    if (method === "GET" || method === "HEAD") {
      const reply = rangeReply(call, repo.objects.get(sha256)!, { etag: `"${sha256.slice(32)}"` });
      if (method === "GET") this.bytesSent += reply.body?.length ?? 0;
      return reply;
    }
    if (!headers["content-length"]) return refuse(501, "NotImplemented");
    if (part) {
      const etag = `"${crypto.randomUUID()}"`;
      this.parts.set(`${part} ${etag}`, body);
      return { headers: { etag } };
    }
    const content = method === "PUT" ? body : this.join(JSON.parse(String(body)).parts);
    if (digest("sha256", content) !== sha256) return refuse(400, "BadDigest");
    repo.objects.set(sha256, content);
    return {};
  }

  private join(parts: { partNumber: number; etag: string }[]) {
    const keys = parts.map(({ partNumber, etag }) => `${partNumber} ${etag}`);
    const content = Buffer.concat(keys.map((key) => this.parts.get(key) ?? Buffer.alloc(0)));
    keys.forEach((key) => this.parts.delete(key));
    return content;
  }
}
