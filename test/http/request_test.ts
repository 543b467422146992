import assert from "node:assert/strict";
import { createServer, type RequestListener } from "node:http";
import { request, requestOnce } from "../../src/http/request.ts";
import { retryAfter } from "../../src/http/retry.ts";
import { hurry } from "../support/dump_server.ts";

hurry();

/** Answers the nth request with the nth handler, and later ones with the last. */
async function serve(...handlers: RequestListener[]) {
  const seen: { time: number; headers: Record<string, unknown> }[] = [];
  const server = createServer((incoming, response) => {
    handlers[Math.min(seen.length, handlers.length - 1)](incoming, response);
    seen.push({ time: performance.now(), headers: incoming.headers });
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}/path`,
    seen,
    [Symbol.asyncDispose]: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

Deno.test("request outlasts a 503, a reset, a cut body and stalls, and says who it is", async () => {
  await using server = await serve(
    (_, response) => response.writeHead(503).end("<html>"),
    (incoming) => incoming.socket.destroy(),
    (incoming, response) => response.writeHead(200, { "content-length": 9 }).write("a", () => incoming.socket.end()),
    () => {},
    (_, response) => response.writeHead(200, { "content-length": 9 }).write("a"),
    (_, response) => response.end("whole"),
  );
  assert.equal((await request(server.url)).text(), "whole");
  assert.equal(server.seen.length, 6);
  assert.match(String(server.seen[0].headers["user-agent"]), /^wikimill\/\d\S+ \(.+\)/);
});

Deno.test("request waits as long as Retry-After says, and does not repeat a 404", async () => {
  await using server = await serve(
    (_, response) => response.writeHead(429, { "retry-after": "1" }).end(),
    (_, response) => response.writeHead(404).end(),
  );
  assert.equal((await request(server.url)).status, 404);
  assert.equal(server.seen.length, 2);
  assert.ok(server.seen[1].time - server.seen[0].time > 990);
});

Deno.test("request gives up in the end, and keeps the query out of the message", async () => {
  for (
    const handler of [(incoming) => incoming.socket.destroy(), (_, r) => r.writeHead(502).end()] as RequestListener[]
  ) {
    await using server = await serve(handler);
    await assert.rejects(request(`${server.url}?signature=secret`), ({ name, message }: Error) => {
      assert.doesNotMatch(message, /secret/);
      return name === "UserError" && message.includes(server.url) && /Gave up after 9 attempts/.test(message);
    });
  }
});

Deno.test("a streamed body is sent with its length, and afresh on a retry", async () => {
  await using server = await serve(
    (incoming, response) => incoming.resume().on("end", () => response.writeHead(500).end()),
    (incoming, response) => incoming.pipe(response),
  );
  async function* chunks() {
    for (const text of ["one ", "two"]) yield new TextEncoder().encode(text);
  }
  assert.equal((await request(server.url, { method: "PUT", body: { size: 7, chunks } })).text(), "one two");
  assert.equal(server.seen[1].headers["content-length"], "7");
});

Deno.test("retryAfter reads seconds and dates, and takes anything else as no wait", () => {
  const date = "Tue, 05 Jan 2027 04:00:00 GMT";
  const cases = {
    "120": 120,
    "Tue, 05 Jan 2027 04:01:30 GMT": 90,
    "Tue, 05 Jan 2027 03:00:00 GMT": 0,
    "-5": 0,
    soon: 0,
  };
  for (const [value, seconds] of Object.entries(cases)) {
    assert.equal(retryAfter(new Headers({ "retry-after": value, date })), seconds);
  }
  assert.equal(retryAfter(new Headers()), 0);
});

Deno.test("requestOnce sends a body once, even on a connection that was kept alive", async () => {
  for (const body of ["text", new URLSearchParams({ a: "é" })]) {
    await using server = await serve((_, response) => response.end(), (incoming) => incoming.socket.destroy());
    await requestOnce(server.url);
    await assert.rejects(requestOnce(server.url, { method: "POST", body }), /Cannot reach/);
    assert.equal(server.seen.length, 2);
    assert.match(String(server.seen[1].headers["content-type"]), body === "text" ? /^text/ : /form-urlencoded/);
  }
});
