import { Command, InvalidArgumentError, Option } from "@commander-js/extra-typings";

const HELP = `
Over Wikidata tables there is a view for each table, across both sets, and also:
  truthy                  best-rank statements, with plain columns: id, property, value, entity, amount, year, ...
  label(id[, language])   the label in that language, else in mul, else in en, else the id
  subclasses(class)       a table of ids: the class, and all below it by P279
'SHOW TABLES' lists the views, and 'DESCRIBE truthy' the columns of one.

Examples:
  wikimill sql tables "SELECT id, label(id, 'fr') FROM truthy WHERE property = 'P31' AND entity = 'Q5' LIMIT 10"
  wikimill sql tables "SELECT id, value FROM labels WHERE language = 'de'" --output german.parquet`;

function parquetName(path: string): string {
  if (/\.parquet$/i.test(path)) return path;
  throw new InvalidArgumentError("Give a name that ends in .parquet. For text, use --format and redirect the output.");
}

export const sqlCommand = new Command("sql")
  .summary("query the tables with DuckDB")
  .description("Run DuckDB SQL on the tables, and print the rows of the last statement.")
  .argument("<source>", "the folder of a build, of downloaded repos, or of Wikipedia tables")
  .argument("<query>", "SQL, or - for standard input")
  .addOption(
    new Option("--format <format>", "how to print the rows (default: table on a terminal, otherwise csv)")
      .choices(["table", "csv", "json", "ndjson"] as const),
  )
  .addOption(
    new Option("--output <file.parquet>", "save the rows to a new file instead").argParser(parquetName)
      .conflicts("format"),
  )
  .addHelpText("after", HELP)
  .action(async (source, script, options) => await (await import("./query.ts")).query(source, script, options));
