import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { parseCommand } from "./parse.ts";
import { selectCommand } from "./select.ts";

const HELP = `
Example:
  wikimill wikipedia parse eswiki-latest-pages-articles.xml.bz2 --out eswiki
  wikimill wikipedia select eswiki --favorites favorites.txt --size 500MB --out offline`;

export const commands: CommandUnknownOpts[] = [
  new Command("wikipedia")
    .summary("turn a Wikipedia dump into tables, and an offline selection")
    .description("Turn a Wikipedia dump into Parquet tables, and choose from them an offline selection that fits.")
    .addCommand(parseCommand)
    .addCommand(selectCommand)
    .addHelpText("after", HELP),
];
