/** Makes a branch hold certain files, whatever state it is in. */
import { Buffer } from "node:buffer";
import { retrying, TransientError } from "../http/retry.ts";
import { UserError } from "../work/errors.ts";
import { blobIdOf, isSameFile } from "./digest.ts";
import { HubError } from "./errors.ts";
import type { HubFile, Repo, Snapshot } from "./repo.ts";

/** Far below the Hub's limit of 25,000, since a commit must also finish within its 60 s. */
const MAX_OPERATIONS = 2000;

/** A file in the repo's LFS storage, or one with its `content`. */
export interface WantedFile extends HubFile {
  content?: Uint8Array;
}

export interface Goal {
  summary: string;
  /** If they take several commits, the last file goes last. */
  files: WantedFile[];
  /** Which of the other paths must go. By default, none. */
  isStale?(path: string): boolean;
  /** Called when the Hub misses the bytes of one of the files. */
  restore?(): Promise<void>;
  maxOperations?: number;
}

export interface Changes {
  written: WantedFile[];
  deleted: string[];
}

export function inlineFile(path: string, content: Uint8Array): WantedFile {
  return { path, bytes: content.length, blobId: blobIdOf(content), content };
}

export function changesFor({ files, isStale }: Omit<Goal, "summary">, present: Snapshot): Changes {
  const wanted = new Set(files.map(({ path }) => path));
  return {
    written: files.filter((file) => !isSameFile(file, present.files.get(file.path))),
    deleted: [...present.files.keys()].filter((path) => !wanted.has(path) && isStale?.(path)),
  };
}

export function countChanges({ written, deleted }: Changes): number {
  return written.length + deleted.length;
}

/**
 * Commits what differs from `goal`, and resolves to a listing that shows no difference. `known` is a recent listing
 * of the branch, which saves making one.
 */
export async function reach(repo: Repo, branch: string, goal: Goal, known?: Snapshot): Promise<Snapshot> {
  let accepted: string | undefined;
  while (true) {
    const reached = await retrying(async () => {
      // A commit that timed out may still have landed, so every attempt looks first.
      const present = known ?? await repo.snapshot(branch), changes = changesFor(goal, present);
      known = undefined;
      if (countChanges(changes) === 0) return present;
      const lines = operations(changes).slice(0, goal.maxOperations ?? MAX_OPERATIONS).join("\n");
      if (lines === accepted) {
        const path = changes.written[0]?.path ?? changes.deleted[0];
        throw new UserError(
          `${repo.id} took a commit to ${branch}, but does not list ${path} as it was sent. ` +
            "See whether something else writes to the branch, then run the same command again.",
        );
      }
      await commit(repo, branch, present.commit, lines, goal);
      accepted = lines;
    });
    if (reached) return reached;
  }
}

function line(key: string, value: object): string {
  return JSON.stringify({ key, value });
}

function operations({ written, deleted }: Changes): string[] {
  const writes = written.map(({ path, bytes, sha256, content }) =>
    content
      ? line("file", { path, encoding: "base64", content: Buffer.from(content).toString("base64") })
      : line("lfsFile", { path, algo: "sha256", oid: sha256, size: bytes })
  );
  return writes.toSpliced(-1, 0, ...deleted.map((path) => line("deletedFile", { path })));
}

async function commit(repo: Repo, branch: string, parentCommit: string, lines: string, goal: Goal): Promise<void> {
  try {
    await repo.hub.sendOnce(`${repo.api}/commit/${encodeURIComponent(branch)}`, {
      method: "POST",
      headers: { "content-type": "application/x-ndjson" },
      body: `${line("header", { summary: goal.summary, parentCommit })}\n${lines}\n`,
    });
  } catch (error) {
    if (!(error instanceof HubError)) throw error;
    if (error.status === 412) throw new TransientError(`${branch} of ${repo.id} has had another commit meanwhile`);
    if (error.status !== 400 || !/LFS pointer/i.test(error.message) || !goal.restore) throw error;
    await goal.restore();
    throw new TransientError(`${repo.id} misses the bytes of a file that was uploaded`);
  }
}
