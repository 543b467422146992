/** A Hugging Face Hub on loopback, in memory, with its object store at a second origin and faults on demand. */
import { HURRIED } from "./dump_server.ts";
import { answerApi } from "./stand_in_hub/api.ts";
import { type Call, listen, refusalReply, type Reply } from "./stand_in_hub/http.ts";
import { Refusal, StandInRepo } from "./stand_in_hub/repo.ts";
import { Storage } from "./stand_in_hub/storage.ts";

export type { Call, Reply, StandInRepo };

export const TOKEN = "hf_standInSecretForWriting";
export const READ_TOKEN = "hf_standInSecretForReading";
export const USER = "miller";

export class StandInHub {
  url = "";
  pageSize = 1000;
  /** A larger object is uploaded in parts. */
  partSize = 16_000_000;
  maxOperations = 25_000;
  repos = new Map<string, StandInRepo>();
  accounts = new Map([
    [TOKEN, { name: USER, role: "write", orgs: ["mill-org"] }],
    [READ_TOKEN, { name: USER, role: "read", orgs: [] }],
  ]);
  storage = new Storage(this.repos);
  /** "METHOD /path" of every request to either origin. */
  requests: string[] = [];
  /** May answer in place of the Hub. `proceed` has the Hub act on the request, and gives its answer. */
  fault: (call: Call, proceed: () => Reply) => Reply | undefined | void | Promise<Reply | undefined | void> = () => {};
  private servers: { close(): Promise<void> }[] = [];

  static async start() {
    const hub = new StandInHub();
    const [api, storage] = await Promise.all([
      listen("hub", (call) => hub.answer(call)),
      listen("storage", (call) => hub.answer(call)),
    ]);
    [hub.url, hub.storage.url, hub.servers] = [api.url, storage.url, [api, storage]];
    return hub;
  }

  /** For a command that is to use this Hub, as `USER`. */
  get env() {
    return { ...HURRIED, WIKIMILL_STALL_TIMEOUT: "30", HF_ENDPOINT: this.url, HF_TOKEN: TOKEN };
  }

  /** As in `hub.create("owner/name").put({ "en/a.parquet": bytes }).tag("20260928")`. */
  create(id: string, isPrivate = false) {
    return this.repos.getOrInsertComputed(id, () => new StandInRepo(id, isPrivate));
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.servers.map((server) => server.close()));
    if (this.storage.tokensSeen > 0) throw new Error("A token was sent to the storage host");
  }

  private async answer(call: Call): Promise<Reply> {
    this.requests.push(`${call.method} ${call.url.pathname}`);
    let reply: Reply | undefined;
    const proceed = () => {
      try {
        return reply ??= call.origin === "hub" ? answerApi(this, call) : this.storage.answer(call);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return reply = refusalReply(error);
      }
    };
    return await this.fault(call, proceed) ?? proceed();
  }
}
