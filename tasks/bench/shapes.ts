/** Times `build`, `verify` and `export` on inputs of other shapes than a dump's, which nothing was tuned for. */
import { Command } from "@commander-js/extra-typings";
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { crc32, createGunzip } from "node:zlib";
import { list, size } from "../../src/cli/arguments.ts";
import { writeAll } from "../../src/work/files.ts";
import { formatBytes } from "../../src/work/units.ts";
import { measure, requireGnuTime } from "./measure.ts";
import { wikimillCommand } from "./programs.ts";

type Entity = Record<string, unknown> & { id: string; labels: Record<string, { value: string }>; claims: object };

/** Gives the text that stands for the entity with this index. */
type Shape = (entity: Entity, index: number) => string;

const line = (value: unknown): string => `${JSON.stringify(value)}\n`;
const term = (language: string, value: string): [string, object] => [language, { language, value }];
const scattered = (index: number): string => `Q${1 + (Math.imul(index, 0x9e3779b1) & 2 ** 27 - 1)}`;

function reordered(value: unknown, seed: string): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item, index) => reordered(item, `${seed}${index}`));
  const members = Object.entries(value).sort(([one], [other]) => crc32(one + seed) - crc32(other + seed));
  return Object.fromEntries(members.map(([name, member]) => [name, reordered(member, seed + name)]));
}

const SHAPES: Record<string, Shape> = {
  "usual": line,
  "shuffled-ids": (entity, index) => line({ ...entity, id: scattered(index) }),
  "tiny": ({ labels }, index) =>
    Array.from(
      { length: 100 },
      (_, i) => line({ type: "item", id: `Q${100 * index + i + 1}`, labels: { en: labels.en } }),
    )
      .join(""),
  "huge": (entity) => {
    const copies = Math.ceil(4e6 / (1000 + JSON.stringify(entity.claims).length));
    const claims = Object.entries(entity.claims).map(([property, all]) => [property, Array(copies).fill(all).flat()]);
    return line({ ...entity, claims: Object.fromEntries(claims) });
  },
  "indented": (entity) => `${JSON.stringify(entity, null, 2)}\n`,
  "random-key-order": (entity) => line(reordered(entity, entity.id)),
  "one-language": (entity) =>
    line({ ...entity, labels: { en: entity.labels.en }, descriptions: {}, aliases: {}, sitelinks: {} }),
  "600-languages": ({ id }) => {
    const labels = Array.from({ length: 600 }, (_, i) => term(`l${i}`, `${i} ${crc32(id + i).toString(36)}`));
    return line({ type: "item", id, labels: Object.fromEntries(labels) });
  },
  "unknown-members": (entity) => line(entity).replaceAll('"rank":', '"novel":1,"rank":'),
  "all-repeated": (entity) => line(entity).repeat(2),
};

const command = new Command("deno task bench:shapes")
  .argument("<dump>", "a .json.gz dump to derive the inputs from, at least as large as they are")
  .option("--size <size>", "of each input", size(1), 1e9)
  .option("--shapes <names>", `some of ${Object.keys(SHAPES).join(", ")}`, list)
  .option("--workers <n>", "passed on to build")
  .parse();
const [dump] = command.args, options = command.opts();

async function writeShape(shape: Shape, path: string): Promise<number> {
  using file = Deno.createSync(path);
  let bytes = 0, index = 0;
  for await (const text of createInterface(createReadStream(dump).pipe(createGunzip()))) {
    if (!text.startsWith("{")) continue;
    const encoded = new TextEncoder().encode(shape(JSON.parse(text.replace(/,$/, "")), index++));
    writeAll(file, path, encoded);
    if ((bytes += encoded.length) >= options.size) break;
  }
  return bytes;
}

requireGnuTime();
console.log("| Shape | JSON | `build` | `verify` | `export` |\n| --- | --: | --: | --: | --: |");
for (const name of options.shapes ?? Object.keys(SHAPES)) {
  const folder = Deno.makeTempDirSync({ prefix: "wikimill-bench-" });
  try {
    const input = join(folder, "in.json"), tables = join(folder, "tables"), cells = [];
    const bytes = await writeShape(SHAPES[name], input),
      workers = options.workers ? ["--workers", options.workers] : [];
    for (const args of [["build", input, "--out", tables, ...workers], ["verify", tables], ["export", tables]]) {
      const { cpuSeconds, peakBytes } = await measure({ name, command: () => wikimillCommand(args) });
      cells.push(`${(cpuSeconds / bytes * 1e9).toFixed(1)} s/GB, ${formatBytes(peakBytes)}`);
    }
    console.log(`| ${name} | ${formatBytes(bytes)} | ${cells.join(" | ")} |`);
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}
