import { jobCommand } from "./options.ts";

const HELP = `
Nothing is written. A login is used only if the wiki cannot be read without one.

Examples:
  wikimill wikibase plan mills.ttl --endpoint https://wikibase.example/w/api.php
  wikimill wikibase plan mills.ttl --config loader.ttl --json | jq .subject`;

export const planCommand = jobCommand("plan")
  .summary("show what a load would change")
  .description("Check RDF against a Wikibase, and show the edits that would make the wiki match it.")
  .option("--json", "print one line of JSON for each edit, and nothing else")
  .addHelpText("after", HELP)
  .action(async (inputs, flags) => {
    const { plan } = await import("../../wikibase/plan.ts");
    await plan(inputs, { ...flags, settleTime: 0 });
  });
