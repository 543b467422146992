/** The ways to print a query's rows. DuckDB turns the values into text; these lay the text out. */
import { alignedTable } from "./table.ts";

export type Row = (string | null)[];

export interface Rows {
  columns: { name: string; isNumber: boolean }[];
  batches: AsyncIterable<Row[]>;
}

export interface Format {
  /** What to select from the query, which is named `wikimill_result`. */
  selection: string;
  print(rows: Rows): AsyncIterable<string>;
}

const AS_TEXT = "COLUMNS(*)::VARCHAR";
const AS_JSON = "to_json(wikimill_result)::VARCHAR";

export const FORMATS = {
  table: { selection: AS_TEXT, print: alignedTable },
  csv: { selection: AS_TEXT, print: csv },
  json: { selection: AS_JSON, print: json },
  ndjson: { selection: AS_JSON, print: ndjson },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

async function* csv({ columns, batches }: Rows): AsyncGenerator<string> {
  yield csvLine(columns.map(({ name }) => name));
  for await (const rows of batches) yield rows.map(csvLine).join("");
}

/** Null is an empty field, and the empty string a quoted one. */
function csvLine(row: Row): string {
  return row.map((cell) => cell !== null && /^$|[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)
    .join(",") + "\n";
}

async function* json({ batches }: Rows): AsyncGenerator<string> {
  let separator = "[\n";
  for await (const rows of batches) {
    yield separator + rows.map(jsonLine).join(",\n");
    separator = ",\n";
  }
  yield separator === "[\n" ? "[]\n" : "\n]\n";
}

async function* ndjson({ batches }: Rows): AsyncGenerator<string> {
  for await (const rows of batches) yield rows.map(jsonLine).join("\n") + "\n";
}

/** DuckDB writes NaN and the infinities bare, which is not JSON. They become strings. */
function jsonLine([line]: Row): string {
  if (!/NaN|Infinity/.test(line!)) return line!;
  return line!.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(NaN|-?Infinity)/g, (token, bare) => bare ? `"${bare}"` : token);
}
