/** Entities as the loader compares them. Snaks keep the API's spelling; the rest is flattened. */
import { UserError } from "../work/errors.ts";

export type EntityType = "item" | "property";
export type Rank = "preferred" | "normal" | "deprecated";

export interface Time {
  time: string;
  timezone: number;
  before: number;
  after: number;
  precision: number;
  calendarmodel: string;
}

export interface Quantity {
  amount: string;
  unit: string;
  upperBound?: string;
  lowerBound?: string;
}

export interface Coordinate {
  latitude: number;
  longitude: number;
  precision: number | null;
  globe: string;
}

export type DataValue =
  | { type: "string"; value: string }
  | { type: "monolingualtext"; value: { text: string; language: string } }
  | { type: "wikibase-entityid"; value: { "entity-type": string; id: string } }
  | { type: "time"; value: Time }
  | { type: "quantity"; value: Quantity }
  | { type: "globecoordinate"; value: Coordinate };

export interface Snak {
  snaktype: "value" | "somevalue" | "novalue";
  property: string;
  datatype?: string;
  datavalue?: DataValue;
}

export type Reference = Snak[];

export interface Statement {
  /** The wiki chooses the ids of a new entity's statements. */
  id?: string;
  rank: Rank;
  mainsnak: Snak;
  qualifiers: Snak[];
  references: Reference[];
}

export interface Sitelink {
  title: string;
  badges: string[];
}

/** Terms are keyed by language, sitelinks by site id. */
export interface Content {
  labels: Map<string, string>;
  descriptions: Map<string, string>;
  aliases: Map<string, string[]>;
  sitelinks: Map<string, Sitelink>;
}

export interface Entity extends Content {
  statements: Statement[];
}

export interface StoredEntity extends Entity {
  /** Differs from the id that was asked for if that is a redirect. */
  id: string;
  revision: number;
  datatype?: string;
}

export function emptyEntity(): Entity {
  return { labels: new Map(), descriptions: new Map(), aliases: new Map(), sitelinks: new Map(), statements: [] };
}

export function snaksOf({ mainsnak, qualifiers, references }: Omit<Statement, "rank">): Snak[] {
  const snaks = [mainsnak, ...qualifiers];
  for (const reference of references) for (const snak of reference) snaks.push(snak);
  return snaks;
}

/** Input that cannot be loaded. The message is a sentence or two; whoever catches it adds the subject. */
export class Invalid extends Error {}

export function tooLarge(limit: string): UserError {
  return new UserError(`The input has over ${limit}. Load it in several parts.`);
}
