import { UserError } from "../work/errors.ts";

/** Wikimedia allows no more from one client. */
export const MAX_CONNECTIONS = 3;

export interface Patience {
  /** How often a request is sent again. */
  retries: number;
  /** Seconds before the first retry. */
  retryDelay: number;
  /** Seconds without a byte, either way, after which a request counts as failed. */
  stallTimeout: number;
}

/** The defaults outlast an outage of about ten minutes, and the 60 s that the Hub allows a commit. */
export function patience(): Patience {
  return {
    retries: setting("WIKIMILL_RETRIES", 15),
    retryDelay: setting("WIKIMILL_RETRY_DELAY", 2),
    stallTimeout: setting("WIKIMILL_STALL_TIMEOUT", 90),
  };
}

function setting(name: string, usual: number): number {
  const text = Deno.env.get(name)?.trim();
  if (!text) return usual;
  if (!/^\d{1,6}(\.\d+)?$/.test(text)) throw new UserError(`${name} is "${text}". Set it to a number, or unset it.`);
  return Number(text);
}
