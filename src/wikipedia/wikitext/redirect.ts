/** Recognises a redirect by its text. */
import { type ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { languageOf } from "../languages.ts";
import { codePointAt, HASH, skipSpace } from "../scanning.ts";

const WIDE_HASH = 0xff03;
/** Room for the word, a title in percent escapes, and a label. */
const HEAD_BYTES = 2000;
const LINK = String.raw`\[\[([^\[\]|\n]*)(?:\|.*?)?\]\]`;
const FIRST_LINK = new RegExp(LINK);

export class RedirectReader {
  private readonly pattern: RegExp;

  constructor(language: string) {
    // `İ` has no simple lower case, so it needs a class of its own.
    const words = ["REDIRECT", ...languageOf(language).redirect].join("|").replaceAll("İ", "[İi]");
    this.pattern = new RegExp(String.raw`^[#＃](?:${words})\s*(?::\s*)?${LINK}`, "iu");
  }

  /** The target as it is written. Where the dump marks the page as a redirect, any word will do. */
  targetOf({ bytes, length }: ByteBuffer, isMarked: boolean): string | undefined {
    const start = skipSpace(bytes, 0, length);
    if (!isMarked && (start === length || ![HASH, WIDE_HASH].includes(codePointAt(bytes, start)))) return undefined;
    return (isMarked ? FIRST_LINK : this.pattern).exec(textOf(bytes, start, Math.min(length, start + HEAD_BYTES)))?.[1];
  }
}

/** The text of a redirect, pointed at `target`. */
export function retarget(text: string, target: string): string {
  const end = text.length - text.trimStart().length + HEAD_BYTES;
  return text.slice(0, end).replace(FIRST_LINK, () => `[[${target}]]`) + text.slice(end);
}
