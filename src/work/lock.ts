import { join } from "node:path";
import { UserError } from "./errors.ts";

/** Holds `folder` for this process. The system lets go when the process ends, however it ends. */
export function lockFolder(folder: string): Disposable {
  // The file stays behind: removing it would let two processes each lock a file of that name.
  const file = Deno.openSync(join(folder, ".wikimill.lock"), { create: true, write: true });
  if (file.tryLockSync(true)) return file;
  file.close();
  throw new UserError(`Another wikimill process is working in ${folder}. Wait for it, stop it, or use another folder.`);
}
