/** What both origins of the stand-in Hub have in common. */
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { Refusal } from "./repo.ts";

export interface Call {
  origin: "hub" | "storage";
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string | number>;
  json?: unknown;
  body?: Uint8Array | string;
  /** Breaks the connection half way through the body, or at once if there is none. */
  isCut?: boolean;
}

export function refusalReply({ status, message, code }: Refusal): Reply {
  return {
    status,
    json: { error: message },
    headers: { "x-error-message": message, ...code && { "x-error-code": code } },
  };
}

export function rangeReply({ headers }: Call, content: Buffer, more: Reply["headers"]): Reply {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(headers.range ?? "") ?? [], size = content.length;
  if (first === undefined) return { headers: more, body: content };
  const start = first ? Number(first) : Math.max(0, size - Number(last));
  if (start >= size) return { status: 416, headers: { "content-range": `bytes */${size}` } };
  const body = content.subarray(start, first && last ? Number(last) + 1 : size);
  return {
    status: 206,
    headers: { ...more, "content-range": `bytes ${start}-${start + body.length - 1}/${size}` },
    body,
  };
}

export async function listen(origin: Call["origin"], answer: (call: Call) => Promise<Reply>) {
  async function respond(request: IncomingMessage, response: ServerResponse, body: Buffer) {
    const call = { origin, method: request.method!, url: new URL(request.url!, url), headers: request.headers, body };
    const { status = 200, headers, json, isCut, ...reply } = await answer(call);
    const content = json === undefined ? reply.body ?? "" : JSON.stringify(json);
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    if (isCut && bytes.length === 0) return request.socket.destroy();
    const type = json === undefined ? {} : { "content-type": "application/json" };
    response.writeHead(status, { ...type, "content-length": bytes.length, ...headers });
    if (isCut) response.write(bytes.subarray(0, bytes.length >> 1), () => request.socket.end());
    else response.end(bytes);
  }
  const server = createServer((request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk)).on("error", () => {});
    request.on("end", () => respond(request, response, Buffer.concat(chunks)));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return { url, close: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()) };
}
