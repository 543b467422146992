/** A conversation with one wiki: logging in, and waiting out whatever passes. */
import { setTimeout as sleep } from "node:timers/promises";
import { TransientError } from "../../http/retry.ts";
import { UserError } from "../../work/errors.ts";
import { counted, formatSeconds } from "../../work/units.ts";
import { printable } from "../../work/terminal_text.ts";
import type { Settings } from "../settings.ts";
import { Connection, type Params, type Reply } from "./connection.ts";
import { requireCredentials } from "./credentials.ts";
import { Refusal } from "./refusal.ts";

const MAX_LOGINS = 3;
const PAUSE_GROWTH = 1.5, LONGEST_PAUSE_FACTOR = 10, SHORTEST_PAUSE_MS = 10;

export interface Account {
  name: string;
  rights: string[];
  token: string;
}

/** Every attempt at a request ended without an answer. */
export class Unanswered extends UserError {}

export class Session {
  account?: Account;
  private readonly connection: Connection;

  constructor(private readonly settings: Settings) {
    this.connection = new Connection(settings.endpoint);
  }

  /** How many ids or titles one request may name. */
  get batchLimit(): number {
    return this.account?.rights.includes("apihighlimits") ? 500 : 50;
  }

  read<Body>(params: Params): Promise<Body & Reply> {
    return this.persist(() => this.send<Body>(params));
  }

  /** The parts of a query's result, for as long as the wiki says that there are more. */
  async *readPages<Page>(params: Params): AsyncGenerator<Page> {
    for (let more: Params | undefined = {}; more;) {
      const reply: { query: Page; continue?: Params } = await this.read({ action: "query", ...params, ...more });
      yield reply.query;
      more = reply.continue;
    }
  }

  /** Sends once. A session that has expired is refused, rather than served as an anonymous one. */
  send<Body>(params: Params): Promise<Body & Reply> {
    const identity = this.account && { assert: "user", assertuser: this.account.name };
    return this.connection.send<Body>({ maxlag: this.settings.maxlag, ...identity, ...params });
  }

  /** Repeats `attempt`, a bounded number of times, for as long as it fails in a way that may pass. */
  async persist<Result>(attempt: () => Promise<Result>, maxLogins = MAX_LOGINS): Promise<Result> {
    const { attempts, retryPause, maxWait } = this.settings;
    for (let failures = 0, logins = 0, waits = 0, waited = 0;;) {
      try {
        return await attempt();
      } catch (error) {
        const remedy = error instanceof Refusal ? error.remedy : undefined;
        if (remedy === "log in") {
          if (logins++ >= maxLogins) {
            throw new UserError(`${(error as Error).message}. Check the account and its grants.`);
          }
          await this.logIn();
          continue;
        }
        if (!(error instanceof TransientError) && remedy !== "wait") throw error;
        const { message, waitSeconds } = error as TransientError | Refusal;
        if (!remedy && ++failures >= attempts) {
          throw new Unanswered(
            `${message}. Gave up after ${counted(failures, "attempt")}: run the same command again later.`,
          );
        }
        const backOff = retryPause * (remedy ? Math.min(PAUSE_GROWTH ** waits++, LONGEST_PAUSE_FACTOR) : 1);
        const pause = Math.max(waitSeconds * 1000 || backOff, SHORTEST_PAUSE_MS);
        if ((waited += pause) > maxWait * 1000) {
          throw new UserError(
            `${message}. That would outlast --max-wait, ${formatSeconds(maxWait)}: run the same command again later.`,
          );
        }
        console.error(`${message}. Trying again in ${formatSeconds(pause / 1000)}`);
        await sleep(pause);
      }
    }
  }

  async logIn(): Promise<Account> {
    const credentials = requireCredentials(this.settings), { connection } = this;
    return this.account = await this.persist(async () => {
      // A session that a bot password opened cannot log in again.
      connection.forgetSession();
      if ("token" in credentials) connection.bearer = credentials.token;
      else await this.presentPassword(credentials.user, credentials.password);
      const { query } = await connection.send<{
        query?: { tokens?: { csrftoken: string }; userinfo?: { name: string; rights: string[]; anon?: unknown } };
      }>({ action: "query", meta: "tokens|userinfo", uiprop: "rights" });
      if (query?.tokens && query.userinfo && !("anon" in query.userinfo)) {
        return { name: query.userinfo.name, rights: query.userinfo.rights, token: query.tokens.csrftoken };
      }
      throw new UserError("Cannot log in: the wiki still takes wikimill for an anonymous user. Check the credentials.");
    }, 0);
  }

  private async presentPassword(lgname: string, lgpassword: string): Promise<void> {
    const { query } = await this.connection.send<{ query?: { tokens?: { logintoken: string } } }>(
      { action: "query", meta: "tokens", type: "login" },
    );
    const { login } = await this.connection.send<{ login?: { result: string; reason?: string } }>(
      { action: "login", lgname, lgpassword, lgtoken: query?.tokens?.logintoken },
    );
    if (login?.result === "Success") return;
    throw new UserError(printable(
      `Cannot log in as ${lgname}: ${login?.reason ?? `the wiki answered ${login?.result}.`} ` +
        "A bot password comes from Special:BotPasswords, and has a name like Account@label.",
    ));
  }
}
