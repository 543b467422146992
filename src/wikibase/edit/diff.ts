/** An edit as a person reads it. */
import type { DataValue, Sitelink, Snak, Statement } from "../model.ts";
import { printable } from "../../work/terminal_text.ts";
import { WIKIDATA } from "../rdf/vocabulary.ts";
import { exactKey, missingFrom, snaksKey } from "../values/key.ts";
import { DAY, JULIAN, YEAR } from "../values/time.ts";
import type { Change, Edit } from "./edit.ts";

export function showEdit(heading: string, edit: Edit): string {
  const lines = [
    ...simpleLines("label", edit.labels, showText),
    ...simpleLines("description", edit.descriptions, showText),
    ...simpleLines("alias", edit.aliases, showText),
    ...simpleLines("sitelink", edit.sitelinks, showSitelink),
    ...edit.statements.flatMap(statementLines),
  ];
  return [heading, ...lines].map(printable).join("\n  ") + "\n";
}

function simpleLines<Value>(what: string, changes: Change<Value>[], show: (value: Value) => string): string[] {
  return changes.map(({ key, before, after }) => {
    if (before && after) return `~ ${what} ${key} ${show(before)} -> ${show(after)}`;
    return `${after ? "+" : "-"} ${what} ${key} ${show((after ?? before)!)}`;
  });
}

function statementLines({ key, before, after }: Change<Statement>): string[] {
  const { mainsnak, rank, id } = (after ?? before)!;
  const isNewValue = before && exactKey(before.mainsnak) !== exactKey(mainsnak);
  const lines = [
    `${before && after ? "~" : after ? "+" : "-"} ${key} ${isNewValue ? `${showValue(before.mainsnak)} -> ` : ""}` +
    `${showValue(mainsnak)}${before ? `  [${id}]` : ""}`,
  ];
  if (rank !== (before?.rank ?? "normal")) {
    lines.push(before ? `    ~ rank ${before.rank} -> ${rank}` : `    + rank ${rank}`);
  }
  for (const [sign, from, to] of [["-", after, before], ["+", before, after]] as const) {
    for (const snak of missingFrom(from?.qualifiers ?? [], to?.qualifiers ?? [], exactKey)) {
      lines.push(`    ${sign} qualifier ${showSnak(snak)}`);
    }
    for (const snaks of missingFrom(from?.references ?? [], to?.references ?? [], snaksKey)) {
      lines.push(`    ${sign} reference ${snaks.map(showSnak).join(", ")}`);
    }
  }
  return lines;
}

function showText(text: string): string {
  return JSON.stringify(text);
}

function showSitelink({ title, badges }: Sitelink): string {
  return showText(title) + (badges.length > 0 ? ` (badges ${badges.join(", ")})` : "");
}

function showSnak(snak: Snak): string {
  return `${snak.property} ${showValue(snak)}`;
}

function showValue({ snaktype, datavalue }: Snak): string {
  return datavalue ? showDataValue(datavalue) : snaktype === "novalue" ? "no value" : "unknown value";
}

function showDataValue({ type, value }: DataValue): string {
  switch (type) {
    case "monolingualtext":
      return `${showText(value.text)}@${value.language}`;
    case "wikibase-entityid":
      return value.id;
    case "time": {
      const { time, precision, calendarmodel, timezone } = value;
      const date = time.slice(0, time.indexOf("T") - 3 * Math.min(2, Math.max(0, DAY - precision))).replace(/^\+/, "");
      return date + (precision < YEAR ? ` (precision ${precision})` : "") +
        (calendarmodel === JULIAN ? " (Julian)" : "") + (timezone ? ` (time zone ${timezone})` : "");
    }
    case "quantity": {
      const { amount, lowerBound, upperBound, unit } = value;
      return amount + (lowerBound ? ` (${lowerBound} to ${upperBound})` : "") +
        (unit === "1" ? "" : ` ${unit.replace(/^http.*\//, "")}`);
    }
    case "globecoordinate":
      return `${value.latitude}, ${value.longitude} (precision ${value.precision})` +
        (value.globe === `${WIKIDATA}Q2` ? "" : ` on ${value.globe}`);
    default:
      return JSON.stringify(value);
  }
}
