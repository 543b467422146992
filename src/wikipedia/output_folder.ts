import { UserError } from "../work/errors.ts";
import { ifFound } from "../work/files.ts";

export function makeFolder(out: string): void {
  if (ifFound(() => Deno.statSync(out))?.isDirectory === false) {
    throw new UserError(`Cannot write into ${out}: it is a file. Give --out a folder.`);
  }
  Deno.mkdirSync(out, { recursive: true });
}
