/** The published repos, read by range requests. */
import { RemoteFile } from "../../hub/download.ts";
import { unlessRefused } from "../../hub/errors.ts";
import { Hub } from "../../hub/hub.ts";
import { Repo } from "../../hub/repo.ts";
import type { HubFlags } from "../../hub/settings.ts";
import { UserError } from "../../work/errors.ts";
import { TABLES } from "../schema.ts";
import { datasetName, type EntitySet, MAIN } from "../sets.ts";
import type { Scope } from "./scope.ts";
import { publishedSource, type Source } from "./source.ts";

/** One set of `hf://owner[@release]`. Only the folders of `keys` are listed. */
export async function openHub(name: string, set: EntitySet, keys: Scope["keys"], flags: HubFlags): Promise<Source> {
  const [, owner, revision = "main"] = /^hf:\/\/([^/@]+)(?:@(.+?))?\/?$/.exec(name) ?? [];
  if (!owner) throw new UserError(`${name} does not name tables. Write hf://owner or hf://owner@release.`);
  const hub = Hub.connect(flags), datasets: string[] = [], files = new Map<string, RemoteFile>();

  await Promise.all(TABLES.map(async (table) => {
    const repo = new Repo(hub, owner, datasetName(set, table)), commit = (await repo.revision(revision))?.commit;
    if (!commit) return;
    datasets.push(repo.name);
    await Promise.all((keys[table.keyedBy as keyof Scope["keys"]] ?? ["all"]).map(async (key) => {
      // A key without rows has no folder.
      for (const [path, file] of (await unlessRefused([404], repo.snapshot(commit, key)))?.files ?? []) {
        if (path.endsWith(".parquet")) files.set(`${repo.name}/${path}`, new RemoteFile(repo, commit, file));
      }
    }));
  }));
  if (set === MAIN && datasets.length === 0) {
    throw new UserError(
      `${hub.endpoint} has no repo such as ${owner}/wikidata-labels with a branch or tag "${revision}". ` +
        "Check the name. If the repos are private, set HF_TOKEN to a token that may read them.",
    );
  }
  return publishedSource(name, datasets, [...files.keys()], (path) => files.get(path)!.inPieces());
}
