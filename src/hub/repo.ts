/** A dataset repo: its refs, and the files at each. */
import { createBranch, createRepo, deleteBranch, listFiles } from "@huggingface/hub";
import { UserError } from "../work/errors.ts";
import { HubError, unlessRefused } from "./errors.ts";
import { type Hub, jsonOf } from "./hub.ts";

const NAME = /^(?!.*(--|\.\.|\.git$))\w([\w.-]{0,94}\w)?$/;

export interface HubFile {
  path: string;
  bytes: number;
  /** Only a file in LFS has one. */
  sha256?: string;
  /** Git's id of the content, for a file outside LFS. */
  blobId?: string;
}

/** The files of one commit, by path. */
export interface Snapshot {
  commit: string;
  files: Map<string, HubFile>;
}

export interface Refs {
  branches: string[];
  tags: string[];
}

/** Whether the Hub allows `name` for an owner or a repo. */
export function isHubName(name: string): boolean {
  return NAME.test(name);
}

export class Repo {
  readonly id: string;
  readonly api: string;

  constructor(readonly hub: Hub, readonly owner: string, readonly name: string) {
    this.id = `${owner}/${name}`;
    this.api = `${hub.endpoint}/api/datasets/${this.id}`;
    if (isHubName(owner) && isHubName(name)) return;
    throw new UserError(`"${this.id}" is no name of a Hub repo. Use letters and digits, with _ . or - between them.`);
  }

  /** Its page, and the root of its files' addresses. */
  get url(): string {
    return `${this.hub.endpoint}/datasets/${this.id}`;
  }

  /** Undefined if there is no such repo or revision, or none that this token may see. */
  async revision(name: string): Promise<{ commit: string; isPrivate: boolean } | undefined> {
    const answer = await this.getIfFound(`revision/${encodeURIComponent(name)}`);
    const info = answer as { sha: string; private: boolean } | undefined;
    return info && { commit: info.sha, isPrivate: info.private };
  }

  /** Undefined if there is no such repo. */
  async refs(): Promise<Refs | undefined> {
    const refs = await this.getIfFound("refs") as Record<keyof Refs, { name: string }[]> | undefined;
    return refs && { branches: refs.branches.map(({ name }) => name), tags: refs.tags.map(({ name }) => name) };
  }

  /** Lists a branch, tag or commit, or one folder of it. All pages show one state, since they name the commit. */
  async snapshot(revision: string, folder?: string): Promise<Snapshot> {
    const commit = (await this.revision(revision))?.commit, files = new Map<string, HubFile>();
    if (!commit) {
      throw new UserError(
        `${this.url} does not exist, or has no branch or tag "${revision}". ` +
          "Check the name. If it is private, set HF_TOKEN to a token that may read it.",
      );
    }
    for await (const entry of listFiles({ ...this.library, revision: commit, path: folder, recursive: true })) {
      const { type, path, size, lfs, oid } = entry;
      if (type !== "file") continue;
      files.set(path, lfs ? { path, bytes: lfs.size, sha256: lfs.oid } : { path, bytes: size, blobId: oid });
    }
    return { commit, files };
  }

  /** An existing repo is left as it is. */
  async create(visibility: "public" | "private"): Promise<void> {
    await unlessRefused([409], createRepo({ ...this.library, visibility }));
  }

  /** Starts it at main. An existing branch is left as it is. */
  async createBranch(branch: string): Promise<void> {
    await unlessRefused([409], createBranch({ ...this.library, branch }));
  }

  async deleteBranch(branch: string): Promise<void> {
    try {
      await deleteBranch({ ...this.library, branch });
    } catch (error) {
      // An attempt that seemed to fail may have deleted it, and the status for a missing branch is not documented.
      if (!(error instanceof HubError) || (await this.refs())?.branches.includes(branch)) throw error;
    }
  }

  /** Does nothing if the tag is on that commit already. */
  async tag(tag: string, commit: string, message: string): Promise<void> {
    const body = JSON.stringify({ tag, message }), headers = { "content-type": "application/json" };
    if (await unlessRefused([409], this.hub.send(`${this.api}/tag/${commit}`, { method: "POST", headers, body }))) {
      return;
    }
    if ((await this.revision(tag))?.commit === commit) return;
    throw new UserError(`Someone else has just made the tag ${tag} in ${this.id}. Run the same command again.`);
  }

  private get library(): Hub["library"] & { repo: { type: "dataset"; name: string } } {
    return { ...this.hub.library, repo: { type: "dataset", name: this.id } };
  }

  private async getIfFound(path: string): Promise<unknown> {
    // Without a token, a missing repo cannot be told from a private one.
    const answer = await unlessRefused(this.hub.hasToken ? [404] : [401, 404], this.hub.send(`${this.api}/${path}`));
    return answer && jsonOf(answer);
  }
}
