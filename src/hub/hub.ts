/** A connection to the Hugging Face Hub. */
import type { RequestOptions } from "../http/exchange.ts";
import { type Answer, requestOnce } from "../http/request.ts";
import { retrying } from "../http/retry.ts";
import { errorOf, notTheHub } from "./errors.ts";
import { findEndpoint, findToken, type HubFlags } from "./settings.ts";

export class Hub {
  readonly #token: string | undefined;
  private readonly warnings = new Set<string>();

  constructor(readonly endpoint: string, token?: string) {
    this.#token = token;
  }

  /** By the flags, then the environment. Reading public repos needs no token. */
  static connect(flags: HubFlags = {}): Hub {
    return new Hub(findEndpoint(flags), findToken(flags));
  }

  get hasToken(): boolean {
    return this.#token !== undefined;
  }

  /** Parameters for `@huggingface/hub`, which then gets our retries and errors, and never sees the token. */
  get library(): { hubUrl: string; accessToken: ""; fetch: typeof fetch } {
    return {
      hubUrl: this.endpoint,
      accessToken: "",
      fetch: async (url, init): Promise<Response> => {
        const answer = await this.send(String(url), init as RequestOptions), headers = new Headers(answer.headers);
        headers.delete("x-hf-warning");
        return Object.assign(new Response(null, { headers }), { json: () => Promise.resolve(jsonOf(answer)) });
      },
    };
  }

  /** The one place that hands out the token: only for the Hub's own origin. `fetch` drops it on leaving that. */
  headersFor(url: string, others?: HeadersInit): Headers {
    const headers = new Headers(others), isHub = URL.parse(url)?.origin === new URL(this.endpoint).origin;
    if (this.#token && isHub) headers.set("authorization", `Bearer ${this.#token}`);
    else headers.delete("authorization");
    return headers;
  }

  /** Throws a `HubError` for a refusal, and a `TransientError` for a fault that may pass. */
  async sendOnce(url: string, options: RequestOptions = {}): Promise<Answer> {
    const answer = await requestOnce(url, { ...options, headers: this.headersFor(url, options.headers) });
    const warning = answer.headers.get("x-hf-warning");
    if (warning && !this.warnings.has(warning)) console.error(`The Hub warns: ${warning}`);
    if (warning) this.warnings.add(warning);
    if (!answer.ok) throw errorOf(answer, this.#token);
    return answer;
  }

  send(url: string, options?: RequestOptions): Promise<Answer> {
    return retrying(() => this.sendOnce(url, options), options?.signal);
  }
}

export function jsonOf<Value>(answer: Answer): Value {
  try {
    return JSON.parse(answer.text());
  } catch {
    throw notTheHub(answer.url);
  }
}
