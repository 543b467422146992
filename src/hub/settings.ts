/** Where the Hub and the token are, by the conventions of Hugging Face's own tools. */
import { homedir } from "node:os";
import { join } from "node:path";
import { parseUrl } from "../http/url.ts";
import { UserError } from "../work/errors.ts";
import { ifFound } from "../work/files.ts";

/** Each wins over its variable. */
export interface HubFlags {
  /** HF_ENDPOINT */
  hubUrl?: string;
  /** HF_HOME */
  hfHome?: string;
}

function variable(name: string): string | undefined {
  return Deno.env.get(name)?.trim() || undefined;
}

export function findEndpoint({ hubUrl }: HubFlags): string {
  const { origin, pathname } = parseUrl(hubUrl ?? variable("HF_ENDPOINT") ?? "https://huggingface.co");
  return origin + pathname.replace(/\/+$/, "");
}

export function findToken({ hfHome }: HubFlags): string | undefined {
  const token = variable("HF_TOKEN") ?? variable("HUGGING_FACE_HUB_TOKEN") ??
    (ifFound(() => Deno.readTextFileSync(tokenPath(hfHome)))?.trim() || undefined);
  // `fetch` would quote a header that it cannot send.
  if (token && /[^!-~]/.test(token)) {
    throw new UserError("The Hub token has a space or a character that no token has. Copy it again.");
  }
  return token;
}

function tokenPath(hfHome: string | undefined): string {
  if (hfHome) return join(hfHome, "token");
  const home = variable("HF_HOME") ?? join(variable("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "huggingface");
  return (variable("HF_TOKEN_PATH") ?? join(home, "token")).replace(/^~(?=\/)/, homedir);
}
