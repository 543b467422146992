import { printable } from "../../work/terminal_text.ts";
import { counted, formatBytes, formatCount, formatSeconds } from "../../work/units.ts";
import { dumpName, filesOf, type Manifest } from "../manifest.ts";
import { describeSite } from "../site.ts";
import { KINDS, PARSED_TABLES } from "../tables.ts";
import type { ParseResult } from "./parse.ts";

export function summarise({ manifest, wasParsed }: ParseResult, out: string, seconds: number): string {
  const { counts } = manifest, wiki = printable(describeSite(manifest.site));
  const contents = `${counted(counts.read, "page")} in ${formatBytes(counts.xmlBytes)} of XML`;
  const cell = (name: string, count: number): string => `  ${name.padEnd(12)}${formatCount(count).padStart(14)}`;
  const rowsOf = (table: typeof PARSED_TABLES[number]): number =>
    filesOf(manifest, table).reduce((all, { rows }) => all + rows, 0);
  return [
    wasParsed
      ? `${out} already holds ${wiki}: ${contents}`
      : `Parsed ${wiki} into ${out} in ${formatSeconds(seconds)}: ${contents}`,
    `  ${"kind".padEnd(21)}pages      ${"table".padEnd(22)}rows`,
    ...KINDS.map((kind, i) =>
      `${cell(kind, counts.kinds[kind])}    ${cell(PARSED_TABLES[i], rowsOf(PARSED_TABLES[i]))}`
    ),
    ...notes(manifest),
  ].join("\n");
}

function* notes(manifest: Manifest): Generator<string> {
  const { counts: { repeated, withoutText, redirects }, superseded, partial, textFiles } = manifest;
  if (repeated > 0) yield `Dropped ${counted(repeated, "copy", "copies")} of pages that were read more than once`;
  if (superseded.length > 0) {
    yield `Counted as other: ${counted(superseded.length, "page")} whose title a later one has`;
  }
  if (withoutText > 0) yield `The dump withholds the text of ${counted(withoutText, "page")}`;
  const ends = { missing: "to a missing page", loop: "in a loop", foreign: "to another wiki" };
  const broken = Object.entries(ends).flatMap(([status, end]) => {
    const count = redirects[status as keyof typeof ends];
    return count > 0 ? `${formatCount(count)} ${end}` : [];
  });
  if (broken.length > 0) yield `Redirects that reach no page: ${broken.join(", ")}`;
  for (const name of partial) yield `${name} is cut off, and only its whole pages were read`;
  if (textFiles) yield `The text files are ${dumpName(manifest)}.*`;
}
