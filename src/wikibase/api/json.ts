/** Between the API's JSON and the loader's model. */
import type { Change, Edit } from "../edit/edit.ts";
import type { Rank, Sitelink, Snak, Statement, StoredEntity } from "../model.ts";

type SnakGroups = Record<string, Snak[]>;

interface StatementJson {
  type: "statement";
  id?: string;
  rank: Rank;
  mainsnak: Snak;
  qualifiers?: SnakGroups;
  "qualifiers-order"?: string[];
  references?: { snaks: SnakGroups; "snaks-order"?: string[] }[];
}

/** PHP may send an empty map as `[]`, which reads the same. */
export interface EntityJson {
  id: string;
  missing?: unknown;
  nochange?: unknown;
  lastrevid: number;
  datatype?: string;
  site?: string;
  labels?: Record<string, { value: string }>;
  descriptions?: Record<string, { value: string }>;
  aliases?: Record<string, { value: string }[]>;
  sitelinks?: Record<string, Sitelink>;
  claims?: Record<string, StatementJson[]>;
}

export function fromJson(json: EntityJson): StoredEntity {
  const toMap = <From, To>(members: Record<string, From> = {}, convert: (member: From) => To): Map<string, To> =>
    new Map(Object.entries(members).map(([key, member]) => [key, convert(member)]));
  return {
    id: json.id,
    revision: json.lastrevid,
    datatype: json.datatype,
    labels: toMap(json.labels, ({ value }) => value),
    descriptions: toMap(json.descriptions, ({ value }) => value),
    aliases: toMap(json.aliases, (terms) => terms.map(({ value }) => value)),
    sitelinks: toMap(json.sitelinks, ({ title, badges }) => ({ title, badges })),
    statements: Object.values(json.claims ?? {}).flat().map((statement) => ({
      id: statement.id,
      rank: statement.rank,
      mainsnak: statement.mainsnak,
      qualifiers: ungroup(statement.qualifiers ?? {}, statement["qualifiers-order"]),
      references: statement.references?.map((reference) => ungroup(reference.snaks, reference["snaks-order"])) ?? [],
    })),
  };
}

/** The `data` of `wbeditentity`. It names each change, so `clear`, which can erase others' edits, is never needed. */
export function editData(edit: Edit, datatype?: string): object {
  const term = ({ key, after }: Change<string>): object =>
    after === undefined ? { language: key, remove: "" } : { language: key, value: after };
  const data = {
    labels: edit.labels.map((change) => [change.key, term(change)]),
    descriptions: edit.descriptions.map((change) => [change.key, term(change)]),
    aliases: [...Map.groupBy(edit.aliases, ({ key }) => key)].map(([language, changes]) => [
      language,
      changes.map(({ before, after }) => ({ language, value: after ?? before, [after ? "add" : "remove"]: "" })),
    ]),
    sitelinks: edit.sitelinks.map(({ key: site, after }) => [site, { site, ...after ?? { remove: "" } }]),
  };
  const claims = edit.statements.map(({ before, after }) =>
    after ? statementJson(after) : { id: before!.id, remove: "" }
  );
  const parts = Object.entries(data).filter(([, members]) => members.length > 0);
  return {
    datatype,
    ...Object.fromEntries(parts.map(([name, members]) => [name, Object.fromEntries(members)])),
    claims: claims.length > 0 ? claims : undefined,
  };
}

function statementJson({ id, rank, mainsnak, qualifiers, references }: Statement): StatementJson {
  const json: StatementJson = { type: "statement", id, rank, mainsnak: snakJson(mainsnak) };
  if (qualifiers.length > 0) json.qualifiers = group(qualifiers);
  if (references.length > 0) json.references = references.map((snaks) => ({ snaks: group(snaks) }));
  return json;
}

function snakJson({ snaktype, property, datavalue }: Snak): Snak {
  return { snaktype, property, datavalue };
}

/** The order of the keys is the order that the wiki stores. */
function group(snaks: Snak[]): SnakGroups {
  return Object.groupBy(snaks.map(snakJson), ({ property }) => property) as SnakGroups;
}

function ungroup(groups: SnakGroups, order: string[] = []): Snak[] {
  return [...new Set([...order, ...Object.keys(groups)])].flatMap((property) => groups[property] ?? []);
}
