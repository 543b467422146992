/** One set of settings from the flags, the environment and a `loader:Configuration`, in that order of precedence. */
import { parseUrl } from "../http/url.ts";
import { UserError } from "../work/errors.ts";
import type { Credentials } from "./api/credentials.ts";
import { type Configuration, readConfiguration } from "./configuration.ts";

/** The wiki cuts a summary at 500 characters, which must not take the mark of a creation with it. */
const MAX_SUMMARY_LENGTH = 400;

export interface Flags {
  endpoint?: string;
  config?: string;
  journal?: string;
  /** Site ids by root. */
  site?: [root: string, id: string][];
  strictMatching?: boolean;
  skipOnError?: boolean;
  ignoreUnknown?: boolean;
  allowRename?: boolean;
  allowHttp?: boolean;
  limitCheck: boolean;
  searchLimit: number;
  retryCount?: number;
  /** Milliseconds. */
  retryPause?: number;
  /** Milliseconds. */
  editInterval?: number;
  /** Seconds, as are the next two. */
  maxlag: number;
  maxWait: number;
  settleTime: number;
  newSummary?: string;
  updateSummary?: string;
}

export interface Settings extends Omit<Flags, "endpoint" | "retryCount"> {
  endpoint: URL;
  siteIri?: string;
  credentials?: Credentials;
  /** The only origin that the credentials may go to, if they came with one. */
  credentialsOrigin?: string;
  attempts: number;
  retryPause: number;
  editInterval: number;
  newSummary: string;
  updateSummary: string;
}

export async function resolveSettings(flags: Flags): Promise<Settings> {
  const file = flags.config === undefined ? {} : await readConfiguration(flags.config);
  const address = flags.endpoint ?? file.endpoint;
  if (!address) throw new UserError("Give the address of the wiki's api.php with --endpoint, or in the configuration.");
  const endpoint = parseUrl(address);
  if (endpoint.username || endpoint.password) {
    throw new UserError("The endpoint must not hold credentials. Set WIKIBASE_USER and WIKIBASE_PASSWORD instead.");
  }
  const fromEnvironment = credentialsOf({
    userName: Deno.env.get("WIKIBASE_USER") || (Deno.env.get("WIKIBASE_PASSWORD") && file.userName),
    password: Deno.env.get("WIKIBASE_PASSWORD"),
    accessToken: Deno.env.get("WIKIBASE_TOKEN"),
  });
  return {
    ...flags,
    endpoint,
    siteIri: file.siteIri,
    credentials: fromEnvironment ?? credentialsOf(file),
    credentialsOrigin: fromEnvironment || !file.endpoint ? undefined : parseUrl(file.endpoint).origin,
    strictMatching: flags.strictMatching ?? file.strictMatching,
    skipOnError: flags.skipOnError ?? file.skipOnError,
    attempts: Math.max(1, flags.retryCount ?? file.retryCount ?? 5),
    retryPause: flags.retryPause ?? file.retryPause ?? 30_000,
    editInterval: flags.editInterval ?? file.averageTimePerEdit ?? 2000,
    newSummary: summary(flags.newSummary ?? file.newItemMessage ?? "Create new entity."),
    updateSummary: summary(flags.updateSummary ?? file.updateItemMessage ?? "Update entity."),
  };
}

function credentialsOf({ userName, password, accessToken }: Configuration): Credentials | undefined {
  const token = accessToken?.trim();
  // Checked here, because the runtime's own complaint about a header would quote it.
  if (token && !/^[!-~]+$/.test(token)) {
    throw new UserError("The access token has a space or an odd character in it. Copy it again.");
  }
  if (token) return { token };
  return userName && password ? { user: userName, password } : undefined;
}

function summary(text: string): string {
  if (text.length <= MAX_SUMMARY_LENGTH) return text;
  throw new UserError(`An edit summary has ${text.length} characters. Shorten it to ${MAX_SUMMARY_LENGTH}.`);
}
