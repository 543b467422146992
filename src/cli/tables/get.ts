import { Command, InvalidArgumentError } from "@commander-js/extra-typings";

const HELP = `
Names fall back from --language to mul, then en, then the id. With --json, --language keeps just those languages and
that language's Wikipedia link; without it, the entity is whole.

Examples:
  wikimill get tables Q42 --language fr
  wikimill get tables q42 https://www.wikidata.org/wiki/Property:P31 --json
  wikimill get hf://permutans@20260928 Q42 --language en`;

function languageCode(text: string): string {
  const code = text.trim().toLowerCase().replaceAll("_", "-");
  if (/^[a-z0-9]+(-[a-z0-9]+)*$/.test(code)) return code;
  throw new InvalidArgumentError("Give one language code, such as en or pt-br.");
}

export const getCommand = new Command("get")
  .summary("show entities from the tables")
  .description("Show entities, reading only the pages that hold them.")
  .argument("<source>", "the folder of a build or of downloaded repos, or hf://owner[@release]")
  .argument("<id...>", "ids or entity URLs")
  .option("--language <code>", "the language to name things in (default: en)", languageCode)
  .option("--json", "print each entity as a line of JSON, shaped as in the dump")
  .option("--hub-url <url>", "the Hub that hf:// addresses are on (default: HF_ENDPOINT, or huggingface.co)")
  .option("--hf-home <dir>", "where the Hub's login is kept (default: HF_HOME)")
  .addHelpText("after", HELP)
  .action(async (source, ids, options) => await (await import("../../wikidata/read/get.ts")).get(source, ids, options));
