import { Command, type CommandUnknownOpts, Option } from "@commander-js/extra-typings";
import { SETS } from "../../wikidata/sets.ts";
import {
  buildOptions,
  dryRunOptions,
  dumpOptions,
  folderOptions,
  hubOptions,
  listingOptions,
  promotionOptions,
  setOptions,
  uploadOptions,
} from "./options.ts";
import { chosenFolder, chosenSet, type Flags, latest, withArguments } from "./request.ts";

const ARGUMENTS = {
  release: ["[release]", "the date of a dump, such as 20260928"],
  releaseOrLatest: ["[release]", "the date of a dump, such as 20260928, or latest"],
  previous: ["[previous]", "the tag for what main holds now, if it has none"],
  set: ["[set]", "main (the default) or scholar"],
  tag: ["<tag>", "the release to go back to"],
  onlySet: ["[set]", "main or scholar (default: both)"],
  dir: ["<dir>", "the --out folder of a finished build"],
};

interface Recipe {
  summary: string;
  details: string;
  arguments: string[][];
  options: (() => Option[])[];
  examples: string[];
  /** Resolves to what is printed. It loads what it needs, so that help does not wait for that. */
  run(flags: Flags): Promise<string>;
}

const recipes = () => import("../../wikidata/release/recipes.ts");
const RESUMES = "If it is interrupted, run the same command again.";

const RECIPES: Record<string, Recipe> = {
  "release": {
    summary: "take a dump to tagged repos on the Hub, in one go",
    details:
      `Does whatever remains of split-dump, run-release, finalise-release and promote-release, for both sets. ${RESUMES}`,
    arguments: [ARGUMENTS.releaseOrLatest, ARGUMENTS.previous],
    options: [folderOptions, dumpOptions, buildOptions, hubOptions, uploadOptions, promotionOptions],
    examples: ["latest", "20260928 20260507 --hub-user my-org"],
    run: async (flags) => (await recipes()).release(await chosenFolder(flags), flags),
  },
  "latest-dump": {
    summary: "print the newest release that has a full JSON dump",
    details: "A mirror may be behind Wikimedia.",
    arguments: [],
    options: [listingOptions],
    examples: ["--format gz"],
    run: latest,
  },
  "download-dump": {
    summary: "keep a verified copy of a dump",
    details: `This step may be left out: without a copy, the dump is streamed and never stored. ${RESUMES}`,
    arguments: [ARGUMENTS.releaseOrLatest],
    options: [folderOptions, dumpOptions],
    examples: ["20260928 --dumps-url https://dumps.wikimedia.your.org/wikidatawiki/entities"],
    run: async (flags) => (await recipes()).downloadDump(await chosenFolder(flags), flags),
  },
  "split-dump": {
    summary: "turn a dump into chunks",
    details:
      `Reads the stored dump, or else streams it. The dump may be deleted once data/split.done exists. ${RESUMES}`,
    arguments: [ARGUMENTS.releaseOrLatest],
    options: [folderOptions, dumpOptions, buildOptions],
    examples: ["20260928"],
    run: async (flags) => (await recipes()).splitDump(await chosenFolder(flags), flags),
  },
  "route-release": {
    summary: "print the sizes of the main and the scholarly set",
    details: "The split routes as it goes, so this only splits first if that is not done.",
    arguments: [ARGUMENTS.releaseOrLatest],
    options: [folderOptions, dumpOptions, buildOptions],
    examples: ["20260928"],
    run: async (flags) => (await recipes()).routeRelease(await chosenFolder(flags), flags),
  },
  "run-release": {
    summary: "turn chunks into tables, and upload one set to the branch build-RELEASE",
    details:
      `The tables of both sets are made at once; those of the other set wait on the disk for its turn. ${RESUMES}`,
    arguments: [ARGUMENTS.releaseOrLatest, ARGUMENTS.set],
    options: [folderOptions, setOptions, dumpOptions, buildOptions, hubOptions, uploadOptions],
    examples: ["20260928 scholar"],
    run: async (flags) => (await recipes()).runRelease(await chosenFolder(flags), chosenSet(flags), flags),
  },
  "finalise-release": {
    summary: "verify a set's branches and add their dataset cards",
    details: "Whatever a branch lacks, claims_labels included, is uploaded first.",
    arguments: [ARGUMENTS.release, ARGUMENTS.set],
    options: [folderOptions, setOptions, hubOptions, uploadOptions],
    examples: ["20260928 main"],
    run: async (flags) => (await recipes()).finaliseRelease(await chosenFolder(flags), chosenSet(flags), flags),
  },
  "promote-release": {
    summary: "replace main with a set's branches, and tag it",
    details:
      `Tags main as the previous release, replaces it, tags it as the release and deletes the branch. ${RESUMES}`,
    arguments: [ARGUMENTS.release, ARGUMENTS.previous, ARGUMENTS.set],
    options: [folderOptions, setOptions, dryRunOptions, hubOptions, promotionOptions],
    examples: ["20260928 20260507 main --dry-run"],
    run: async (flags) => (await recipes()).promoteRelease(await chosenFolder(flags), chosenSet(flags), flags),
  },
  "status": {
    summary: "show how far a release is",
    details: "Lists each step, with the progress and time left of one that is running. It asks no server.",
    arguments: [ARGUMENTS.release],
    options: [folderOptions, () => [new Option("--json", "print JSON")]],
    examples: ["20260928 --json"],
    async run(flags): Promise<string> {
      const { describeStatus, statusOf } = await import("../../wikidata/release/status.ts");
      const status = statusOf(await chosenFolder(flags));
      return flags.json ? JSON.stringify(status, null, 2) : describeStatus(status);
    },
  },
  "rollback": {
    summary: "put main back to an earlier release",
    details: "Adds a commit to each repo. No tag is changed, so a rollback to the newer release undoes it.",
    arguments: [ARGUMENTS.tag, ARGUMENTS.onlySet],
    options: [dryRunOptions, hubOptions],
    examples: ["20260928 --dry-run"],
    async run(flags): Promise<string> {
      const { rollback } = await import("../../wikidata/release/rollback.ts");
      return await rollback(flags.tag, flags.set ? [chosenSet(flags)] : SETS, flags);
    },
  },
  "publish": {
    summary: "publish a local build on the Hub",
    details: `Uploads, verifies, adds cards and promotes, as a release does. The local files stay. ${RESUMES}`,
    arguments: [ARGUMENTS.dir],
    options: [
      () => [
        new Option("--release <tag>", "its tag (default: the date of a whole dump, or else local- and a checksum)"),
        new Option("--public", "make new repos public, and allow those that are"),
      ],
      dryRunOptions,
      hubOptions,
      promotionOptions,
    ],
    examples: ["tables", "tables --release 20260928 --public"],
    run: async (flags) => (await import("../../wikidata/release/publish.ts")).publish(flags.dir, flags),
  },
};

function commandOf(name: string, { summary, details, examples, options, run, ...recipe }: Recipe): CommandUnknownOpts {
  const command: CommandUnknownOpts = new Command(name).summary(summary)
    .description(`${summary[0].toUpperCase()}${summary.slice(1)}.\n\n${details}`)
    .addHelpText("after", `\nExample:\n${examples.map((example) => `  wikimill ${name} ${example}`).join("\n")}`);
  for (const [usage, description] of recipe.arguments) command.argument(usage, description);
  for (const option of options.flatMap((make) => make())) command.addOption(option);
  return command.action(async () => {
    const names = command.registeredArguments.map((argument) => argument.name());
    console.log(await run(withArguments(command.opts() as unknown as Flags, names, command.args)));
  });
}

export const commands = Object.entries(RECIPES).map(([name, recipe]) => commandOf(name, recipe));
