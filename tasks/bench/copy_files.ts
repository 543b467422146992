/** Grows files like those of `philippesaade/wikidata` from a dump, with the label maps of real cells. */
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { crc32, createGunzip } from "node:zlib";
import { parquetWriteFile } from "hyparquet-writer";

const FILE_BYTES = 250e6;
const ROWS_PER_GROUP = 25;

type JsonMap<Value> = Record<string, Value>;
type Row = JsonMap<string>;

interface Snak {
  property: string;
  datatype?: string;
  datavalue?: { value: string | JsonMap<unknown> };
}

interface Entity {
  id: string;
  labels: JsonMap<{ value: string }>;
  descriptions: JsonMap<{ value: string }>;
  aliases: JsonMap<{ value: string }[]>;
  sitelinks?: JsonMap<{ site: string; title: string }>;
  claims: JsonMap<
    { mainsnak: Snak; rank: string; qualifiers?: JsonMap<Snak[]>; references?: { snaks: JsonMap<Snak[]> }[] }[]
  >;
}

/** `cells` is the text of real `claims` cells. Returns how many bytes of JSON the files hold. */
export async function growCopy(dump: string, cells: string, bytes: number, folder: string): Promise<number> {
  const toRow = rowMaker(cells);
  let rows: Row[] = [], total = 0, files = 0;
  for await (const line of createInterface(createReadStream(dump).pipe(createGunzip()))) {
    if (!line.startsWith("{")) continue;
    rows.push(toRow(JSON.parse(line.replace(/,$/, ""))));
    for (const cell of Object.values(rows.at(-1)!)) total += cell.length;
    if (total < (files + 1) * FILE_BYTES) continue;
    const columnData = Object.keys(rows[0]).map((name) => ({
      name,
      data: rows.map((row) => row[name]),
      encoding: "PLAIN" as const,
    }));
    parquetWriteFile({
      filename: join(folder, `chunk_${files++}.parquet`),
      columnData,
      rowGroupSize: ROWS_PER_GROUP,
      statistics: false,
    });
    rows = [];
    if (total >= bytes) return total;
  }
  throw new Error(`${dump} is too small for ${bytes} bytes of cells`);
}

function mapValues<From, To>(map: JsonMap<From> | undefined, convert: (value: From) => To): JsonMap<To> {
  return Object.fromEntries(Object.entries(map ?? {}).map(([key, value]) => [key, convert(value)]));
}

/** An id always gets the same map: a real one of its kind, chosen by its hash. */
function rowMaker(cells: string): (entity: Entity) => Row {
  const mapsNamed = (
    name: string,
  ): string[] => [
    ...new Set(
      cells.matchAll(RegExp(`"${name}":(\\{(?:"(?:[^"\\\\]|\\\\.)*"[:,]?)*\\})`, "g")).map((match) => match[1]),
    ),
  ];
  const maps: JsonMap<string[]> = { P: mapsNamed("property-labels"), Q: mapsNamed("labels") };
  // A map is spliced in as text, after the rest has been escaped as the copy's is.
  const mark = (id: unknown): string | undefined => /[PQ]\d+$/.exec(String(id))?.[0].replace(/^/, "<labels>");
  const toCell = (value: unknown): string =>
    JSON.stringify(value)
      .replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .replace(/"<labels>((.)\d+)"/g, (_, id, letter) => maps[letter][crc32(id) % maps[letter].length]);

  function snak({ property, datatype, datavalue: { value } = { value: "" } }: Snak): unknown {
    const labelled = typeof value === "string" ? value : {
      ...value,
      "entity-type": undefined,
      "numeric-id": undefined,
      labels: mark(value.id),
      "unit-labels": mark(value.unit),
    };
    return { property, datavalue: labelled || undefined, datatype, "property-labels": mark(property) };
  }
  const groups = (map: JsonMap<Snak[]>): unknown => mapValues(map, (snaks) => snaks.map(snak));

  return ({ id, labels, descriptions, aliases, sitelinks, claims }) => ({
    id,
    labels: toCell(mapValues(labels, ({ value }) => value)),
    descriptions: toCell(mapValues(descriptions, ({ value }) => value)),
    aliases: toCell(mapValues(aliases, (terms) => terms.map(({ value }) => value))),
    sitelinks: toCell(mapValues(sitelinks, ({ site, title }) => ({ site, title }))),
    claims: toCell(mapValues(claims, (statements) =>
      statements.map(({ mainsnak, rank, qualifiers, references }) => ({
        mainsnak: snak(mainsnak),
        rank,
        qualifiers: qualifiers && groups(qualifiers),
        references: references?.map(({ snaks }) => groups(snaks)),
      })))),
  });
}
