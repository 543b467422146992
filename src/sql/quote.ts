/** Puts text into SQL so that it stays text. */

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A table function over exactly these files. DuckDB would take `*` or `[` for a pattern, and `a=b/` for a column. */
export function readParquet(paths: string[], ...options: string[]): string {
  const literals = paths.map((path) => quoteText(path.replace(/[*?[]/g, "[$&]")));
  return `read_parquet(${[`[${literals.join(", ")}]`, "hive_partitioning = false", ...options].join(", ")})`;
}
