/** A stand-in for the api.php of MediaWiki 1.39 with Wikibase. `replay_test.ts` holds it to a real one's answers. */
import { applyData, blank, isSame, patch } from "./changes.ts";
import { contributions, getEntities, type Params, revisions, searchEntities, withUrls } from "./reading.ts";
import { Store } from "./store.ts";
import { ApiError, type Json, refuse, TERM_LANGUAGES, TEXT_LANGUAGES, VALUE_TYPES } from "./values.ts";

export const PASSWORD = "a-password-for-tests", ACCESS_TOKEN = "an-access-token-for-tests";

const EDITOR = ["read", "edit", "property-create"];
const ACCOUNTS: Record<string, string[]> = {
  "Loader@etl": [...EDITOR, "bot", "apihighlimits"],
  "Loader@readonly": ["read"],
  "Plain": EDITOR,
  "Other": EDITOR,
  "Admin": EDITOR,
};
const WRITES = ["wbeditentity", "wbcreateredirect", "delete", "protect", "block", "edit", "logout"];

export interface Conditions {
  lag?: number;
  isReadOnly?: boolean;
  /** How many more edits the rate limit allows. */
  editsLeft?: number;
  hasNoIdsLeft?: boolean;
  maxEntityBytes?: number;
  normalisesValues?: boolean;
  isPrivate?: boolean;
}

interface Session {
  login?: string;
  token: string;
}

export class StandIn {
  readonly store = new Store();
  readonly sessions = new Map<string, Session>();
  conditions: Conditions = {};
  private readonly protectedIds = new Set<string>();
  private readonly blocked = new Set<string>();

  constructor(readonly base = "http://wikibase.example/") {}

  /** Answers one request. */
  handle(method: string, params: Params, sent: Headers): Response {
    const headers = new Headers({ "content-type": "application/json; charset=utf-8" });
    const bearer = sent.get("authorization") === `Bearer ${ACCESS_TOKEN}` && { login: "Loader@etl", token: "oauth+\\" };
    let session = bearer || this.sessions.get(/wb_session=([\w-]+)/.exec(sent.get("cookie") ?? "")?.[1] ?? "");
    const open = (login?: string) => {
      const key = crypto.randomUUID();
      this.sessions.set(key, session = { login, token: `${crypto.randomUUID()}+\\` });
      headers.set("set-cookie", `wb_session=${key}; path=/; HttpOnly`);
      return session;
    };
    let body;
    try {
      if (sent.has("authorization") && !bearer) throw new ApiError("mwoauth-invalid-authorization");
      body = this.answer(method, params, session, open);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const { code, message: info, names, extra } = error;
      const messages = names.length > 0 ? names.map((name) => ({ name, parameters: [] })) : undefined;
      body = params.errorformat
        ? { errors: [{ code, data: { messages } }] }
        : { error: { code, info, messages, ...extra } };
      if (code === "maxlag") headers.set("retry-after", "5");
    }
    return new Response(JSON.stringify(body), { headers });
  }

  private answer(
    method: string,
    params: Params,
    session: Session | undefined,
    open: (login?: string) => Session,
  ): Json {
    const { action = "", token, assert, assertuser, maxlag } = params, { lag, isPrivate, isReadOnly } = this.conditions;
    const login = session?.login, user = login?.split("@")[0], rights = login ? ACCOUNTS[login] : EDITOR;
    if (assert === "user" && !user) throw new ApiError("assertuserfailed");
    if (assert === "bot" && !rights.includes("bot")) throw new ApiError("assertbotfailed");
    if (assertuser && assertuser !== user) throw new ApiError("assertnameduserfailed");
    if (lag && lag > Number(maxlag)) throw new ApiError("maxlag", [], { lag });
    if (action === "login") return { login: logIn(params, session, open) };
    if (params.type === "login") return { query: { tokens: { logintoken: (session ?? open()).token } } };
    if (isPrivate && !user) throw new ApiError("readapidenied");
    const csrftoken = user ? session!.token : "+\\";

    if (WRITES.includes(action)) {
      if (token === undefined || method !== "POST") throw new ApiError("missingparam");
      if (token !== csrftoken) throw new ApiError("badtoken");
      if (isReadOnly) throw new ApiError("readonly");
      if (action === "logout") session!.login = undefined;
      return action === "wbeditentity"
        ? this.editEntity(params, user ?? "192.0.2.1", rights)
        : this.administer(params, user!);
    }
    if (action === "wbgetentities") return getEntities(this.store, params, rights.includes("apihighlimits") ? 500 : 50);
    if (action === "wbsearchentities") return searchEntities(this.store, params);
    if (action === "paraminfo") {
      const parameters = (
        module: string,
      ) => [{ name: module === "wbgetentities" ? "sites" : "site", type: ["enwiki"] }];
      return {
        paraminfo: { modules: params.modules!.split("|").map((name) => ({ name, parameters: parameters(name) })) },
      };
    }
    if (params.list === "usercontribs") return contributions(this.store, params);
    if (params.prop === "revisions") return revisions(this.store, params);
    const languages = params.wbclcontext === "term" ? TERM_LANGUAGES : TEXT_LANGUAGES;
    const facts: Json = {
      siteinfo: { general: this.general() },
      wbcontentlanguages: { wbcontentlanguages: Object.fromEntries(languages.map((code) => [code, { code }])) },
      tokens: { tokens: { csrftoken } },
      userinfo: { userinfo: user ? { name: user, rights } : { name: "192.0.2.1", anon: "", rights } },
    };
    return { query: Object.assign({}, ...params.meta!.split("|").map((name) => facts[name])) };
  }

  private general() {
    return {
      "time": new Date().toISOString().replace(/\.\d+/, ""),
      "wikibase-conceptbaseuri": `${this.base}entity/`,
      "wikibase-propertytypes": Object.fromEntries(
        Object.entries(VALUE_TYPES).map(([name, valuetype]) => [name, { valuetype }]),
      ),
    };
  }

  private administer({ action, from, to, title = "", user: target }: Params, user: string): Json {
    const id = title.replace("Item:", "");
    if (action === "edit" && this.conditions.editsLeft === 0) throw new ApiError("ratelimited");
    if (action === "wbcreateredirect") this.store.redirect(from!, to!, user);
    if (action === "delete") this.store.delete(id);
    if (action === "block") this.blocked.add(target!);
    if (action === "protect") {
      this.protectedIds.add(id);
      this.store.save(this.store.entity(id), user, "protected");
    }
    return {};
  }

  private editEntity(params: Params, user: string, rights: string[]): Json {
    const { store, conditions } = this,
      { id = "", baserevid, summary } = params,
      type = params.new as "item" | undefined;
    const denied = (...names: string[]) =>
      new ApiError("permissiondenied", ["wikibase-api-permissiondenied", ...names]);
    if (params.tags) throw new ApiError("badtags");
    if (!type && !store.newest.has(id)) throw new ApiError("no-such-entity", ["no-such-entity"]);
    if (store.redirects.has(id)) throw refuse("unresolved-redirect");
    const newest = store.newest.get(id), base = baserevid ? store.revisions.get(Number(baserevid)) : newest;
    if (baserevid && base?.id !== id) throw refuse("nosuchrevid");
    if (!rights.includes("edit")) throw denied("badaccess-groups");
    if (this.blocked.has(user)) throw denied("blockedtext");
    if (this.protectedIds.has(id)) throw denied("protectedpagetext");
    if (type && conditions.hasNoIdsLeft) throw refuse("no-automatic-entity-id");

    const data = parseData(params.data!), old = base && JSON.parse(base.text);
    const entity = !old
      ? blank(type!, store.nextId(type!), data.datatype)
      : params.clear !== undefined
      ? blank(old.type, id, old.datatype)
      : structuredClone(old);
    applyData(entity, data, {
      base: this.base,
      normalisesValues: conditions.normalisesValues ?? false,
      datatypeOf: (property) => store.datatypes.get(property),
      exists: (other) => store.newest.has(other),
    });
    const reply = (lastrevid: number, more = {}) => ({
      entity: { ...withUrls(entity), lastrevid, ...more },
      success: 1,
    });
    if (old && isSame(entity, old)) {
      return reply(newest!.revid, base === newest ? { nochange: params.formatversion === "2" ? true : "" } : {});
    }
    const saved = base === newest ? entity : store.entity(id);
    const conflicts = base === newest ? 0 : patch(old, entity, saved);
    if (conflicts > 0 && (store.hasOtherEditor(base!, user) || isSame(saved, store.entity(id)))) {
      throw new ApiError("editconflict", ["wikibase-api-editconflict", "edit-conflict"]);
    }
    store.checkUnique(saved);
    if (conditions.editsLeft === 0) {
      throw new ApiError("failed-save", ["wikibase-api-failed-save", "actionthrottledtext"]);
    }
    if (conditions.editsLeft) conditions.editsLeft--;
    if (conditions.maxEntityBytes && JSON.stringify(saved).length > conditions.maxEntityBytes) {
      throw new ApiError("rawmessage", ["wikibase-api-", "wikibase-error-entity-too-big"]);
    }
    const comment = `/* wbeditentity-${type ? `create-${type}` : "update"}:0| */ ${summary ?? ""}`.trim();
    const warnings = base === newest ? undefined : {
      wbeditentity: {
        messages: [{ name: conflicts > 0 ? "wikibase-self-conflict-patched" : "wikibase-conflict-patched" }],
      },
    };
    return { ...reply(store.save(saved, user, comment)), warnings };
  }
}

function logIn(
  { lgname = "", lgpassword, lgtoken }: Params,
  session: Session | undefined,
  open: (login?: string) => Session,
) {
  if (!lgtoken) return { result: "NeedToken", token: (session ?? open()).token };
  if (session?.login?.includes("@")) return { result: "Aborted", reason: "A bot's session cannot log in again." };
  if (lgtoken !== session?.token) return { result: "Failed", reason: "The session has timed out." };
  if (lgpassword !== PASSWORD || !ACCOUNTS[lgname]) return { result: "Failed", reason: "Wrong name or password." };
  open(lgname);
  return { result: "Success", lgusername: lgname.split("@")[0] };
}

function parseData(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    throw refuse("invalid-json");
  }
}
