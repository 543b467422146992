import { createHash } from "node:crypto";
import { UserError } from "../../work/errors.ts";
import { ifFound } from "../../work/files.ts";
import { codeOf, NOT_AN_ID, tidyId } from "../entity_id.ts";

export interface IdList {
  /** Distinct and ascending, in memory that workers share. */
  codes: Float64Array;
  sha256: string;
}

/** Reads ids or entity URLs, parted by lines, spaces or commas. `#` starts a comment. */
export function readIdList(path: string): IdList {
  const text = ifFound(() => Deno.readTextFileSync(path));
  if (text === undefined) throw new UserError(`Cannot read --ids ${path}: there is no such file. Check the path.`);
  const listed: number[] = [];
  for (const { 0: word, index } of text.matchAll(/#.*|[^\s,;"'#]+(?:#\S*)?/g)) {
    if (word.startsWith("#")) continue;
    const code = codeOf(tidyId(word));
    if (code === NOT_AN_ID) throw notAnId(path, text.slice(0, index).split(/\r\n?|\n/).length, word);
    listed.push(code);
  }
  if (listed.length === 0) throw new UserError(`There is no id in ${path}. List ids such as Q42, one a line.`);
  const distinct = Float64Array.from(listed).sort().filter((code, i, sorted) => code !== sorted[i - 1]);
  const codes = new Float64Array(new SharedArrayBuffer(distinct.byteLength));
  codes.set(distinct);
  return { codes, sha256: createHash("sha256").update(distinct).digest("hex") };
}

function notAnId(path: string, line: number, word: string): UserError {
  const problem = word.includes("\0")
    ? "this is UTF-16. Save the file as UTF-8"
    : `${JSON.stringify(word.slice(0, 60))} is not an id such as Q42 or P31. Remove it, or start its line with #`;
  return new UserError(`${path}, line ${line}: ${problem}.`);
}
