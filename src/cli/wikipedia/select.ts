import { Command } from "@commander-js/extra-typings";
import { count, countFromZero, size } from "../arguments.ts";

const HELP = `
A list has a title or URL on each line. The favorites come first, then each level of links, and then whatever else
fits in the budget, by PageRank from the favorites. Without favorites, the order is that of plain PageRank.

Examples:
  wikimill wikipedia select eswiki --favorites favorites.txt --levels 1 --out offline
  wikimill wikipedia select eswiki --favorites favorites.txt --blacklist unwanted.txt --size 500MB --out offline
  wikimill wikipedia select eswiki --count 10000 --out top`;

export const selectCommand = new Command("select")
  .summary("choose articles, and export them with all that they need")
  .description("Choose articles from a parsed dump, and export them with their redirects, templates and modules.")
  .argument("<dir>", "the folder that parse wrote")
  .requiredOption("--out <dir>", "the folder for articles.txt, pages.xml and selection.parquet")
  .option("--favorites <file>", "articles to start from")
  .option(
    "--levels <n>",
    "add what lies within this many links of a favorite (default: 1, or 0 with a budget)",
    countFromZero,
  )
  .option("--blacklist <file>", "pages to leave out, and not to follow links through")
  .option("--min-links <n>", "leave out articles, other than favorites, that fewer articles link to", countFromZero)
  .option("--count <n>", "a budget: this many articles", count)
  .option("--size <size>", "a budget: this much of the articles' wikitext", size(1))
  .option("--text-files", "also write the lists of the Sugar/OLPC Wikipedia activity")
  .addHelpText("after", HELP)
  .action(async (folder, { textFiles = false, ...rest }, command) => {
    if (rest.levels !== undefined && rest.favorites === undefined) {
      command.error("error: --levels counts links from the favorites, so it needs --favorites.");
    }
    const [{ select }, { summarise }] = await Promise.all([
      import("../../wikipedia/select/select.ts"),
      import("../../wikipedia/select/summary.ts"),
    ]);
    console.log(summarise(await select(folder, { ...rest, textFiles }), rest.out, performance.now() / 1000));
  });
