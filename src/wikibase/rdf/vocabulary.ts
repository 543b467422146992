import { printable } from "../../work/terminal_text.ts";
import { asLiteral, isBlank, quote } from "./term.ts";

export const TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
export const WIKIBASE = "http://wikiba.se/ontology#";
export const LOADER = "http://plugins.linkedpipes.com/ontology/l-wikibase#";
export const SCHEMA = "http://schema.org/";
export const SKOS = "http://www.w3.org/2004/02/skos/core#";
export const RDFS = "http://www.w3.org/2000/01/rdf-schema#";
export const OWL = "http://www.w3.org/2002/07/owl#";
export const PROV = "http://www.w3.org/ns/prov#";
export const XSD = "http://www.w3.org/2001/XMLSchema#";
export const ONTOLEX = "http://www.w3.org/ns/lemon/ontolex#";
/** Calendars, globes and "no unit" are Wikidata's items on every wiki. */
export const WIKIDATA = "http://www.wikidata.org/entity/";

export const NEW = `${LOADER}New`, MAPPED_TO = `${LOADER}mappedTo`, SAME_AS = `${OWL}sameAs`;

const ontologyIris = new Map<string, string>();

/** `wikibase:name`. The same string each time, since a map must copy and hash a fresh one before it can look it up. */
export function ontology(name: string): string {
  return ontologyIris.get(name) ?? ontologyIris.set(name, WIKIBASE + name).get(name)!;
}

/** The wiki's own namespaces for properties, as paths below its base IRI. */
const ROLES = {
  "prop/": "p",
  "prop/statement/": "ps",
  "prop/statement/value/": "psv",
  "prop/statement/value-normalized/": "psn",
  "prop/qualifier/": "pq",
  "prop/qualifier/value/": "pqv",
  "prop/qualifier/value-normalized/": "pqn",
  "prop/reference/": "pr",
  "prop/reference/value/": "prv",
  "prop/reference/value-normalized/": "prn",
  "prop/direct/": "wdt",
  "prop/direct-normalized/": "wdtn",
  "prop/novalue/": "wdno",
} as const;

export type Role = typeof ROLES[keyof typeof ROLES];

export interface PropertyUse {
  role: Role;
  property: string;
}

/** Nine digits, because one id past the wiki's range would fail a whole batch. */
const PROPERTY_IRI = /^(.*\/)(prop\/(?:[a-z-]+\/){0,2})(P[1-9]\d{0,8})$/;
const ENTITY_IRI = /^(.*\/)entity\/([A-Z][1-9]\d{0,8}(?:-[FS][1-9]\d{0,8})?)$/;
const STATEMENT_IRI = /^(.*?\/)entity\/statement\/([QqPp]\d+)[-$](.*)$/;

/** Reads and abbreviates the IRIs of one wiki. */
export class Vocabulary {
  private readonly uses = new Map<string, PropertyUse | undefined>();
  private readonly prefixes: [string, string][];

  constructor(readonly base: string) {
    const own: [string, string][] = [["entity/statement/", "wds"], ["entity/", "wd"], ...Object.entries(ROLES)];
    const common = { wikibase: WIKIBASE, loader: LOADER, schema: SCHEMA, skos: SKOS, rdfs: RDFS, owl: OWL, prov: PROV };
    this.prefixes = [
      ...own.map(([path, prefix]): [string, string] => [base + path, prefix]),
      ...Object.entries(common).map(([prefix, namespace]): [string, string] => [namespace, prefix]),
    ];
  }

  propertyUse(iri: string): PropertyUse | undefined {
    if (!this.uses.has(iri)) {
      const [, base, path, property] = PROPERTY_IRI.exec(iri) ?? [];
      this.uses.set(iri, base === this.base && path in ROLES ? { role: ROLES[path as "prop/"], property } : undefined);
    }
    return this.uses.get(iri);
  }

  entityId(iri: string): string | undefined {
    const [, base, id] = ENTITY_IRI.exec(iri) ?? [];
    return base === this.base ? id : undefined;
  }

  /** The id that a `wds:` IRI stands for. Letter case matters in it. */
  statementId(iri: string): string | undefined {
    const [, base, owner, rest] = STATEMENT_IRI.exec(iri) ?? [];
    return base === this.base ? `${owner}$${rest}` : undefined;
  }

  /** A sentence for an IRI that has the shape of another Wikibase's, or nothing. */
  foreignness(iri: string): string | undefined {
    const base = (PROPERTY_IRI.exec(iri) ?? ENTITY_IRI.exec(iri) ?? STATEMENT_IRI.exec(iri))?.[1];
    if (base === undefined || base === this.base) return undefined;
    return `${this.show(iri)} belongs to another wiki. This one's IRIs start with ${this.base}`;
  }

  /** A term as a user would write it. */
  show(term: string): string {
    const literal = asLiteral(term);
    if (literal) return quote(literal.text) + (literal.language ? `@${literal.language}` : "");
    if (isBlank(term)) return "a blank node";
    for (const [namespace, prefix] of this.prefixes) {
      const name = term.slice(namespace.length);
      if (term.startsWith(namespace) && /^[\w-]+$/.test(name)) return `${prefix}:${name}`;
    }
    return `<${printable(term)}>`;
  }
}
