/** Exchanges with a real Wikibase, which lie beside the checkout, and a way to send them again. */
import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Backend, Client } from "./standin/server.ts";
import type { Json } from "./standin/values.ts";
import { type Conditions, PASSWORD, type StandIn } from "./standin/wiki.ts";

export const RECORDINGS = fileURLToPath(new URL("../../../shared/data/wikibase/", import.meta.url));
export const lacksRecordings = !existsSync(RECORDINGS);

/** The recordings leave these logins out. */
const LOGINS: Record<string, string> = {
  "admin": "Admin",
  "other-user": "Other",
  "bot-without-edit-grant": "Loader@readonly",
};
const LOGOUT = 291;

const CONDITIONS: [RegExp, Conditions][] = [
  [/normalisation/, { normalisesValues: true }],
  [/lag/, { lag: 78.5 }],
  // One of the two edits of that minute is made just before.
  [/two edits/, { editsLeft: 1 }],
  [/one new id/, { hasNoIdsLeft: true }],
  [/read-only/, { isReadOnly: true }],
  [/size limit/, { maxEntityBytes: 1024 }],
];

function readExchanges(): Json[] {
  return readdirSync(`${RECORDINGS}api`).sort()
    .flatMap((name) => JSON.parse(Deno.readTextFileSync(`${RECORDINGS}api/${name}`)).exchanges);
}

/** Sends each request as its client did. `uuids` maps the recorded server's statement ids to the stand-in's. */
export async function* replay(wiki: StandIn, backend: Backend, uuids: Map<string, string>) {
  const clients = new Map<string, Client>(), tokens = new Map<string, string>();
  let setting: string | undefined;
  for (const exchange of readExchanges()) {
    const { seq, client: name, server, request } = exchange;
    if (server !== setting) wiki.conditions = { ...CONDITIONS.find(([pattern]) => pattern.test(server))?.[1] };
    setting = server;
    if (!clients.has(name)) clients.set(name, new Client(backend));
    if (seq === LOGOUT + 1) clients.set(name, await new Client(backend).logIn("Loader@etl", PASSWORD));
    const client = clients.get(name)!;
    if (LOGINS[name] && client.token === "+\\") await client.logIn(LOGINS[name], PASSWORD);

    // A client without a token of its own sends the last one that was issued.
    const fill = (value: unknown) =>
      (typeof value === "object" ? JSON.stringify(value) : String(value))
        .replace(/[\dA-F-]{36}/g, (uuid) => uuids.get(uuid) ?? uuid)
        .replace("<PASSWORD>", PASSWORD)
        .replace("<LOGIN_TOKEN>+\\", () => tokens.get("login")!)
        .replace("<CSRF_TOKEN>+\\", () => client.token === "+\\" ? tokens.get("csrf")! : client.token);
    const params = Object.fromEntries(Object.entries(request.params).map(([key, value]) => [key, fill(value)]));
    const answer = await client.send(params, request.method),
      { logintoken, csrftoken } = answer.body.query?.tokens ?? {};
    if (logintoken) tokens.set("login", logintoken);
    if (csrftoken) tokens.set("csrf", client.token = csrftoken);
    yield { exchange, answer };
  }
}
