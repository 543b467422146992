import assert from "node:assert/strict";
import { lacksRecordings, replay } from "./recordings.ts";
import { remote, Server } from "./standin/server.ts";
import type { Json } from "./standin/values.ts";
import { StandIn } from "./standin/wiki.ts";

/** What the stand-in does not reproduce: hashes, page ids, clock times, and prose. */
const IGNORED = ["hash", "pageid", "ns", "modified", "timestamp", "userid", "lguserid", "reason", "time"];
const UUID = /[\dA-F-]{36}$/;

Deno.test("the stand-in answers the recorded requests as the real wiki did", { ignore: lacksRecordings }, async () => {
  const wiki = new StandIn(), uuids = new Map<string, string>();
  await using server = await Server.start(wiki.handle.bind(wiki));
  let count = 0;
  for await (const { exchange: { seq, note, response }, answer } of replay(wiki, remote(server.endpoint), uuids)) {
    const [actual, expected] = [answer.body, response.body], where = `exchange ${seq}, ${note}`;
    count++;
    assert.equal(answer.headers.get("retry-after") ?? undefined, response.headers["retry-after"], where);
    assert.deepEqual(verdict(actual), verdict(expected), `${where}: ${JSON.stringify(verdict(actual))}`);
    if (actual.query?.general || actual.query?.wbcontentlanguages || actual.query?.userinfo || actual.paraminfo) {
      assertPartOf(actual, expected, where);
      continue;
    }
    for (const part of ["entity", "entities", "query", "login"]) {
      learnIds(actual[part], expected[part], uuids);
      const [ours, theirs] = [comparable(actual[part], new Map()), comparable(expected[part], uuids)];
      assert.deepEqual(ours, theirs, `${where}:\n${JSON.stringify(ours)}\n${JSON.stringify(theirs)}`);
    }
  }
  assert.equal(count, 295);
});

function verdict({ error, errors, warnings }: Json) {
  const { code, messages = errors?.[0].data.messages } = error ?? errors?.[0] ?? {};
  const names = (list: Json[] = []) => [...new Set(list.map(({ name }) => name))];
  return { code, messages: names(messages), warnings: names(warnings?.wbeditentity?.messages) };
}

/** For long lists, of which the stand-in has a few members. */
function assertPartOf(part: Json, whole: Json, where: string): void {
  if (typeof part !== "object") return assert.equal(part, whole, where);
  for (const [key, member] of Object.entries<Json>(part)) {
    if (key === "time") continue;
    const other = Array.isArray(part)
      ? whole.find((one: Json) => (one.name ?? one) === (member.name ?? member))
      : whole[key];
    assertPartOf(member, other, `${where}, ${key}`);
  }
}

function learnIds(actual: Json, expected: Json, uuids: Map<string, string>) {
  if (!actual || !expected || typeof expected !== "object") return;
  const [ours, theirs] = [actual, expected].map(({ id }) => UUID.exec(id)?.[0]);
  if (ours && theirs && !uuids.has(theirs)) uuids.set(theirs, ours);
  for (const key of Object.keys(expected)) learnIds(actual[key], expected[key], uuids);
}

function comparable(json: Json, uuids: Map<string, string>) {
  return JSON.parse(JSON.stringify(json ?? null), function (key, value) {
    if (IGNORED.includes(key) && !("calendarmodel" in this)) return undefined;
    if (/token$/.test(key)) return value === "+\\" ? "anonymous" : value.endsWith("+\\");
    return key === "id" ? value.replace(UUID, (uuid: string) => uuids.get(uuid) ?? uuid) : value;
  });
}
