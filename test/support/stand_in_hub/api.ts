/** The stand-in's answers at the Hub's own origin. */
import type { StandInHub } from "../stand_in_hub.ts";
import { type Call, rangeReply, type Reply } from "./http.ts";
import { Refusal, type StandInRepo } from "./repo.ts";

interface Context extends Call {
  hub: StandInHub;
  repo: StandInRepo;
  /** The decoded segments after the action: a revision or name, then a path. */
  name: string;
  path: string;
}

const REPO_PATH = /^(?:\/api)?\/datasets\/([^/]+\/[^/]+?)(?:\.git)?(?:\/([^/]+)(?:\/([^/]+)(?:\/(.*))?)?)?$/;
const parse = ({ body }: Call) => JSON.parse(String(body) || "{}");

const ACTIONS: Record<string, (context: Context) => Reply> = {
  "GET revision": ({ repo, name }) => {
    const siblings = [...repo.tree(name || "main").keys()].map((rfilename) => ({ rfilename }));
    return { json: { id: repo.id, sha: repo.resolve(name || "main"), private: repo.isPrivate, siblings } };
  },
  "GET auth-check": () => ({}),
  "GET refs": ({ repo }) => ({
    json: {
      branches: [...repo.branches].map(([name, id]) => ({ name, ref: `refs/heads/${name}`, targetCommit: id })),
      tags: [...repo.tags].map(([name, { id }]) => ({ name, ref: `refs/tags/${name}`, targetCommit: id })),
      converts: [],
    },
  }),
  "GET commits": ({ repo, name }) => ({
    json: repo.history(name).map((commit) => ({ ...commit, message: "", authors: [], date: new Date(0) })),
  }),
  "GET tree": ({ hub, repo, name, path, url }) => {
    const entries = repo.entries(name, path, /^true$/i.test(url.searchParams.get("recursive") ?? ""));
    const start = Number(url.searchParams.get("cursor")), end = start + hub.pageSize, next = new URL(url);
    next.searchParams.set("cursor", String(end));
    return {
      json: entries.slice(start, end),
      headers: end < entries.length ? { link: `<${next}>; rel="next"` } : undefined,
    };
  },
  "POST paths-info": (context) => {
    const isForm = context.headers["content-type"]?.includes("form");
    const paths = isForm ? new URLSearchParams(String(context.body)).getAll("paths") : parse(context).paths;
    const entries = context.repo.entries(context.name, "", true) as { path: string }[];
    return { json: entries.filter(({ path }) => paths.includes(path)) };
  },
  "GET resolve": (context) => {
    const { hub, repo, name, path } = context, file = repo.tree(name).get(path);
    if (!file) throw new Refusal(404, "Entry not found", "EntryNotFound");
    const headers = { "x-repo-commit": repo.resolve(name) }, { sha256, content, oid } = file;
    if (!sha256) return rangeReply(context, content, { ...headers, etag: `"${oid}"` });
    const linked = { "x-linked-etag": `"${sha256}"`, "x-linked-size": content.length };
    return { status: 302, headers: { ...headers, ...linked, location: hub.storage.address(repo, sha256) } };
  },
  "POST branch": (context) => {
    const { repo, name } = context;
    if (repo.branches.has(name)) throw new Refusal(409, "Reference already exists");
    repo.branches.set(name, repo.resolve(parse(context).startingPoint ?? "main"));
    return {};
  },
  "DELETE branch": ({ repo, name }) => {
    if (name === "main") throw new Refusal(400, "Cannot delete the default branch");
    if (!repo.branches.delete(name)) throw new Refusal(404, `Invalid rev id: ${name}`);
    return {};
  },
  "POST tag": (context) => (context.repo.tag(parse(context).tag, context.name), {}),
  "DELETE tag": ({ repo, name }) => {
    if (!repo.tags.delete(name)) throw new Refusal(404, `Invalid rev id: ${name}`, "RevisionNotFound");
    return {};
  },
  "POST preupload": (context) => {
    const mode = (path: string) => path.endsWith(".parquet") ? "lfs" : "regular";
    const files = parse(context).files as { path: string }[];
    return { json: { files: files.map(({ path }) => ({ path, uploadMode: mode(path), shouldIgnore: false })) } };
  },
  "POST info": (context) => {
    const { hub, repo } = context, objects = parse(context).objects as { oid: string; size: number }[];
    if (objects.length > 256) throw new Refusal(413, "Too many objects");
    const actions = (oid: string, size: number) =>
      repo.objects.has(oid) ? undefined : { upload: hub.storage.uploadAction(repo, oid, size, hub.partSize) };
    return { json: { objects: objects.map(({ oid, size }) => ({ oid, size, actions: actions(oid, size) })) } };
  },
  "POST commit": ({ hub, repo, name, body }) => {
    const commitOid = repo.commit(name, String(body), hub.maxOperations);
    return { json: { success: true, commitOid, commitUrl: `${hub.url}/datasets/${repo.id}/commit/${commitOid}` } };
  },
};

export function answerApi(hub: StandInHub, call: Call): Reply {
  const { url, headers } = call, method = call.method === "HEAD" ? "GET" : call.method;
  const account = hub.accounts.get(headers.authorization?.replace(/^Bearer /, "") ?? "");
  if (!account && (headers.authorization || !url.pathname.includes("/datasets/"))) {
    throw new Refusal(401, "Invalid credentials in Authorization header");
  }
  const isMember = (owner: string) => account?.name === owner || account?.orgs.includes(owner);
  function requireWrite(owner: string) {
    if (account?.role !== "write" || !isMember(owner)) {
      throw new Refusal(account ? 403 : 401, "You don't have the rights");
    }
  }

  if (url.pathname === "/api/whoami-v2") {
    const { name, orgs, role } = account!, auth = { type: "access_token", accessToken: { role } };
    return { json: { type: "user", name, orgs: orgs.map((name) => ({ name })), auth } };
  }
  if (url.pathname === "/api/validate-yaml") return { json: {} };
  if (url.pathname === "/api/repos/create") {
    const { name, organization, visibility, private: isPrivate } = parse(call), owner = organization ?? account!.name;
    requireWrite(owner);
    const id = `${owner}/${name}`, page = `${hub.url}/datasets/${id}`;
    if (hub.repos.has(id)) return { status: 409, json: { error: "You already created this dataset repo", url: page } };
    hub.create(id, isPrivate ?? visibility === "private");
    return { json: { url: page, name: id, id } };
  }

  const [, id = "", action = "revision", name = "", path = ""] = REPO_PATH.exec(url.pathname) ?? [];
  const repo = hub.repos.get(id), owner = id.split("/")[0], answer = ACTIONS[`${method} ${action}`];
  if (!repo || (repo.isPrivate && !isMember(owner))) {
    throw new Refusal(account ? 404 : 401, "Repository not found", "RepoNotFound");
  }
  if (!answer) throw new Refusal(404, `The stand-in has no ${method} ${action}`);
  if (method !== "GET" && action !== "paths-info") requireWrite(owner);
  return answer({ ...call, hub, repo, name: decodeURIComponent(name), path: decodeURIComponent(path) });
}
