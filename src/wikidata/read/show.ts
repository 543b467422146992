/** An entity, laid out for reading. */
import { printable, widthOf } from "../../work/terminal_text.ts";
import { counted } from "../../work/units.ts";
import { ENTITY_URI } from "../schema.ts";
import { named, type Names, showValue, type Value } from "./show_value.ts";

interface Snak {
  snaktype?: string;
  property?: string;
  /** The source copy has the bare value. */
  datavalue?: Value | { value?: Value | null; type?: string };
}

interface Statement {
  mainsnak?: Snak;
  rank?: string;
  qualifiers?: Record<string, Snak[]>;
  references?: unknown[];
}

export interface Entity {
  id: string;
  datatype?: string;
  labels?: Record<string, { value?: string }>;
  descriptions?: Record<string, { value?: string }>;
  aliases?: Record<string, { value?: string }[]>;
  claims?: Record<string, Statement[]>;
  statements?: Record<string, Statement[]>;
  sitelinks?: Record<string, { title?: string }>;
}

type Line = [heading: string, text: string];

/** A longer heading gets a line to itself. */
const MAX_HEADING_WIDTH = 40;
const VALUELESS: Record<string, string> = { somevalue: "unknown value", novalue: "no value" };

const UNSHOWN =
  /hash|order|statement_|_type|\.datatype|numeric-id|entity-type|timezone|before|after|pageid|lastrevid|modified/;

/** Whether `showEntity` needs a column. References are only counted, for which their keys will do. */
export function isShown(column: string): boolean {
  return column.startsWith("references") ? column.endsWith(".key") : !UNSHOWN.test(column);
}

/** What `showEntity` would like names for. */
export function refsOf(entity: Entity): string[] {
  return Object.values(entity.claims ?? entity.statements ?? {}).flat()
    .flatMap((statement) => [statement.mainsnak ?? {}, ...qualifiersOf(statement)])
    .flatMap((snak) => {
      const value = valueOf(snak), { id, unit } = typeof value === "object" ? value : {} as Record<string, undefined>;
      return [snak.property, id, unit?.startsWith(ENTITY_URI) ? unit : undefined];
    })
    .filter((ref) => ref !== undefined);
}

/** Terms are taken from the first of `languages` that has them. */
export function showEntity(entity: Entity, languages: string[], names: Names): string {
  const first = <Term>(terms: Record<string, Term> = {}): Term | undefined =>
    languages.map((language) => terms[language]).find(Boolean);
  const label = first(entity.labels)?.value, aliases = first(entity.aliases)?.map(({ value }) => value);
  const head = [
    label ? `${label} (${entity.id})` : entity.id,
    first(entity.descriptions)?.value,
    aliases?.length && `Also known as: ${aliases.join(" | ")}`,
    entity.datatype && `Datatype: ${entity.datatype}`,
    ...Object.entries(entity.sitelinks ?? {}).map(([site, { title }]) => `${site}: ${title}`),
  ].flatMap((line) => line ? printable(line) : []);

  const lines = Object.entries(entity.claims ?? entity.statements ?? {}).flatMap(([property, statements]) =>
    statements.flatMap((statement) => statementLines(statement, names))
      .map((text, i): Line => [i === 0 ? printable(named(property, names)) : "", printable(text)])
  );
  return [...head, ...lines.length > 0 ? ["", ...aligned(lines)] : []].join("\n");
}

function statementLines(statement: Statement, names: Names): string[] {
  const { mainsnak = {}, rank = "normal", references } = statement;
  const notes = [...rank === "normal" ? [] : [rank], ...references ? [counted(references.length, "reference")] : []];
  return [
    showSnak(mainsnak, names) + (notes.length > 0 ? `  [${notes.join(", ")}]` : ""),
    ...qualifiersOf(statement).map((snak) => `  ${named(snak.property ?? "", names)}: ${showSnak(snak, names)}`),
  ];
}

function showSnak(snak: Snak, names: Names): string {
  const value = valueOf(snak);
  return value === undefined ? VALUELESS[snak.snaktype!] ?? "unknown or no value" : showValue(value, names);
}

function qualifiersOf({ qualifiers = {} }: Statement): Snak[] {
  return Object.values(qualifiers).flat();
}

function valueOf({ datavalue }: Snak): Value | undefined {
  return typeof datavalue === "object" && "value" in datavalue ? datavalue.value ?? undefined : datavalue as Value;
}

function aligned(lines: Line[]): string[] {
  const widths = lines.map(([heading]) => widthOf(heading));
  const column = widths.reduce((widest, width) => width > MAX_HEADING_WIDTH ? widest : Math.max(widest, width), 0) + 2;
  return lines.map(([heading, text], i) =>
    widths[i] <= MAX_HEADING_WIDTH
      ? heading + " ".repeat(column - widths[i]) + text
      : `${heading}\n${" ".repeat(column)}${text}`
  );
}
