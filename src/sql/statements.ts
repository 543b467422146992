const COMMENT = /--.*|\/\*[^]*?\*\//;
const QUOTED = /\b[eE]'(?:[^'\\]|\\[^]|'')*'|'[^']*'|"[^"]*"|\$(?<tag>[a-zA-Z_]\w*|)\$[^]*?\$\k<tag>\$/;
const TOKENS = new RegExp(`(?<comment>${COMMENT.source})|${QUOTED.source}|\\S`, "g");

/** The statements of a script, without semicolons. DuckDB splits scripts too, but does not tell their text. */
export function splitStatements(script: string): string[] {
  const statements: string[] = [];
  let start: number | undefined, end = 0;
  for (const { 0: token, index, groups } of script.matchAll(TOKENS)) {
    if (groups!.comment) continue;
    if (token !== ";") [start, end] = [start ?? index, index + token.length];
    else if (start !== undefined) {
      statements.push(script.slice(start, end));
      start = undefined;
    }
  }
  return start === undefined ? statements : [...statements, script.slice(start, end)];
}
