import assert from "node:assert/strict";
import { requireCredentials } from "../../src/wikibase/api/credentials.ts";
import type { Settings } from "../../src/wikibase/settings.ts";
import { fails, succeeds } from "../support/command.ts";
import { isEdit, Server } from "./standin/server.ts";
import { ACCESS_TOKEN } from "./standin/wiki.ts";
import { CREDENTIALS, newItem, openWiki, STAND_IN_ONLY, type Wiki } from "./wiki.ts";

function configure(wiki: Wiki, rest: string) {
  const { WIKIBASE_USER: user, WIKIBASE_PASSWORD: password } = CREDENTIALS;
  const turtle = `[] a loader:Configuration ; loader:userName "${user}" ; loader:password "${password}" ; ${rest} .`;
  return ["--config", wiki.folder.at(wiki.write(turtle, "config.ttl"))];
}

Deno.test("the original's configuration is enough, and its pacing is applied", async () => {
  await using wiki = await openWiki();
  const { id } = await wiki.create(), times: number[] = [];
  const input = wiki.folder.at(wiki.write(`${newItem("a")} wd:${id} a wikibase:Item ; schema:name "b"@en .`));
  const config = configure(
    wiki,
    `loader:endpoint "${wiki.server.endpoint}" ; loader:siteIri "${wiki.base}" ; loader:sparqlUrl "" ;
     loader:referenceProperty "P1" ; loader:averageTimePerEdit 700 ; loader:retryCount 2 ; loader:retryPause "0" ;
     loader:strictMatching false ; loader:skipOnError true ; loader:newItemMessage "Made." ;
     loader:updateItemMessage "Changed." ; loader:replaceItemMessage "Unused." ; loader:endpointControl "Inherit"`,
  );
  wiki.server.inject(
    isEdit,
    (pass) => pass(),
    () => (times.push(performance.now()), new Response("", { status: 503 })),
  );
  wiki.server.inject(isEdit, (pass) => (times.push(performance.now()), pass()));
  await succeeds(["wikibase", "load", input, ...config, "--update-summary", "From a flag."]);
  assert.deepEqual(wiki.server.edits.map(({ summary }) => summary!.split(" [")[0]), [
    "Made.",
    "From a flag.",
    "From a flag.",
  ]);
  assert.ok(times[1] - times[0] > 200, "the second attempt waits its turn");
});

Deno.test("a configuration for another wiki, or with a mistake, is refused without showing the password", async () => {
  await using wiki = await openWiki();
  await using other = await Server.start(() => new Response());
  const input = wiki.write(newItem("a"));
  const cases: [string, RegExp][] = [
    [`loader:endpoint "${other.endpoint}"`, /credentials in the configuration are for/],
    ['loader:siteIri "http://other.example/"', /loader:siteIri is http:\/\/other.example\/, but/],
    ["loader:skipOnErorr true", /loader:skipOnErorr is no setting/],
    [`loader:accessToken ${CREDENTIALS.WIKIBASE_PASSWORD}`, /config.ttl, line 2: Syntax error/],
  ];
  for (const [rest, message] of cases) {
    const stderr = await wiki.fails("load", [input, ...configure(wiki, rest)], message, { env: {} });
    assert.ok(!stderr.includes(CREDENTIALS.WIKIBASE_PASSWORD));
  }
  assert.deepEqual([wiki.server.edits.length, other.requests], [0, 0]);
});

Deno.test("load needs a login that works, and follows no redirect with it", async () => {
  await using wiki = await openWiki();
  await using elsewhere = await Server.start(() => new Response());
  const input = wiki.write(newItem("a"));
  await wiki.fails("load", [input], /needs a login/, { env: {} });
  await wiki.fails("load", [input], /Cannot log in as/, { env: { ...CREDENTIALS, WIKIBASE_PASSWORD: "wrong" } });
  wiki.server.inject(({ action }) => action === "login", () => Response.redirect(elsewhere.endpoint, 307));
  await wiki.fails("load", [input], /307 .*pointing to/);
  assert.deepEqual([wiki.server.edits.length, elsewhere.requests], [0, 0]);
  await fails(["wikibase", "plan", wiki.folder.at(input), "--endpoint", elsewhere.endpoint], /not in JSON.*api\.php/);
});

Deno.test(
  "an OAuth token logs in, a private wiki makes plan log in, and rights are checked",
  STAND_IN_ONLY,
  async () => {
    await using wiki = await openWiki();
    const input = wiki.write(newItem("a"));
    wiki.standIn.conditions.isPrivate = true;
    await wiki.fails("plan", [input], /needs a login/, { env: {} });
    assert.match((await wiki.start("plan", [input]).finished).stdout, /1 to create/);
    await wiki.fails("load", [input], /lacks the right "edit"/, {
      env: { ...CREDENTIALS, WIKIBASE_USER: "Loader@readonly" },
    });
    await wiki.fails("load", [input], /mwoauth-invalid-authorization/, { env: { WIKIBASE_TOKEN: "expired" } });
    assert.equal((await wiki.load([input], { env: { WIKIBASE_TOKEN: ACCESS_TOKEN } })).edits.length, 1);
  },
);

// The decision alone, so that nothing can be sent to these addresses even if it is wrong.
Deno.test("credentials go over plain HTTP only to loopback, or when allowed", () => {
  const credentials = { token: "secret" };
  const decide = (address: string, allowHttp = false) =>
    requireCredentials({ endpoint: new URL(address), credentials, allowHttp } as Settings);
  for (const host of ["wiki.example", "127.0.0.1.example", "localhost.example", "192.0.2.1"]) {
    assert.throws(() => decide(`http://${host}/api.php`), /plain HTTP/);
    assert.equal(decide(`http://${host}/api.php`, true), credentials);
    assert.equal(decide(`https://${host}/api.php`), credentials);
  }
  for (const host of ["localhost:8080", "127.0.0.1", "[::1]"]) {
    assert.equal(decide(`http://${host}/api.php`), credentials);
  }
});
