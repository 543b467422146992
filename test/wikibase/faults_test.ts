import assert from "node:assert/strict";
import { type Fault, isEdit } from "./standin/server.ts";
import { newItem, openWiki, statementIris, terms, type Wiki } from "./wiki.ts";

const refusal = (code: string, ...names: string[]): Fault => () =>
  Response.json({ error: { code, info: code, messages: names.map((name) => ({ name })) } });
const status = (code: number): Fault => () => new Response("<html>Sorry</html>", { status: code });
const dropped: Fault = () => {};
/** The wiki does what it was asked, and the answer is that of `then`. */
const saved = (then: Fault): Fault => async (pass, params) => {
  await (await pass()).text();
  return then(pass, params);
};
const passes: Fault = (pass) => pass();

/** That these, and nothing else, were created after `marker`. */
async function assertCreated(wiki: Wiki, marker: string, ids: string[]) {
  assert.deepEqual(await wiki.creations(ids.length + 1), [...ids.toReversed(), marker]);
}

Deno.test("load waits out every form of lag, rate limit and read-only mode", async () => {
  await using wiki = await openWiki();
  const { id } = await wiki.create(), times: number[] = [];
  const waits: Fault[] = [
    refusal("failed-save", "wikibase-api-failed-save", "actionthrottledtext"),
    refusal("no-automatic-entity-id"),
    refusal("ratelimited"),
    refusal("readonly"),
    status(429),
  ];
  const lagged: Fault = () => {
    times.push(performance.now());
    return Response.json({ error: { code: "maxlag" } }, { headers: { "retry-after": "1" } });
  };
  const resumed: Fault = (pass) => (times.push(performance.now()), pass());
  wiki.server.inject(isEdit, ...waits, lagged, resumed, ...waits);
  wiki.server.inject(({ action }) => action === "wbgetentities", refusal("maxlag"), status(429));
  const input = wiki.write(`${newItem("a")} wd:${id} a wikibase:Item ; p:string [ ps:string "x" ] .`);
  await wiki.load([input, "--retry-count", "1", "--mapping", "ids.nt"]);
  assert.equal(wiki.server.faultsLeft, 0);
  assert.ok(times[1] - times[0] >= 990, "Retry-After is obeyed");
  await assertCreated(wiki, id, [wiki.ids().a]);
  assert.deepEqual(await wiki.statements(id), ["string=x"]);
});

Deno.test("waits and attempts are bounded, and a block stops even a run that skips", async () => {
  await using wiki = await openWiki();
  const args = [wiki.write(["a", "b", "c", "d"].map((name) => newItem(name)).join("")), "--skip-on-error"];
  wiki.server.inject(isEdit, ...Array(4).fill(refusal("readonly")));
  await wiki.fails("load", [...args, "--max-wait", "0.035"], /readonly.*outlast --max-wait/);
  wiki.server.inject(isEdit, ...Array(6).fill(status(503)));
  await wiki.fails("load", [...args, "--retry-count", "2"], /error: <urn:x:c>: .*503.*Gave up after 2 attempts/);
  wiki.server.inject(
    isEdit,
    refusal("permissiondenied", "protectedpagetext"),
    refusal("permissiondenied", "blockedtext"),
  );
  await wiki.fails(
    "load",
    [...args, "--report", "report.nt"],
    /failed <urn:x:a>.*\nerror: <urn:x:b>: .*permissiondenied/,
  );
  assert.equal(wiki.server.edits.length, 12);
  assert.equal(Deno.readTextFileSync(wiki.folder.at("report.nt")).match(/"not-attempted"/g)?.length, 2);
});

Deno.test("a lost answer duplicates nothing, whether or not the edit was saved", async () => {
  await using wiki = await openWiki();
  const losses = [dropped, status(502), status(200), refusal("internal_api_error_DBQueryError")], old: string[] = [];
  for (const _ of losses) old.push((await wiki.create()).id, (await wiki.create()).id);
  const faults = losses.flatMap((loss) => [saved(loss), loss, passes]);
  wiki.server.inject(isEdit, ...faults, ...faults);
  const input = wiki.write(
    old.map((_, index) => newItem(`n${index}`)).join("") +
      old.map((id) => `wd:${id} a wikibase:Item ; p:string [ a loader:New ; ps:string "x" ] .`).join("\n"),
  );
  const { stdout } = await wiki.load([input, "--mapping", "ids.nt"]);
  assert.equal(wiki.server.faultsLeft, 0);
  assert.match(stdout, /8 created, 8 updated, 0 unchanged\. 16 edits/);
  await assertCreated(wiki, old.at(-1)!, Object.values(wiki.ids()));
  for (const id of old) assert.deepEqual(await wiki.statements(id), ["string=x"]);
});

Deno.test("a request that the wiki saves late is waited for, or else caught or reported", async () => {
  await using wiki = await openWiki();
  const { id } = await wiki.create(), input = wiki.write(newItem("slow"));
  let late: () => Promise<Response>;
  const held: Fault = (pass) => void (late = pass);
  const released: Fault = async (pass) => (await (await late()).text(), pass());
  const isLookUp = ({ list }: { list?: string }) => list === "usercontribs";
  wiki.server.inject(isEdit, held);
  wiki.server.inject(isLookUp, passes, released);
  assert.equal((await wiki.load([input, "--settle-time", "0.3", "--mapping", "ids.nt"])).edits.length, 1);
  await assertCreated(wiki, id, [wiki.ids().slow]);

  // The repeated update has the statement id of the first, so the wiki sees a conflict.
  wiki.server.inject(isEdit, held, released, held, released);
  wiki.write(`wd:${id} a wikibase:Item ; p:string [ ps:string "x" ] . ${newItem("slower")}`);
  await wiki.fails("load", [input], /<urn:x:slower>: The wiki saved a request as Q\d+ after it had been given up/);
  assert.deepEqual(await wiki.statements(id), ["string=x"]);
});

Deno.test("a load that is killed before or after a save goes on without a duplicate", async () => {
  await using wiki = await openWiki();
  const { id: marker } = await wiki.create(), link = (name: string) => `p:item [ ps:item <urn:x:${name}> ]`;
  const args = [wiki.write(newItem("a", link("b")) + newItem("b", link("a"))), "--mapping", "ids.nt"];
  for (const moment of [(kill: Fault) => kill, saved, saved, saved]) {
    const run = wiki.start("load", args);
    wiki.server.inject(isEdit, moment(async () => void await run.kill()));
    assert.equal((await run.finished).code, 137);
  }
  assert.deepEqual((await wiki.load(args)).edits, []);
  const { a, b } = wiki.ids();
  await assertCreated(wiki, marker, [b, a]);
  assert.deepEqual([await wiki.statements(a), await wiki.statements(b)], [[`item=${b}`], [`item=${a}`]]);
});

Deno.test("a second load of the same job is turned away while the first is at work", async () => {
  await using wiki = await openWiki();
  const input = wiki.write(newItem("a"));
  let second: Promise<string> | undefined;
  wiki.server.inject(isEdit, async (pass) => {
    await Promise.allSettled([second = wiki.fails("load", [input], /Another wikimill process is using/)]);
    return pass();
  });
  await wiki.load([input]);
  assert.ok(await second);
  assert.equal(wiki.server.edits.length, 1);
});

Deno.test("load reads just before it writes, plans again on a conflict, and reports a patched save", async () => {
  await using wiki = await openWiki();
  const [first, second, third] = [
    await wiki.create(),
    await wiki.create({ claims: [wiki.claim("a")] }),
    await wiki.create(),
  ];
  const [{ id }] = second.claims[wiki.properties.string], [statement] = statementIris(second);
  wiki.server.inject(
    isEdit,
    async (pass) => {
      await wiki.edit(first.id, { labels: terms({ en: "theirs" }), claims: [wiki.claim("both")] });
      await wiki.edit(second.id, { claims: [wiki.claim("a", { id, references: [["theirs"]] })] });
      return pass();
    },
    passes,
    passes,
    async (pass) => (await wiki.edit(third.id, { labels: terms({ de: "ihres" }) }), pass()),
  );
  const input = wiki.write(`
    wd:${first.id} a wikibase:Item ; schema:name "ours"@en ; p:string [ ps:string "both" ] .
    wd:${second.id} a wikibase:Item ; p:string ${statement} . ${statement} pq:string "ours" .
    wd:${third.id} a wikibase:Item ; schema:name "ours"@en .`);
  const { stdout, stderr, edits } = await wiki.load([input, "--report", "report.nt"]);
  assert.equal(edits.length, 4);
  assert.deepEqual(await wiki.statements(first.id), ["string=both"]);
  assert.deepEqual(await wiki.statements(second.id), ["string=a q(string=ours) r(string=theirs)"]);
  assert.match(stdout, /patched 1 of them/);
  const warning = new RegExp(`Someone edited ${third.id} .* between revisions ${third.lastrevid} and`);
  assert.match(stderr, warning);
  assert.match(Deno.readTextFileSync(wiki.folder.at("report.nt")), warning);
});

Deno.test("an edit that the wiki saved only in part is completed", async () => {
  await using wiki = await openWiki();
  const { id } = await wiki.create();
  wiki.server.inject(
    isEdit,
    async (pass) => (await wiki.edit(id, { labels: terms({ en: "meanwhile" }) }, wiki.client), pass()),
  );
  const { stdout } = await wiki.load([wiki.write(`wd:${id} a wikibase:Item ; schema:name "ours"@en, "unser"@de .`)]);
  assert.match(stdout, /1 updated.* 2 edits.* patched 1/);
  assert.deepEqual((await wiki.get(id)).labels, terms({ en: "ours", de: "unser" }));
});

Deno.test("load logs in again when its token or its session has expired", async () => {
  await using wiki = await openWiki();
  const { id: marker } = await wiki.create();
  const spoiled: Fault = (pass, params) => (params.token = "0123456789abcdef+\\", pass());
  const forgotten: Fault = async (pass) => {
    const answer = await pass(), headers = new Headers();
    for (const name of wiki.server.cookieNames) headers.append("set-cookie", `${name}=; Max-Age=0; path=/`);
    return new Response(answer.body, { headers });
  };
  wiki.server.inject(isEdit, spoiled, forgotten);
  const { edits } = await wiki.load([wiki.write(newItem("a") + newItem("b")), "--mapping", "ids.nt"]);
  assert.equal(edits.length, 4);
  await assertCreated(wiki, marker, Object.values(wiki.ids()));
});

Deno.test("an answer that the wiki cut short is asked for again in parts", async () => {
  await using wiki = await openWiki();
  const ids = [(await wiki.create({ claims: [wiki.claim("x")] })).id, (await wiki.create()).id];
  wiki.server.inject(({ ids: asked }) => asked === ids.join("|"), async (pass) => {
    const body = await (await pass()).json();
    delete body.entities[ids[0]].claims;
    return Response.json({ ...body, warnings: { result: { "*": "This result was truncated." } } });
  });
  const input = wiki.write(
    `wd:${ids[0]} a wikibase:Item ; p:string [ ps:string "x" ] . wd:${ids[1]} a wikibase:Item .`,
  );
  assert.equal(await wiki.plan([input, "--json"]), "");
  assert.equal(wiki.server.faultsLeft, 0);
});
