import { Command, InvalidArgumentError } from "@commander-js/extra-typings";
import { countFromZero } from "../arguments.ts";

export function amount(text: string): number {
  if (!/^\d{1,9}(\.\d+)?$/.test(text.trim())) throw new InvalidArgumentError("Give a number, 0 or more.");
  return Number(text);
}

function site(text: string, earlier: [string, string][] = []): [string, string][] {
  const [, root, id] = /^(.+)=([^=]+)$/.exec(text.trim()) ?? [];
  if (!id) {
    throw new InvalidArgumentError("Give a site's root and its id, such as https://wiki.example.org/=examplewiki.");
  }
  return [...earlier, [root, id.trim()]];
}

/** The arguments that `plan` and `load` share, with the type that Commander infers from them. */
export function jobCommand(name: string) {
  return new Command(name)
    .argument("<input...>", "Turtle, N-Triples, TriG or N-Quads, plain or compressed, or - for standard input")
    .option("--endpoint <url>", "the address of the wiki's api.php")
    .option("--config <file>", "RDF with a loader:Configuration; flags take precedence")
    .option("--journal <file>", "the record of this job's creations (default: a file beside each input)")
    .option("--site <root=id>", "the id of a site that sitelinks point to; may be repeated", site)
    .option("--strict-matching", "when uniting qualifiers or references, take 4.5 and 4.50 to differ")
    .option("--ignore-unknown", "warn of triples that mean nothing to a Wikibase, rather than stop")
    .option("--allow-rename", "accept that an entity which this job created has none of its labels left")
    .option("--no-limit-check", "leave lengths and URL schemes to the wiki, whose limits may not be the default ones")
    .option(
      "--search-limit <n>",
      "search the wiki for duplicates of this many added labels, one request each",
      countFromZero,
      100,
    )
    .option("--allow-http", "send credentials over plain HTTP to another machine")
    .option("--retry-count <n>", "attempts in all at a request that gets no answer (default: 5)", countFromZero)
    .option("--retry-pause <ms>", "the pause between two attempts (default: 30000)", amount)
    .option("--max-wait <seconds>", "the longest wait for a lagged, rate-limited or read-only wiki", amount, 1800)
    .option("--maxlag <seconds>", "wait while the wiki lags more than this", countFromZero, 5);
}
