import { counted, formatBytes } from "../../work/units.ts";
import { type Dataset, sumOf } from "./dataset.ts";

/** "7 repos, 1,024 rows, 181 MB in 90 files". */
export function describeDatasets(datasets: Dataset[]): string {
  const files = datasets.flatMap((dataset) => dataset.files);
  return `${counted(datasets.length, "repo")}, ${counted(sumOf(files, "rows"), "row")}, ` +
    `${formatBytes(sumOf(files, "bytes"))} in ${counted(files.length, "file")}`;
}
