/** The benchmark's figures as Markdown, ready for the docs. */
import { cpus, totalmem } from "node:os";
import type { Measurement } from "./measure.ts";

export interface Result extends Measurement {
  name: string;
}

export function describeMachine(): string {
  const model = cpus()[0]?.model;
  const processor = model && model !== "unknown" ? `${model}, ` : "";
  const memory = `${(totalmem() / 1e9).toFixed(1)} GB of memory`;
  const system = `${Deno.build.arch} ${Deno.build.os}`;
  return `${processor}${navigator.hardwareConcurrency} cores, ${memory}, ${system}, Deno ${Deno.version.deno}`;
}

/** The run in the middle by wall time (the slower of two), so that all figures of a row come from one real run. */
export function medianRun(runs: Measurement[]): Measurement {
  return runs.toSorted((a, b) => a.wallSeconds - b.wallSeconds)[Math.floor(runs.length / 2)];
}

export function resultsTable(results: Result[]): string {
  return table(
    ["Program", "Wall", "CPU", "Cores busy", "Peak memory", "Output"],
    results.map(({ name, wallSeconds, cpuSeconds, peakBytes, parquetBytes }) => [
      name,
      `${wallSeconds.toFixed(2)} s`,
      `${cpuSeconds.toFixed(2)} s`,
      wallSeconds > 0 ? (cpuSeconds / wallSeconds).toFixed(2) : "-",
      megabytes(peakBytes),
      parquetBytes > 0 ? megabytes(parquetBytes) : "none",
    ]),
  );
}

/** Each build's figures divided by each baseline's. */
export function ratiosTable(builds: Result[], baselines: Result[]): string {
  const figures = ["wallSeconds", "cpuSeconds", "peakBytes", "parquetBytes"] as const;
  return table(
    ["Ratio (under 1 is better)", "Wall", "CPU", "Peak memory", "Output"],
    baselines.flatMap((baseline) =>
      builds.map((build) => [
        `${build.name} / ${baseline.name}`,
        ...figures.map((figure) => baseline[figure] > 0 ? `${(build[figure] / baseline[figure]).toFixed(2)}x` : "-"),
      ])
    ),
  );
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Names to the left, figures to the right. */
function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
  const rule = widths.map((width, column) => (column === 0 ? "-" : ":").padStart(width, "-"));
  const pad = (cell: string, column: number) => column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return [header, rule, ...rows].map((row) => `| ${row.map(pad).join(" | ")} |`).join("\n");
}
