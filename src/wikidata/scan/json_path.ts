import type { Rule } from "./grammar.ts";
import type { Lexer } from "./lexer.ts";

export interface JsonPath {
  /** Such as `$.claims.P31[0].rank`. */
  path: string;
  /** The same with every map key and list index as `*`, for counting cases of one kind. */
  pattern: string;
}

export function memberStep(name: string): string {
  return /^[\w-]+$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
}

/** Where the scanner is in the entity, read from the steps that the rules above `rule` have reached. */
export function pathTo(rule: Rule, lexer: Lexer, lastStep = ""): JsonPath {
  let path = lastStep, pattern = lastStep;
  for (let { name, parent } = rule; parent; { name, parent } = parent) {
    if (name !== undefined) {
      path = `.${name}${path}`;
      pattern = `.${name}${pattern}`;
    } else if (parent.element) {
      path = `[${parent.step}]${path}`;
      pattern = `[*]${pattern}`;
    } else {
      path = memberStep(lexer.stringText(parent.step)[0]) + path;
      pattern = `.*${pattern}`;
    }
  }
  return { path: `$${path}`, pattern: `$${pattern}` };
}
