/** Turns the filters of a command into a `Subset`, the same one however they were ordered or repeated. */
import { UserError } from "../../work/errors.ts";
import { type FlavourName, FLAVOURS } from "../flavour.ts";
import { codeOf, NOT_AN_ID, tidyId } from "../entity_id.ts";
import { SAFE_KEY } from "../scan/keys.ts";
import { SET_NAMES } from "../sets.ts";
import type { IdList } from "./id_list.ts";
import { criterion, type ListFilter, type Subset } from "./subset.ts";

/** As typed. `ids` names a file. */
export type Filters = Omit<Subset, "ids"> & { ids?: string };

/** Gives a value in its usual spelling, or undefined if it is not what is `expected`. */
interface Kind {
  expected: string;
  tidy(text: string): string | undefined;
}

/** Undefined if there is no filter. */
export function subsetOf(filters: Filters, ids: IdList | undefined, flavour: FlavourName): Subset | undefined {
  const { sets, tables } = FLAVOURS[flavour];
  const kinds: Record<ListFilter, Kind> = {
    languages: code("a language code such as en or pt-br"),
    sites: code("a site code such as enwiki"),
    tables: oneOf(tables.map(({ name }) => name), { "sitelinks": "links", "claims-labels": "claims_labels" }),
    sets: oneOf(sets.map((set) => SET_NAMES[set]), { scholarly: "scholar" }),
    instanceOf: id("Q", "an item id such as Q5"),
    hasProperty: id("P", "a property id such as P18"),
    hasSitelink: code("a site code such as enwiki"),
  };
  const subset: Subset = {};
  for (const [filter, { expected, tidy }] of Object.entries(kinds) as [ListFilter, Kind][]) {
    const values = filters[filter]?.map((text) => {
      const value = tidy(text);
      if (value === undefined) throw new UserError(`${criterion(filter)}: ${JSON.stringify(text)} is not ${expected}.`);
      return value;
    });
    if (values) subset[filter] = [...new Set(values)].sort();
  }
  if (filters.subclasses && !subset.instanceOf) throw new UserError("--subclasses needs --instance-of, to start from.");
  if (filters.subclasses) subset.subclasses = true;
  if (ids) subset.ids = { count: ids.codes.length, sha256: ids.sha256 };
  return Object.keys(subset).length > 0 ? subset : undefined;
}

function code(expected: string): Kind {
  return { expected, tidy: (text) => SAFE_KEY.exec(text.toLowerCase())?.[0] };
}

function id(letter: string, expected: string): Kind {
  return { expected, tidy: (text) => [tidyId(text)].find((id) => id.startsWith(letter) && codeOf(id) !== NOT_AN_ID) };
}

function oneOf(names: string[], synonyms: Record<string, string>): Kind {
  const tidy = (text: string): string | undefined =>
    names.find((name) => name === text.toLowerCase() || name === synonyms[text.toLowerCase()]);
  return { expected: `one of ${names.join(", ")}`, tidy };
}
