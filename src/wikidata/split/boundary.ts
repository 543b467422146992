/** Finds where text can be cut between two entities without parsing it all, since this runs on one thread. */
import { Buffer } from "node:buffer";
import { textOf } from "../../bytes/byte_buffer.ts";
import { BYTE } from "../scan/syntax.ts";

const { BACKSLASH, CLOSE_OBJECT, NEWLINE, OPEN_OBJECT, QUOTE } = BYTE;
const LINES_TRIED = 4;
const MAX_HEAD_BYTES = 1000;

/**
 * A late position in `text` that lies between entities, or 0 if there is none. `text` itself starts between entities.
 * The scanner reads all that comes before the cut, so a wrong one could only cause an error, never a wrong row.
 */
export function lastBoundary(text: Uint8Array): number {
  return beforeEntityLine(Buffer.from(text.buffer, text.byteOffset, text.length)) || afterClosedObject(text);
}

/** Entities mostly start lines that are indented alike. Then the text between the last two such lines settles it. */
function beforeEntityLine(text: Buffer): number {
  const head = textOf(text, 0, Math.min(text.indexOf(OPEN_OBJECT) + 1, MAX_HEAD_BYTES));
  // The lines of an API answer may look like a dump's, but it has to stay whole.
  if (textOf(text, 0, MAX_HEAD_BYTES).includes('"entities"')) return 0;
  const opener = `\n${/^[ \t]*(?=\{)/m.exec(head) ?? ""}{`;
  let end = text.lastIndexOf(opener);
  for (let tried = 0; tried < LINES_TRIED && end > 0; tried++) {
    const start = text.lastIndexOf(opener, end - 1);
    if (isEntity(textOf(text, start + 1, end))) return end + 1;
    end = start;
  }
  return 0;
}

function isEntity(text: string): boolean {
  try {
    const { id, type } = JSON.parse(text.trim().replace(/,$/, ""));
    return typeof type === "string" && /^[A-Z]\d+$/.test(id);
  } catch {
    return false;
  }
}

/** Where lines say nothing, braces are counted from the start. */
function afterClosedObject(text: Uint8Array): number {
  let depth = 0, boundary = 0;
  for (let i = 0; i < text.length; i++) {
    const byte = text[i];
    if (byte === QUOTE) {
      for (i++; i < text.length && text[i] !== QUOTE && text[i] !== NEWLINE; i++) if (text[i] === BACKSLASH) i++;
    } else if (byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_OBJECT && depth > 0 && --depth === 0) boundary = i + 1;
  }
  return boundary;
}
