/** Terms as `Graph` spells them. */
import { printable } from "../../work/terminal_text.ts";

export interface Literal {
  text: string;
  language?: string;
  datatype?: string;
}

export function isBlank(term: string): boolean {
  return term.startsWith("_:");
}

export function isIri(term: string): boolean {
  return !isBlank(term) && !term.startsWith('"');
}

export function asLiteral(term: string): Literal | undefined {
  if (!term.startsWith('"')) return undefined;
  const end = term.lastIndexOf('"'), text = term.slice(1, end);
  if (term[end + 1] === "@") return { text, language: term.slice(end + 2) };
  return term[end + 1] === "^" ? { text, datatype: term.slice(end + 3) } : { text };
}

export function shortened(text: string, most = 80): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** Text in a message: quoted, short, and with no character that a terminal would obey. */
export function quote(text: string): string {
  return printable(JSON.stringify(shortened(text)));
}
