import { join } from "node:path";
import { counted, formatBytes, formatCount, formatSeconds } from "../../work/units.ts";
import { totalOf } from "../counts.ts";
import type { Manifest } from "../manifest.ts";
import { TABLES } from "../schema.ts";
import { datasetName, SETS } from "../sets.ts";
import type { BuildResult } from "./build.ts";
import { QUARANTINE_FOLDER } from "./finish.ts";

const PATHS_SHOWN = 10;

export function summarise({ manifest, wasBuilt }: BuildResult, out: string, seconds: number): string {
  const { counts, files } = manifest, bytes = files.reduce((total, file) => total + file.bytes, 0);
  const contents = `${counted(counts.entities, "entity", "entities")}, ${counted(totalOf(counts.rows), "row")}, ` +
    `${formatBytes(bytes)} in ${counted(files.length, "file")}`;
  const row = (name: string, cells: string[]): string =>
    `  ${name.padEnd(13)}${cells.map((cell) => cell.padStart(15)).join("")}`;
  return [
    wasBuilt ? `${out} is already built: ${contents}` : `Built ${out} in ${formatSeconds(seconds)}: ${contents}`,
    row("rows", ["main", "scholarly"]),
    ...TABLES.map((table) =>
      row(table.name, SETS.map((set) => formatCount(counts.rows[datasetName(set, table)] ?? 0)))
    ),
    ...notes(counts, out),
  ].join("\n");
}

function* notes({ repeatedIds, missingStubs, quarantined }: Manifest["counts"], out: string): Generator<string> {
  if (repeatedIds > 0) yield `Dropped ${counted(repeatedIds, "older copy", "older copies")} of a repeated id`;
  if (missingStubs > 0) yield `Skipped ${counted(missingStubs, "stub")} for a missing entity`;
  const paths = Object.entries(quarantined).sort(([, one], [, other]) => other - one);
  if (paths.length === 0) return;
  yield `Set aside ${counted(totalOf(quarantined), "value")} in ${join(out, QUARANTINE_FOLDER)}:`;
  for (const [path, count] of paths.slice(0, PATHS_SHOWN)) yield `${formatCount(count).padStart(9)}  ${path}`;
  if (paths.length > PATHS_SHOWN) yield `  and ${counted(paths.length - PATHS_SHOWN, "more path")}: see the manifest`;
}
