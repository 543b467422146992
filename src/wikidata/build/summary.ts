import { join } from "node:path";
import { counted, formatBytes, formatCount, formatSeconds } from "../../work/units.ts";
import { totalOf } from "../counts.ts";
import { flavourOf } from "../flavour.ts";
import type { Manifest } from "../manifest.ts";
import { datasetName } from "../sets.ts";
import { criterion, unmatched } from "../subset/subset.ts";
import { QUARANTINE_FOLDER } from "./finish.ts";

const PATHS_SHOWN = 10;

/** `wasBuilt` says that an earlier run had finished the build. */
export function summarise(manifest: Manifest, wasBuilt: boolean, out: string, seconds: number): string {
  const { counts, files } = manifest, bytes = files.reduce((total, file) => total + file.bytes, 0);
  const { sets, tables } = flavourOf(manifest);
  const contents = `${counted(counts.entities, "entity", "entities")}, ${counted(totalOf(counts.rows), "row")}, ` +
    `${formatBytes(bytes)} in ${counted(files.length, "file")}`;
  const row = (name: string, cells: string[]): string =>
    `  ${name.padEnd(13)}${cells.map((cell) => cell.padStart(15)).join("")}`;
  return [
    wasBuilt ? `${out} is already built: ${contents}` : `Built ${out} in ${formatSeconds(seconds)}: ${contents}`,
    row("rows", sets.map((set) => ["main", "scholarly"][set])),
    ...tables.map((table) =>
      row(table.name, sets.map((set) => formatCount(counts.rows[datasetName(set, table)] ?? 0)))
    ),
    ...subsetNotes(manifest),
    ...notes(counts, out),
  ].join("\n");
}

function* subsetNotes({ options: { subset }, counts: { outsideSubset, matches = {} } }: Manifest): Generator<string> {
  if (!subset) return;
  if (outsideSubset > 0) yield `Left out ${counted(outsideSubset, "entity", "entities")} that the filters do not match`;
  for (const name of unmatched(subset, matches)) yield `Nothing in the input matches ${name}`;
  const absent = (subset.ids?.count ?? 0) - (matches[criterion("ids")] ?? 0);
  if (absent > 0) yield `The input lacks ${formatCount(absent)} of the ${counted(subset.ids!.count, "id")} listed`;
}

function* notes(counts: Manifest["counts"], out: string): Generator<string> {
  const { repeatedIds, missingStubs, removedSnaks, quarantined } = counts, quarantine = join(out, QUARANTINE_FOLDER);
  if (repeatedIds > 0) yield `Dropped ${counted(repeatedIds, "older copy", "older copies")} of a repeated id`;
  if (missingStubs > 0) yield `Skipped ${counted(missingStubs, "stub")} for a missing entity`;
  if (removedSnaks) yield `Set aside ${counted(removedSnaks, "snak")} on deleted properties in ${quarantine}`;
  const paths = Object.entries(quarantined).sort(([, one], [, other]) => other - one);
  if (paths.length === 0) return;
  yield `Set aside ${counted(totalOf(quarantined), "value")} in ${quarantine}:`;
  for (const [path, count] of paths.slice(0, PATHS_SHOWN)) yield `${formatCount(count).padStart(9)}  ${path}`;
  if (paths.length > PATHS_SHOWN) yield `  and ${counted(paths.length - PATHS_SHOWN, "more path")}: see the manifest`;
}
