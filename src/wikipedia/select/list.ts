/** Lists of titles, as people type and paste them. */
import { UserError } from "../../work/errors.ts";
import { ifFound } from "../../work/files.ts";
import { MIB } from "../../work/units.ts";
import { MAIN } from "../site.ts";
import { IN_LINK, type TitleParser } from "../title.ts";

/** Every article of English Wikipedia takes less. */
const MAX_LIST_BYTES = 400 * MIB;

export interface ListLine {
  number: number;
  text: string;
}

export async function readList(path: string): Promise<ListLine[]> {
  const refuse = (cause: string): never => {
    throw new UserError(`Cannot read the list ${path}: ${cause}.`);
  };
  if (path !== "-") {
    const info = ifFound(() => Deno.statSync(path)) ?? refuse("there is no such file. Check the path");
    if (info.isDirectory) refuse("it is a folder. Give a file with one title a line");
    if (info.size > MAX_LIST_BYTES) refuse(`it is larger than ${MAX_LIST_BYTES / MIB} MiB. Give one title a line`);
  }
  const lines = (await new Response(path === "-" ? Deno.stdin.readable : Deno.readFileSync(path)).text()).split(
    /\r\n?|\n/,
  );
  const damaged = lines.findIndex((line) => line.includes("\ufffd") || line.includes("\0"));
  if (damaged >= 0) refuse(`line ${damaged + 1} is not UTF-8. Save the file as UTF-8 text`);
  // No title starts with `#` or holds a tab.
  return lines.map((line, i) => ({ number: i + 1, text: line.trim().split("\t")[0].trim() }))
    .filter(({ text }) => text !== "" && !text.startsWith("#"));
}

/** The titles that a line may mean, the most literal first. */
export function readingsOf(line: string, titles: TitleParser): string[] {
  const unmarked = line.replace(/^(?:[-*•]+|\d+[.)])\s+/, "").replace(/^(["'])(.+)\1,?$/, "$2");
  const written = [titleInUrl(line), line, titleInUrl(unmarked), /\[\[([^[\]|]+)/.exec(line)?.[1], unmarked];
  const readings = written.flatMap((text) => text && titles.parseText(text, MAIN, IN_LINK) ? titles.text : []);
  return [...new Set(readings)];
}

/** Still percent-encoded. */
function titleInUrl(text: string): string | undefined {
  const address = /^(?:(?:https?:)?\/\/[^/\s]+|(?:[\w-]+\.)+[a-z]+)?(\/[^?#]*)(\?[^#]*)?/i.exec(text);
  if (!address) return undefined;
  const title = /[?&]title=([^&]+)/.exec(address[2] ?? "")?.[1].replaceAll("+", " ");
  return title ?? /^\/(?:wiki|[a-z]{2}(?:-[a-z]+)?)\/(.+)/.exec(address[1])?.[1];
}
