import type { HubFlags } from "../../hub/settings.ts";
import { identify, type InputIdentity } from "../../input/identity.ts";
import { type CopyFile, findCopyFiles } from "../copy/copy_files.ts";
import type { FlavourName } from "../flavour.ts";

export interface Inputs {
  flavour: FlavourName;
  paths: string[];
  identities: InputIdentity[];
  /** For the source copy. */
  files?: CopyFile[];
}

export async function findInputs(paths: string[], options: HubFlags & { md5?: string }): Promise<Inputs> {
  const files = await findCopyFiles(paths, options), identities: InputIdentity[] = [];
  for (const { path, bytes, fingerprint } of files ?? paths.map((path): Partial<CopyFile> => ({ path }))) {
    identities.push(fingerprint ? { name: path!, bytes, fingerprint } : await identify(path!, options.md5));
  }
  return { flavour: files ? "source-copy" : "release", paths, identities, files };
}
