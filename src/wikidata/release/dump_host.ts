/** What the dump servers offer. */
import { describeStatus, request } from "../../http/request.ts";
import { displayUrl, parseUrl } from "../../http/url.ts";
import { UserError } from "../../work/errors.ts";
import { DUMP_FORMATS, type DumpFormat, dumpName } from "./names.ts";

export interface DumpOptions {
  /** Wikimedia's, or a mirror's. */
  dumpsUrl: string;
  /** The primary host, whose word on the md5 counts. */
  checksumsUrl: string;
  /** Given, it is not asked for. */
  md5?: string;
  format?: DumpFormat;
  connections?: number;
}

export const USUAL_FORMAT: DumpFormat = "bz2";

function below(base: string, path: string): string {
  const url = parseUrl(base);
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${path}`;
  return url.href;
}

export function dumpUrl({ dumpsUrl }: DumpOptions, release: string, format: DumpFormat): string {
  return below(dumpsUrl, `${release}/${dumpName(release, format)}`);
}

async function textIfFound(url: string): Promise<string | undefined> {
  const answer = await request(url);
  if (answer.ok) return answer.text();
  if (answer.status !== 404) throw new UserError(`${describeStatus(answer)}. Check the address.`);
}

/** The last names of the links in a folder's listing. */
async function listing(url: string): Promise<string[]> {
  const links = (await textIfFound(url) ?? "").matchAll(/href=["'](?:[^"']*\/)?([^"'/]+)\/?["']/gi);
  return [...new Set(links.map(([, name]) => name))];
}

/** Many folders hold only RDF or lexemes, and the newest may still be in the making. */
export async function latestRelease(options: Pick<DumpOptions, "dumpsUrl" | "format">): Promise<string> {
  const { dumpsUrl, format = USUAL_FORMAT } = options;
  const dates = (await listing(below(dumpsUrl, ""))).filter((name) => /^\d{8}$/.test(name));
  for (const date of dates.sort().reverse()) {
    if ((await listing(below(dumpsUrl, `${date}/`))).includes(dumpName(date, format))) return date;
  }
  throw new UserError(
    `${displayUrl(dumpsUrl)} lists no folder with a ${dumpName("DATE", format)}. Check --dumps-url and --format.`,
  );
}

export async function expectedMd5(options: DumpOptions, release: string, format: DumpFormat): Promise<string> {
  if (options.md5) return options.md5;
  const url = below(options.checksumsUrl, `${release}/wikidata-${release}-md5sums.txt`);
  const lines = (await textIfFound(url) ?? "").matchAll(/^[\t ]*([0-9a-f]{32})[ \t]+\*?(\S+)/gim);
  const sums = new Map(lines.map(([, md5, name]) => [name, md5.toLowerCase()])), name = dumpName(release, format);
  if (sums.has(name)) return sums.get(name)!;
  const other = DUMP_FORMATS.find((other) => sums.has(dumpName(release, other)));
  const remedy = other ? `Try --format ${other}` : "`wikimill latest-dump` prints the newest release";
  throw new UserError(
    `${displayUrl(url)} has no md5 for ${name}. Either there is no such dump, or it is not complete yet. ${remedy}.`,
  );
}
