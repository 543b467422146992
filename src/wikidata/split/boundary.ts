/** Finds where text can be cut between two entities without parsing it all, since this runs on one thread. */
import { textOf } from "../../bytes/byte_buffer.ts";
import { BYTE } from "../scan/syntax.ts";

const { BACKSLASH, CLOSE_OBJECT, NEWLINE, OPEN_OBJECT, QUOTE } = BYTE;
const LINES_TRIED = 4;

/**
 * A late position in `text` that lies between entities, or 0 if there is none. `text` itself starts between entities.
 * The scanner reads all that comes before the cut, so a wrong one could only cause an error, never a wrong row.
 */
export function lastBoundary(text: Uint8Array): number {
  return afterEntityLine(text) || afterClosedObject(text);
}

/** In a dump, the last whole line settles it. */
function afterEntityLine(text: Uint8Array): number {
  let end = text.lastIndexOf(NEWLINE);
  for (let tried = 0; tried < LINES_TRIED && end > 0; tried++) {
    const start = text.lastIndexOf(NEWLINE, end - 1);
    if (isEntity(textOf(text, start + 1, end))) return end + 1;
    end = start;
  }
  return 0;
}

function isEntity(line: string): boolean {
  try {
    const { id, type } = JSON.parse(line.trim().replace(/,$/, ""));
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
