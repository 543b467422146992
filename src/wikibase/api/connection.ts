/** Single requests to `api.php`, with the cookies of a session. */
import { CookieJar } from "tough-cookie";
import { type Answer, describeStatus, requestOnce, send } from "../../http/request.ts";
import { retryAfter, TransientError } from "../../http/retry.ts";
import { displayUrl } from "../../http/url.ts";
import { UserError } from "../../work/errors.ts";
import { printable } from "../../work/terminal_text.ts";
import { type Message, Refusal } from "./refusal.ts";

export type Params = Record<string, string | number | undefined>;

export interface Reply {
  error?: { code: string; info?: string; messages?: Message[] };
  warnings?: Record<string, { messages?: Message[] } | undefined>;
}

export class Connection {
  /** An OAuth 2 access token, once it is to be sent. */
  bearer?: string;
  private cookies = new CookieJar();
  private hasAnswered = false;

  constructor(readonly endpoint: URL) {}

  forgetSession(): void {
    this.cookies = new CookieJar();
  }

  /** After a `Refusal` nothing has been saved. After a `TransientError` it may have been. */
  async send<Body>(params: Params): Promise<Body & Reply> {
    const body = new URLSearchParams({ format: "json" }), headers = new Headers(), url = this.endpoint.href;
    for (const [name, value] of Object.entries(params)) if (value !== undefined) body.set(name, String(value));
    const cookie = this.cookies.getCookieStringSync(url);
    if (cookie) headers.set("cookie", cookie);
    if (this.bearer) headers.set("authorization", `Bearer ${this.bearer}`);

    // A redirect is not followed, since it would take the password along.
    const options = { method: "POST", headers, body, redirect: "manual" } as const;
    const answer = await (params.token || params.lgtoken ? requestOnce : send)(url, options);
    for (const line of answer.headers.getSetCookie()) this.cookies.setCookieSync(line, url, { ignoreError: true });
    const reply = parseReply(answer), waitSeconds = retryAfter(answer.headers);
    if (reply?.error) {
      const { code, info = "", messages } = reply.error;
      if (answer.status < 500 && !code.startsWith("internal_api_error") || code === "maxlag") {
        throw new Refusal(code, info, messages, waitSeconds);
      }
      throw new TransientError(printable(`The wiki failed with ${code}`), waitSeconds);
    }
    if (!reply || !answer.ok) throw this.failure(answer, waitSeconds);
    this.hasAnswered = true;
    return reply as Body & Reply;
  }

  private failure(answer: Answer, waitSeconds: number): UserError {
    const { status, headers } = answer, described = describeStatus(answer);
    if (status === 429 || status === 413) return new Refusal(`http-${status}`, described, [], waitSeconds);
    if (status >= 500 || status === 408) return new TransientError(described, waitSeconds);
    if (answer.ok && this.hasAnswered) return new TransientError(`${described}, but not in JSON`);
    const target = URL.parse(headers.get("location") ?? "?:", answer.url);
    if (status >= 300 && status < 400 && target?.protocol.startsWith("http")) {
      return new UserError(
        `${described}, pointing to ${displayUrl(target)}. If you trust that, give it as --endpoint.`,
      );
    }
    return new UserError(
      `${described}${answer.ok ? ", but not in JSON" : ""}. ` +
        (status === 401 || status === 403
          ? "Check the credentials, and set WIKIMILL_CONTACT to an address at which you can be reached."
          : "Check that --endpoint is the wiki's api.php, such as https://example.org/w/api.php."),
    );
  }
}

function parseReply(answer: Answer): Reply | undefined {
  try {
    const reply = JSON.parse(answer.text());
    // A gateway's own errors are JSON too, but of another shape.
    return typeof reply === "object" && reply && (!reply.error || typeof reply.error.code === "string")
      ? reply
      : undefined;
  } catch {
    return undefined;
  }
}
