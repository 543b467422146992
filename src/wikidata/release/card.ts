/** A dataset's README.md. It depends only on the build and its names, so a rerun writes the same bytes. */
import { stringify } from "yaml";
import type { Field } from "../../parquet/schema.ts";
import { counted, formatBytes, formatCount } from "../../work/units.ts";
import { flavourOf } from "../flavour.ts";
import type { Manifest } from "../manifest.ts";
import type { Coverage } from "../mill/census.ts";
import { datasetName, SCHOLAR } from "../sets.ts";
import { describeSubset } from "../subset/subset.ts";
import { isPartial, writeNote } from "./card_note.ts";
import type { Sample } from "./card_sample.ts";
import { ALL, type Dataset, defaultKey, exampleKey, fingerprint, sumOf, type TableFile } from "./dataset.ts";
import { code, literal, markdownTable, section } from "./markdown.ts";
import { parseDumpName, WIKIMEDIA_URL } from "./names.ts";

const SOURCE_COPY = "philippesaade/wikidata";
const LARGEST_KEYS = 10;

const TABLE_TEXTS: Record<string, { title: string; row: string }> = {
  labels: { title: "Labels", row: "the label of an entity in one language" },
  descriptions: { title: "Descriptions", row: "the description of an entity in one language" },
  aliases: { title: "Aliases", row: "one alias of an entity in one language" },
  links: { title: "Sitelinks", row: "the page about an entity on one Wikimedia site" },
  claims: { title: "Claims", row: "a statement, with its qualifiers and references" },
  claims_labels: { title: "Claims Labels", row: "a label of a property, value or unit that the statements mention" },
  entities: { title: "Entities", row: "an entity, with its page and its last revision" },
};

const TYPE_NAMES = { text: "string", binary: "binary", integer: "int64", double: "double", null: "null" };

export interface CardFacts {
  dataset: Dataset;
  manifest: Manifest;
  owner: string;
  release: string;
  sample: Sample | undefined;
}

export function renderCard(facts: CardFacts): string {
  const { dataset: { name, files, table }, manifest, release, sample } = facts;
  const note = {
    release,
    isPartial: isPartial(manifest.options),
    rows: sumOf(files, "rows"),
    files: fingerprint(files),
  };
  const coverage = manifest.counts.coverage[name];
  return [
    `---\n${frontMatter(facts)}---`,
    `# ${titleOf(facts.dataset)}`,
    ...introduction(facts),
    ...files.length > 0 ? usage(facts) : ["The table has no rows in this release."],
    ...section("Schema", ["Every column may be null.", code("text", table.fields.flatMap(describeField).join("\n"))]),
    ...section(
      "Sample rows",
      sample && table.keyedBy ? [markdownTable(sample.columns, sample.rows.map((row) => row.map(literal)))] : undefined,
    ),
    ...section("Size", files.length > 0 ? sizes(facts.dataset) : undefined),
    ...section("Coverage", coverage && [coverageTable(coverage)]),
    ...section("The other tables", [siblings(facts)]),
    ...section("Licence", [
      "Wikidata's contributors publish the data under CC0 1.0. The files were built by wikimill.",
    ]),
    writeNote(note),
  ].join("\n\n") + "\n";
}

function titleOf({ set, table }: Dataset): string {
  return `Wikidata ${set === SCHOLAR ? "Scholarly " : ""}${TABLE_TEXTS[table.name].title}`;
}

function frontMatter({ dataset, manifest }: CardFacts): string {
  const keys = [...new Set(dataset.files.map(({ key }) => key))].filter((key) => key !== ALL).sort();
  const usual = defaultKey(dataset);
  const configs = [...keys, ALL].map((key) => ({
    config_name: key,
    data_files: `${key === ALL ? "*" : key}/*.parquet`,
    default: key === usual || undefined,
  }));
  const metadata = {
    license: "cc0-1.0",
    language: ["multilingual"],
    pretty_name: titleOf(dataset),
    tags: ["wikidata", "knowledge-graph", ...dataset.table.keyedBy === "language" ? ["multilingual"] : []],
    source_datasets: manifest.flavour === "source-copy" ? [SOURCE_COPY] : undefined,
    configs: dataset.files.length > 0 ? configs : undefined,
  };
  // Unquoted, the Norwegian `no` would be read as false.
  return stringify(metadata, { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", indentSeq: false });
}

function introduction({ dataset: { set, table }, manifest, release }: CardFacts): string[] {
  const { subset, limit, allowPartial } = manifest.options;
  const scope = set === SCHOLAR
    ? "It covers only scholarly works, such as articles and theses."
    : "Scholarly works, such as articles and theses, are left out.";
  return [
    `Wikidata as sorted Parquet. Each row is ${TABLE_TEXTS[table.name].row}. ${scope}`,
    `This is release \`${release}\`, built from ${sourceOf(manifest)}.`,
    ...subset ? [`**It is a subset**, made with ${literal(describeSubset(subset))}.`] : [],
    ...limit || allowPartial ? ["**It is a trial**, which may hold only the first part of its input."] : [],
  ];
}

function sourceOf({ flavour, inputs }: Manifest): string {
  if (flavour === "source-copy") return `[${SOURCE_COPY}](https://huggingface.co/datasets/${SOURCE_COPY})`;
  const dump = inputs.length === 1 ? parseDumpName(inputs[0].name) : undefined;
  return dump ? `[${inputs[0].name}](${WIKIMEDIA_URL}/${dump.release}/${inputs[0].name})` : "Wikidata's JSON";
}

function usage({ dataset, owner, release, sample }: CardFacts): string[] {
  const { name, table: { keyedBy, sortedBy } } = dataset;
  const key = exampleKey(dataset), repo = `${owner}/${name}`;
  // A table without keys is too large to fetch for a first look.
  const streams = keyedBy ? "" : ", streaming=True";
  const id = JSON.stringify(sample!.rows[0][sample!.columns.indexOf(sortedBy!)]);
  return [
    ...section("Files", [
      `Files are named \`${
        keyedBy ? `{${keyedBy}}` : ALL
      }/part-{i}-of-{n}.parquet\`. Within a folder, rows ascend by ` +
      `\`${sortedBy}\` as text (\`Q10\` comes before \`Q2\`), so a filter on it reads little. ` +
      "`main` holds the newest release, and each release is a tag.",
      ...keyedBy === "language"
        ? [
          "`mul` is Wikidata's value for all languages. It is never copied into the others, so fall back on it yourself.",
        ]
        : [],
    ]),
    ...section("Loading", [
      code(
        "python",
        `from datasets import load_dataset\n\nrows = load_dataset("${repo}", "${key}", revision="${release}", split="train"${streams})`,
      ),
      code(
        "python",
        `import pandas\n\nrows = pandas.read_parquet("hf://datasets/${repo}@${release}/${key}", filters=[("${sortedBy}", "==", ${id})])`,
      ),
    ]),
  ];
}

/** A line for the field, and indented lines for those within it. */
function describeField(field: Field): string[] {
  let inner = field, lists = "";
  for (; inner.type === "list"; inner = inner.element) lists += "list of ";
  if (inner.type !== "struct") return [`${field.name}: ${lists}${TYPE_NAMES[inner.type]}`];
  // The value of a qualifier or a reference is like that of the statement, which is spelled out.
  const members = inner.fields.flatMap((member) =>
    member.name === "datavalue" ? ["datavalue: as above"] : describeField(member)
  );
  return [`${field.name}: ${lists}struct`, ...members.map((line) => `  ${line}`)];
}

function sizes({ files, table: { keyedBy } }: Dataset): string[] {
  const keys = [...Map.groupBy(files, ({ key }) => key)];
  const total = `${counted(sumOf(files, "rows"), "row")} in ${counted(files.length, "file")}, ` +
    formatBytes(sumOf(files, "bytes"));
  if (!keyedBy) return [`${total}.`];
  const tableOf = (shown: [string, TableFile[]][]): string =>
    markdownTable(
      [keyedBy, "files", "size", "rows"],
      shown.map(([key, files]) => [
        `\`${key}\``,
        formatCount(files.length),
        formatBytes(sumOf(files, "bytes")),
        formatCount(sumOf(files, "rows")),
      ]),
    );
  const largest = keys.toSorted(([, one], [, other]) => sumOf(other, "bytes") - sumOf(one, "bytes"));
  return [
    `${total}, for ${counted(keys.length, keyedBy)}. The largest:`,
    tableOf(largest.slice(0, LARGEST_KEYS)),
    `<details><summary>Every ${keyedBy}</summary>`,
    tableOf(keys),
    "</details>",
  ];
}

function coverageTable({ any, en, mul, mulOnly }: Coverage): string {
  const counts = { "in any language": any, "in `en`": en, "in `mul`": mul, "in `mul` but not in `en`": mulOnly };
  return markdownTable(
    ["Items with a row", "count", "share of them"],
    Object.entries(counts).map(([where, count]) => [where, formatCount(count), `${(count / any * 100).toFixed(1)}%`]),
  );
}

function siblings({ dataset, manifest, owner }: CardFacts): string {
  const { sets, tables } = flavourOf(manifest);
  const names = sets.flatMap((set) => tables.map((table) => datasetName(set, table)));
  const link = (name: string): string => `- [${name}](https://huggingface.co/datasets/${owner}/${name})`;
  return names.filter((name) => name !== dataset.name).map(link).join("\n") || "None was built.";
}
