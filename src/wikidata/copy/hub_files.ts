import { RemoteFile } from "../../hub/download.ts";
import { Hub } from "../../hub/hub.ts";
import { Repo } from "../../hub/repo.ts";
import type { HubFlags } from "../../hub/settings.ts";
import { UserError } from "../../work/errors.ts";
import type { CopyFile } from "./copy_files.ts";

const ADDRESS = /^hf:\/\/(?:datasets\/)?([^/@]+)\/([^/@]+)(?:@([^/]+))?(?:\/(.*?))?\/?$/i;

/** The Parquet files at `hf://owner/name[@revision][/path]`. */
export async function hubFiles(address: string, flags: HubFlags): Promise<CopyFile[]> {
  const [, owner, name, revision = "main", within] = ADDRESS.exec(address) ?? [];
  if (!name) throw new UserError(`${address} names no dataset. Write it like hf://philippesaade/wikidata.`);
  const repo = new Repo(Hub.connect(flags), owner, name), { commit, files } = await repo.snapshot(revision);
  const wanted = [...files.values()]
    .filter(({ path }) => /\.parquet$/i.test(path) && (!within || `${path}/`.startsWith(`${within}/`)));
  if (wanted.length === 0) throw new UserError(`There is no Parquet file in ${address}. Check the address.`);
  return wanted.map((file) => ({
    path: `hf://${repo.id}/${file.path}`,
    bytes: file.bytes,
    fingerprint: file.sha256 ?? file.blobId,
    download: (local, signal) => new RemoteFile(repo, commit, file).download(local, () => signal.throwIfAborted()),
  }));
}
