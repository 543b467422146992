/** What the real Hub is known to do to a client, for `StandInHub.fault`. */
import type { Call, Reply, StandInHub } from "../stand_in_hub.ts";

type Fault = (call: Call, proceed: () => Reply, hub: StandInHub) => Reply | false | undefined;

const is = ({ method, url }: Call, pattern: RegExp) => pattern.test(`${method} ${url.pathname}`);
const landsButFails = (pattern: RegExp): Fault => (call, proceed) =>
  is(call, pattern) && (proceed(), { status: 504, body: "<html>Gateway Time-out</html>" });
const repoOf = ({ url }: Call, hub: StandInHub) => hub.repos.get(url.pathname.split("/").slice(3, 5).join("/"))!;

/** Each gives a reply only for a request that it applies to. */
export const FAULTS: Record<string, Fault> = {
  requestQuota: (call) =>
    is(call, /^GET .*\/tree\//) &&
    { status: 429, headers: { ratelimit: '"api";r=0;t=0' }, json: { error: "Slow down" } },
  commitQuota: (call) =>
    is(call, /\/commit\//) &&
    { status: 429, json: { error: "You have exceeded the limit for commits. You can retry this action in 1 second." } },
  htmlError: (call) => is(call, /\/revision\//) && { status: 502, body: "<html>Bad Gateway</html>" },
  createRace: (call) =>
    is(call, /repos\/create/) && { status: 409, json: { error: "Another conflicting operation is in progress" } },
  commitLands: landsButFails(/\/commit\/build/),
  promotionLands: landsButFails(/\/commit\/main/),
  tagLands: landsButFails(/^POST .*\/tag\//),
  branchDeletionLands: landsButFails(/^DELETE .*\/branch\//),
  cutUpload: (call) => is(call, /^PUT/) && { isCut: true },
  cutDownload: (call, proceed) => call.origin === "storage" && is(call, /^GET/) && { ...proceed(), isCut: true },
  expiredAddress: (call, proceed, hub) => is(call, /^PUT/) && (hub.storage.expire(), proceed()),
  objectError: (call) => {
    if (!is(call, /objects\/batch/)) return;
    const error = { code: 500, message: "Storage is busy" };
    return { json: { objects: JSON.parse(String(call.body)).objects.map((object: object) => ({ ...object, error })) } };
  },
  lostObject: (call, proceed, hub) => {
    if (!is(call, /\/commit\/build/)) return;
    const repo = repoOf(call, hub), oid = /"oid":"(\w+)"/.exec(String(call.body))?.[1];
    const isNamed = [...repo.commits.values()].some(({ tree }) => tree.values().some(({ sha256 }) => sha256 === oid));
    return oid !== undefined && !isNamed && (repo.objects.delete(oid), proceed());
  },
  otherWriter: (call, proceed, hub) =>
    is(call, /\/commit\/main/) && (repoOf(call, hub).put({ "NOTES.txt": "by someone else" }), proceed()),
};

/** Has each fault strike once. Gives the names of those that have not struck yet. */
export function injectOnce(hub: StandInHub, names = Object.keys(FAULTS)) {
  const waiting = new Set(names);
  hub.fault = (call, proceed) => {
    for (const name of waiting) {
      const reply = FAULTS[name](call, proceed, hub);
      if (reply) return waiting.delete(name), reply;
    }
  };
  return waiting;
}
