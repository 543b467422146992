import { type Answer, describeStatus, isTransient } from "../http/request.ts";
import { retryAfter, TransientError } from "../http/retry.ts";
import { displayUrl } from "../http/url.ts";
import { UserError } from "../work/errors.ts";

const MAX_REASON_LENGTH = 400;
const SECONDS: Record<string, number> = { second: 1, minute: 60, hour: 3600 };

const REMEDIES: Record<number, string> = {
  401: "Check the name, and that HF_TOKEN holds a valid token",
  402: "Check the account's storage quota",
  403: "Use a token that has the right to do this",
  404: "Check the name",
};

/** A refusal that repeating the request would not change. */
export class HubError extends UserError {
  constructor(message: string, readonly status: number) {
    super(`${message}. ${REMEDIES[status] ?? "Put that right, then run the same command again"}.`);
  }
}

export function notTheHub(url: string): UserError {
  return new UserError(`${displayUrl(url)} did not answer as the Hub does. Check HF_ENDPOINT or --hub-url.`);
}

/** Gives undefined if the Hub refuses with one of `statuses`. */
export async function unlessRefused<Result>(statuses: number[], call: Promise<Result>): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (!(error instanceof HubError && statuses.includes(error.status))) throw error;
  }
}

/** `token` is kept out of the message, should the server quote it. */
export function errorOf(answer: Answer, token: string | undefined): UserError {
  const { status, headers } = answer, told = reasonOf(answer);
  const reason = (token ? told.replaceAll(token, "[token]") : told).slice(0, MAX_REASON_LENGTH);
  const message = describeStatus(answer) + (reason && `: ${reason}`);
  // The quota of commits names its wait only in words.
  const [, count, unit] = status === 429 && /in (?:about )?(\d+) (second|minute|hour)/.exec(told) || [];
  const isRace = status === 409 && /conflicting operation/i.test(told);
  if (!isTransient(status) && !isRace) return new HubError(message, status);
  return new TransientError(message, Math.max(retryAfter(headers), unit ? Number(count) * SECONDS[unit] : 0));
}

function reasonOf({ headers, text }: Answer): string {
  let reason = headers.get("x-error-message") ?? "";
  try {
    const { error = [], errors = [] } = JSON.parse(text());
    reason = [error, errors.map(({ message }: Error) => message)].flat().join("; ") || reason;
  } catch {
    // A proxy's page of HTML says no more than its status.
  }
  return reason.replace(/[\s\p{Cc}]+/gu, " ").trim().replace(/\.$/, "");
}
