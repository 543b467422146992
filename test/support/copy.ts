/** Files of the source copy, written by DuckDB, and the plain way from their rows to the tables. */
import { compareBytes, dataValueFields, ENTITY_URI } from "./reference.ts";
import { query } from "./tables.ts";

const CELLS = ["labels", "descriptions", "aliases", "sitelinks", "claims"];

/** A cell is a value to write as JSON, or else its text. */
export async function writeCopyFile(path, rows, options = "COMPRESSION snappy") {
  const asText = (cell) => typeof cell === "string" || cell === undefined ? cell : JSON.stringify(cell);
  const lines = rows.map((row) =>
    JSON.stringify(Object.fromEntries(Object.entries(row).map(([k, v]) => [k, asText(v)])))
  );
  Deno.writeTextFileSync(`${path}.ndjson`, lines.join("\n"));
  const columns = ["id", ...CELLS].map((name) => `${name}: 'VARCHAR'`);
  await query(`COPY (FROM read_ndjson('${path}.ndjson', columns = {${columns}}, maximum_object_size = 100000000))
    TO '${path}' (FORMAT parquet, ${options})`);
  Deno.removeSync(`${path}.ndjson`);
}

/** A dump's entity as a row of the copy, with made-up label maps. */
export function copyRow({ id, labels, descriptions, aliases, sitelinks, claims }) {
  const mapValues = (map, convert) => Object.fromEntries(Object.entries(map ?? {}).map(([k, v]) => [k, convert(v)]));
  const labelsOf = (ref) =>
    /^[PQ]/.test(ref) ? { en: `name of ${ref}`, ...ref.endsWith("1") && { de: `„${ref}“` } } : {};
  const snak = ({ property, datavalue, datatype }) => {
    const { "entity-type": _type, "numeric-id": _number, ...value } = datavalue?.value ?? {};
    if (value.id) value.labels = labelsOf(value.id);
    if (value.unit?.startsWith(ENTITY_URI)) value["unit-labels"] = labelsOf(value.unit.slice(ENTITY_URI.length));
    const bare = datavalue?.type === "string" ? datavalue.value : datavalue && value;
    return { property, datavalue: bare, datatype, "property-labels": labelsOf(property) };
  };
  const groups = (map) => mapValues(map, (snaks) => snaks.map(snak));
  const statement = ({ mainsnak, rank, qualifiers, references }) => ({
    mainsnak: snak(mainsnak),
    rank,
    qualifiers: qualifiers && groups(qualifiers),
    references: references?.map(({ snaks }) => groups(snaks)),
  });
  return {
    id,
    labels: mapValues(labels, ({ value }) => value),
    descriptions: mapValues(descriptions, ({ value }) => value),
    aliases: mapValues(aliases, (terms) => terms.map(({ value }) => value)),
    sitelinks: mapValues(sitelinks, ({ site, title }) => ({ site, title })),
    claims: mapValues(claims, (statements) => statements.map(statement)),
  };
}

/** `tables` maps each folder to its rows, and `removed` lists the quarantine's. The ids are distinct. */
export function referenceCopy(rows) {
  const tables = new Map(), removed = [], labels = new Map();
  const add = (folder, row) => tables.getOrInsert(`wikidata-${folder}`, []).push(row);
  for (const row of rows) {
    const { id } = row, cell = (name) => typeof row[name] === "string" ? JSON.parse(row[name]) : row[name];
    const entries = (name) => Object.entries(cell(name) ?? {});
    for (const name of ["labels", "descriptions", "aliases"]) {
      for (const [language, terms] of entries(name)) {
        for (const value of [terms].flat()) add(`${name}/${language}`, { id, language, value });
      }
    }
    for (const [, { site, title }] of entries("sitelinks")) add(`links/${site}`, { id, site, title });
    for (const [claim, statements] of entries("claims")) {
      const isGood = (part, key) => (snak) => {
        const { datavalue: value } = snak;
        const isBad = typeof snak === "string" || value instanceof Object && ("value" in value || "error" in value);
        if (isBad) removed.push({ id, claim, part, key, snak: JSON.parse(JSON.stringify(snak)) });
        return !isBad;
      };
      const groups = (part, map) =>
        orNull(
          Object.entries(map ?? {})
            .map(([key, snaks]) => ({ key, value: snaks.filter(isGood(part, key)).map(snakFields) }))
            .filter(({ value }) => value.length > 0),
        );
      for (const { mainsnak, rank, qualifiers, references = [] } of statements) {
        if (!isGood("mainsnak", claim)(mainsnak)) continue;
        const main = snakFields(mainsnak), qualifierGroups = groups("qualifiers", qualifiers);
        const referenceGroups = orNull(references.map((reference) => groups("references", reference)).filter(Boolean));
        add("claims/all", { id, ...main, rank, references: referenceGroups, qualifiers: qualifierGroups });
      }
    }
  }

  function snakFields({ property, datavalue: value, datatype, "property-labels": propertyLabels }) {
    const maps = [
      ["labels", value?.id, value?.labels],
      ["unit-labels", value?.unit, value?.["unit-labels"]],
      ["property-labels", property, propertyLabels],
    ];
    for (const [field, ref, map] of maps) {
      for (const [language, label] of Object.entries(map ?? {})) {
        labels.getOrInsert(JSON.stringify([field, ref, language, label]), { field, ref, language, label });
      }
    }
    if (value === undefined || value === null) return { property, datavalue: null, datatype: datatype ?? null };
    const type = typeof value === "string" ? "string" : value.time ? "time" : "other";
    const { "entity-type": _type, "numeric-id": _number, ...datavalue } = dataValueFields({ type, value });
    return { property, datavalue, datatype: datatype ?? null };
  }

  for (const row of labels.values()) add(`claims_labels/${row.language}`, row);
  for (const rows of tables.values()) rows.sort((a, b) => compareBytes(a.id ?? a.ref, b.id ?? b.ref));
  return { tables, removed };
}

function orNull(items) {
  return items.length > 0 ? items : null;
}
