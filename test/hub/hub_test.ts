import assert from "node:assert/strict";
import { writableOwner } from "../../src/hub/account.ts";
import { inlineFile, reach } from "../../src/hub/commit.ts";
import { RemoteFile } from "../../src/hub/download.ts";
import { errorOf } from "../../src/hub/errors.ts";
import { Hub } from "../../src/hub/hub.ts";
import { storeFiles } from "../../src/hub/lfs.ts";
import { Repo } from "../../src/hub/repo.ts";
import type { TransientError } from "../../src/http/retry.ts";
import { noise } from "../input/helpers.ts";
import { scratch } from "../support/command.ts";
import { hurry } from "../support/dump_server.ts";
import { READ_TOKEN, StandInHub, TOKEN, USER } from "../support/stand_in_hub.ts";
import { injectOnce } from "../support/stand_in_hub/faults.ts";
import { digest } from "../support/stand_in_hub/repo.ts";

hurry();

const DATA = noise(300_000);
const repoOf = (standIn: StandInHub, token = TOKEN) => new Repo(new Hub(standIn.url, token), USER, "things");

function localFile(folder: string, path: string, content: Uint8Array) {
  const local = `${folder}/${path.replace("/", "-")}`;
  Deno.writeFileSync(local, content);
  return { path, local, bytes: content.length, sha256: digest("sha256", content) };
}

Deno.test("a snapshot has every page of one commit, though the branch moves meanwhile", async () => {
  await using standIn = await StandInHub.start();
  standIn.pageSize = 2;
  const stored = standIn.create(`${USER}/things`).put({
    "en/a.parquet": DATA,
    "de/b c.parquet": "b",
    "README.md": "x",
  });
  stored.tag("first");
  standIn.fault = ({ url }) => void (url.searchParams.has("cursor") && stored.put({ "en/a.parquet": null }));
  const { commit, files } = await repoOf(standIn).snapshot("main");
  assert.equal(commit, stored.resolve("first"));
  assert.deepEqual([...files.keys()].sort(), [".gitattributes", "README.md", "de/b c.parquet", "en/a.parquet"]);
  assert.deepEqual(files.get("en/a.parquet"), { path: "en/a.parquet", bytes: 300_000, sha256: digest("sha256", DATA) });
  assert.deepEqual([...(await repoOf(standIn).snapshot("first", "de")).files.keys()], ["de/b c.parquet"]);
  await assert.rejects(repoOf(standIn).snapshot("second"), /has no branch or tag "second"/);
});

Deno.test("a private repo is read with the token, and looks missing without", async () => {
  await using standIn = await StandInHub.start();
  standIn.create(`${USER}/things`, true).put({ "en/a#1.parquet": DATA, "README.md": "card" });
  assert.equal(await new Repo(new Hub(standIn.url), USER, "things").refs(), undefined);
  const repo = repoOf(standIn, READ_TOKEN), { commit, files } = await repo.snapshot("main");
  const waiting = injectOnce(standIn, ["cutDownload"]);
  const range = await new RemoteFile(repo, commit, files.get("en/a#1.parquet")!).slice(1000, 200_000);
  assert.ok(DATA.subarray(1000, 200_000).equals(new Uint8Array(range)));
  assert.equal(waiting.size, 0);
  assert.equal(new TextDecoder().decode(await new RemoteFile(repo, commit, files.get("README.md")!).read()), "card");
});

Deno.test("a download carries on from its part, drops a wrong part, and never keeps wrong bytes", async () => {
  await using standIn = await StandInHub.start();
  using folder = scratch();
  const stored = standIn.create(`${USER}/things`).put({ "en/a.parquet": DATA });
  const repo = repoOf(standIn), { commit, files } = await repo.snapshot("main");
  const remote = new RemoteFile(repo, commit, files.get("en/a.parquet")!);
  for (const [part, fetched] of [[DATA.subarray(0, 1e5), 2e5], [noise(1e5, 2), 5e5], [noise(4e5), 3e5]] as const) {
    Deno.writeFileSync(folder.at("a.part"), part);
    let told = standIn.storage.bytesSent = 0;
    await remote.download(folder.at("a"), (count) => told += count);
    assert.ok(DATA.equals(Deno.readFileSync(folder.at("a"))));
    assert.deepEqual([standIn.storage.bytesSent, told], [fetched, DATA.length]);
  }
  stored.objects.set(remote.file.sha256!, noise(DATA.length, 3));
  await assert.rejects(remote.download(folder.at("b")), /does not have the checksum/);
  assert.deepEqual([...Deno.readDirSync(folder.path)].map(({ name }) => name), ["a"]);
});

Deno.test("files are stored once, whole or in parts, and a changed one never", async () => {
  await using standIn = await StandInHub.start();
  using folder = scratch();
  standIn.partSize = 25_000;
  const stored = standIn.create(`${USER}/things`), repo = repoOf(standIn);
  const files = [DATA, DATA, DATA.subarray(0, 100)].map((content, i) => localFile(folder.path, `a/${i}`, content));
  await storeFiles(repo, "main", files);
  files.forEach(({ local }) => Deno.removeSync(local));
  await storeFiles(repo, "main", files);
  assert.equal(standIn.storage.bytesReceived, DATA.length + 100);
  assert.ok(stored.objects.get(files[0].sha256)!.equals(DATA));

  const changed = localFile(folder.path, "a/3", noise(50, 4));
  Deno.writeFileSync(changed.local, noise(50, 5));
  await assert.rejects(storeFiles(repo, "main", [changed]), /has changed since it was built/);
  standIn.fault = () => ({ json: { objects: [{ oid: changed.sha256, error: { code: 422, message: "Too large" } }] } });
  await assert.rejects(storeFiles(repo, "main", [changed]), /does not take a\/3 for miller\/things: Too large/);
});

Deno.test("a goal too large for one commit is reached in several, with the last file last", async () => {
  await using standIn = await StandInHub.start();
  const stored = standIn.create(`${USER}/things`).put({ "x/old.parquet": "old", "LICENSE": "kept" });
  const files = ["a", "b", "README.md"].map((path) => inlineFile(path, Buffer.from(path)));
  const waiting = injectOnce(standIn, ["promotionLands", "otherWriter"]);
  const goal = { summary: "Go", files, isStale: (path: string) => path.endsWith(".parquet"), maxOperations: 3 };
  await reach(repoOf(standIn), "main", goal);
  assert.deepEqual(stored.log().slice(0, 3), ["Go", "Seed", "Go"]);
  assert.deepEqual([...stored.tree().keys()], [".gitattributes", "LICENSE", "a", "b", "NOTES.txt", "README.md"]);
  assert.equal(waiting.size, 0);
});

Deno.test("a commit that is accepted but not listed is an error", async () => {
  await using standIn = await StandInHub.start();
  standIn.create(`${USER}/things`);
  standIn.fault = ({ method }) => method === "POST" ? { json: { success: true } } : undefined;
  const goal = { summary: "Go", files: [inlineFile("a", DATA)] };
  await assert.rejects(reach(repoOf(standIn), "main", goal), /does not list a as it was sent/);
});

Deno.test("the token goes to no other origin, and into no message", async () => {
  await using standIn = await StandInHub.start();
  standIn.create(`${USER}/things`);
  standIn.fault = ({ url }) =>
    url.pathname.includes("/tree/")
      ? { json: [], headers: { link: `<${standIn.storage.url}/next>; rel="next"` } }
      : undefined;
  await assert.rejects(repoOf(standIn).snapshot("main"), /next answered 403/);
  standIn.fault = ({ headers }) => ({ status: 400, json: { error: `Bad header ${headers.authorization}` } });
  await assert.rejects(repoOf(standIn).refs(), /Bad header Bearer \[token\]/);
});

Deno.test("a token that cannot publish is told apart", async () => {
  await using standIn = await StandInHub.start();
  assert.equal(await writableOwner(new Hub(standIn.url, TOKEN), undefined), USER);
  const cases = [[undefined, /no Hub token/], ["other", /does not accept/], [READ_TOKEN, /may only read/]] as const;
  for (const [token, message] of cases) await assert.rejects(writableOwner(new Hub(standIn.url, token), USER), message);
});

Deno.test("a 429 says how long to wait, in a header or in words", () => {
  const cases: [Record<string, string>, string, number][] = [
    [{ ratelimit: '"api";r=0;t=55' }, "", 56],
    [{ ratelimit: '"api";r=7;t=55', "retry-after": "3" }, "", 3],
    [{ ratelimit: '"api";r=7;t=55' }, "You can retry this action in 12 minutes.", 720],
    [{}, "You can retry this action in about 1 hour.", 3600],
  ];
  for (const [headers, error, seconds] of cases) {
    const answer = { status: 429, ok: false, url: "http://127.0.0.1/", headers: new Headers(headers) };
    const thrown = errorOf({ ...answer, bytes: new Uint8Array(), text: () => JSON.stringify({ error }) }, undefined);
    assert.equal((thrown as TransientError).waitSeconds, seconds);
  }
});

Deno.test("a commit follows a repo that has been renamed", async () => {
  await using standIn = await StandInHub.start();
  const stored = standIn.create(`${USER}/renamed`);
  standIn.fault = ({ url }) =>
    url.pathname.includes("/things/")
      ? { status: 307, headers: { location: url.href.replace("things", "renamed") } }
      : undefined;
  await reach(repoOf(standIn), "main", { summary: "Go", files: [inlineFile("a", DATA)] });
  assert.ok(stored.tree().get("a")!.content.equals(DATA));
});
