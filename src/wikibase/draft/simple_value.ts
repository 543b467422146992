/** Values that one RDF term holds in full. The property's datatype decides how the term is read. */
import { type DataValue, Invalid } from "../model.ts";
import { asLiteral, isIri } from "../rdf/term.ts";
import { COMMONS_PAGES, storedTitle } from "../values/text.ts";
import { type Context, rewriteKey } from "./context.ts";
import { resolveEntity } from "./entity_value.ts";

const MATHML = "http://www.w3.org/1998/Math/MathML";

export function readSimpleValue(context: Context, term: string, datatype: string, waitsFor: string[]): DataValue {
  const type = context.site.valueTypes.get(datatype);
  if (type === "string") return { type, value: readString(context, term, datatype).normalize("NFC") };
  if (type === "wikibase-entityid") {
    const entityType = datatype.replace(/^wikibase-/, "");
    return { type, value: { "entity-type": entityType, id: resolveEntity(context, term, entityType, waitsFor) } };
  }
  if (type !== "monolingualtext") throw new Invalid(`Values of the datatype ${datatype} are not supported.`);
  const { text, language } = asLiteral(term) ?? {};
  if (text !== undefined && language) return { type, value: { text: text.normalize("NFC"), language } };
  throw new Invalid(`It takes text with a language tag, not ${context.vocabulary.show(term)}.`);
}

function readString({ vocabulary, rewrites }: Context, term: string, datatype: string): string {
  const literal = asLiteral(term), commons = COMMONS_PAGES[datatype];
  const mismatch = (wanted: string): Invalid =>
    new Invalid(`Its datatype is ${datatype}, which takes ${wanted}, not ${vocabulary.show(term)}.`);
  if (literal?.language) throw mismatch("no language tag");
  if (literal?.datatype === MATHML) throw new Invalid("MathML cannot be turned back into TeX. Give the TeX source.");
  if (commons) {
    const title = literal?.text ?? commonsTitle(term, commons, datatype);
    if (title === undefined) throw mismatch(`a page name, or an IRI that starts with http${commons}`);
    return rewrites.get(rewriteKey(datatype, storedTitle(title))) ?? storedTitle(title);
  }
  if (datatype === "url" && isIri(term)) return term;
  if (!literal) throw mismatch(datatype === "url" ? "an IRI" : "a literal");
  return literal.text;
}

function commonsTitle(iri: string, start: string, datatype: string): string | undefined {
  const rest = iri.replace(/^https?/, "");
  if (!rest.startsWith(start)) return undefined;
  const name = rest.slice(start.length);
  try {
    return decodeURIComponent(datatype === "commonsMedia" ? name : name.replaceAll("+", " "));
  } catch {
    throw new Invalid(`The percent-encoding in <${iri}> is broken. Write a percent sign as %25.`);
  }
}
