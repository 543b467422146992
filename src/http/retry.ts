import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../work/errors.ts";
import { counted, formatSeconds } from "../work/units.ts";
import { patience } from "./patience.ts";

const LONGEST_BACK_OFF = 32;
/** A server that asks for more than this is not waited for. */
const LONGEST_WAIT_SECONDS = 2 * 3600;

/** A failure that may pass. Its message is a clause without a full stop. */
export class TransientError extends UserError {
  /** `waitSeconds` is what the server asked for. */
  constructor(message: string, readonly waitSeconds = 0) {
    super(message);
  }
}

/** Calls `attempt` until it throws no `TransientError`, with a delay that doubles. */
export async function retrying<Result>(attempt: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  for (let failures = 0;; failures++) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof TransientError)) throw error;
      const { retries, retryDelay } = patience();
      if (failures >= retries || error.waitSeconds > LONGEST_WAIT_SECONDS) {
        const when = error.waitSeconds > 0 ? `in ${formatSeconds(error.waitSeconds)}` : "later";
        throw new UserError(
          `${error.message}. Gave up after ${counted(failures + 1, "attempt")}: run the same command again ${when}.`,
        );
      }
      // The jitter keeps connections that failed together from returning together.
      const backOff = retryDelay * Math.min(2 ** failures, LONGEST_BACK_OFF) * (1 - Math.random() / 4);
      const seconds = Math.max(backOff, error.waitSeconds);
      console.error(`${error.message}. Trying again in ${formatSeconds(seconds)}`);
      await sleep(seconds * 1000, undefined, { signal });
    }
  }
}

/** The seconds until a `RateLimit` that is used up resets, or else those that `Retry-After` asks for, or 0. */
export function retryAfter(headers: Headers): number {
  const reset = /;\s*r=0\s*;\s*t=(\d+)/.exec(headers.get("ratelimit") ?? "");
  if (reset) return Number(reset[1]) + 1;
  const value = headers.get("retry-after") ?? "";
  // By the server's own clock, since ours may differ.
  const now = Date.parse(headers.get("date") ?? "") || Date.now();
  return Math.max(0, (Number.isNaN(Number(value)) ? (Date.parse(value) - now) / 1000 : Number(value)) || 0);
}
