import { UserError } from "../work/errors.ts";

export function isUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}

export function parseUrl(text: string | URL): URL {
  const url = URL.parse(text);
  if (url && isUrl(url.href)) return url;
  throw new UserError(`"${text}" is not a web address. Give one that starts with https:// or http://.`);
}

/** For messages and records: without the password and the query, where a signature may be. */
export function displayUrl(text: string | URL): string {
  const { origin, pathname } = parseUrl(text);
  return origin + pathname;
}
