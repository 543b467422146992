import { amount, jobCommand } from "./options.ts";

const HELP = `
Log in with a bot password in WIKIBASE_USER and WIKIBASE_PASSWORD, or an OAuth 2 token in WIKIBASE_TOKEN.
If a load is interrupted, run the same command again: it creates nothing twice, as long as its journal is kept.

Example:
  export WIKIBASE_USER=Account@label WIKIBASE_PASSWORD=...
  wikimill wikibase load mills.ttl --endpoint https://wikibase.example/w/api.php --mapping mills-ids.nt`;

export const loadCommand = jobCommand("load")
  .summary("make the edits")
  .description("Check RDF against a Wikibase, then make the edits that make the wiki match it.")
  .option("--mapping <file>", "write the ids of the entities created, as loader:mappedTo triples")
  .option("--report <file>", "write the outcome for each entity, as RDF")
  .option("--skip-on-error", "load the other entities when one is invalid or fails")
  .option("--edit-interval <ms>", "the least time from one edit to the next (default: 2000)", amount)
  .option("--settle-time <seconds>", "how long the wiki may take to save a creation that it did not answer", amount, 60)
  .option("--new-summary <text>", 'the summary of a creation (default: "Create new entity.")')
  .option("--update-summary <text>", 'the summary of any other edit (default: "Update entity.")')
  .addHelpText("after", HELP)
  .action(async (inputs, flags) => {
    const { load } = await import("../../wikibase/load.ts");
    await load(inputs, flags);
  });
