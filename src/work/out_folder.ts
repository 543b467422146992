import { UserError } from "./errors.ts";
import { ifFound } from "./files.ts";

export function makeOutFolder(out: string): void {
  if (out === "") throw new UserError("--out is empty. Give it a folder.");
  if (ifFound(() => Deno.statSync(out))?.isDirectory === false) {
    throw new UserError(`Cannot write into ${out}: it is a file. Give --out a folder.`);
  }
  Deno.mkdirSync(out, { recursive: true });
}
