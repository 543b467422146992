/** A repo of the stand-in Hub: commits as maps from path to file, refs, and LFS objects. */
import { createHash, randomBytes } from "node:crypto";

export class Refusal extends Error {
  constructor(readonly status: number, message: string, readonly code?: string) {
    super(message);
  }
}

export interface StoredFile {
  content: Buffer;
  /** Git's id of the content or, in LFS, of the pointer. */
  oid: string;
  sha256?: string;
}

export type Tree = Map<string, StoredFile>;

export const digest = (algorithm: string, bytes: Uint8Array) => createHash(algorithm).update(bytes).digest("hex");
const blobId = (bytes: Buffer) => digest("sha1", Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]));
const newId = () => randomBytes(20).toString("hex");

export function pointer(sha256: string, size: number) {
  return Buffer.from(`version https://git-lfs.github.com/spec/v1\noid sha256:${sha256}\nsize ${size}\n`);
}

export class StandInRepo {
  commits = new Map<string, { parent?: string; title: string; tree: Tree }>();
  branches = new Map<string, string>();
  /** A tag's own id differs from its commit's. */
  tags = new Map<string, { id: string; commit: string }>();
  objects = new Map<string, Buffer>();

  constructor(readonly id: string, public isPrivate: boolean) {
    this.put({ ".gitattributes": "*.parquet filter=lfs diff=lfs merge=lfs -text\n" }, "main", "initial commit");
  }

  resolve(revision: string) {
    const commit = this.branches.get(revision) ?? this.tags.get(revision)?.commit ?? revision;
    if (!this.commits.has(commit)) throw new Refusal(404, `Invalid rev id: ${revision}`, "RevisionNotFound");
    return commit;
  }

  tree(revision = "main") {
    return this.commits.get(this.resolve(revision))!.tree;
  }

  /** Newest first. */
  history(revision: string): { id: string; title: string }[] {
    const id = this.resolve(revision), { parent, title } = this.commits.get(id)!;
    return [{ id, title }, ...parent ? this.history(parent) : []];
  }

  log(revision = "main") {
    return this.history(revision).map(({ title }) => title);
  }

  /** Commits as another writer would. Parquet files go to LFS, and null deletes. */
  put(files: Record<string, Uint8Array | string | null>, branch = "main", title = "Seed") {
    const tree: Tree = new Map(this.branches.has(branch) ? this.tree(branch) : []);
    for (const [path, value] of Object.entries(files)) {
      const content = value === null ? undefined : Buffer.from(value as Uint8Array);
      if (!content) tree.delete(path);
      else if (!path.endsWith(".parquet")) tree.set(path, { content, oid: blobId(content) });
      else {
        this.objects.set(digest("sha256", content), content);
        tree.set(path, this.lfsFile(digest("sha256", content)));
      }
    }
    this.record(branch, title, tree);
    return this;
  }

  tag(name: string, revision = "main") {
    const commit = this.resolve(revision);
    if (/\s/.test(name)) throw new Refusal(400, "Invalid reference for a tag");
    if (this.tags.has(name)) throw new Refusal(409, "Tag reference exists already");
    this.tags.set(name, { id: newId(), commit });
    return this;
  }

  /** Applies the lines of a commit request, all or none. */
  commit(branch: string, ndjson: string, maxOperations: number) {
    const [header, ...operations] = ndjson.trim().split("\n").map((line) => JSON.parse(line));
    if (!this.branches.has(branch)) throw new Refusal(404, `Invalid rev id: ${branch}`, "RevisionNotFound");
    if (header.key !== "header" || !header.value.summary) throw new Refusal(400, "A summary is required");
    if (operations.length > maxOperations) throw new Refusal(413, "Too many files in one commit");
    if ((header.value.parentCommit ?? this.resolve(branch)) !== this.resolve(branch)) {
      throw new Refusal(412, "A commit has happened since. Please refresh and try again.");
    }
    const tree = new Map(this.tree(branch));
    for (const { key, value: { path, content, encoding = "utf-8", oid, size } } of operations) {
      if (key === "file") {
        const bytes = Buffer.from(content, encoding);
        tree.set(path, { content: bytes, oid: blobId(bytes) });
      } else if (key === "lfsFile") {
        tree.set(path, this.lfsFile(oid, size));
      } else {
        const isGone = (known: string) => key === "deletedFolder" ? known.startsWith(path) : known === path;
        const gone = [...tree.keys()].filter(isGone);
        if (gone.length === 0) throw new Refusal(404, `A file with this name doesn't exist: ${path}`, "EntryNotFound");
        gone.forEach((known) => tree.delete(known));
      }
    }
    return this.record(branch, header.value.summary, tree);
  }

  /** Files and folders below `folder`, as the API lists them. */
  entries(revision: string, folder: string, isRecursive: boolean) {
    const prefix = folder && `${folder}/`, entries = new Map<string, object>();
    for (const [path, { content, oid, sha256 }] of this.tree(revision)) {
      if (!path.startsWith(prefix)) continue;
      const names = path.slice(prefix.length).split("/"), size = content.length;
      for (let depth = 1; depth < names.length && (isRecursive || depth === 1); depth++) {
        const parent = prefix + names.slice(0, depth).join("/");
        entries.set(parent, { type: "directory", path: parent, oid, size: 0 });
      }
      const lfs = sha256 && { oid: sha256, size, pointerSize: pointer(sha256, size).length };
      if (isRecursive || names.length === 1) entries.set(path, { type: "file", path, oid, size, lfs });
    }
    if (folder && entries.size === 0) throw new Refusal(404, `${folder} does not exist`, "EntryNotFound");
    // The real order is not documented, so nothing may rely on this one.
    return [...entries.values()].reverse();
  }

  private lfsFile(sha256: string, size?: number): StoredFile {
    const content = this.objects.get(sha256);
    if (!content || content.length !== (size ?? content.length)) {
      throw new Refusal(400, "Your push was rejected because an LFS pointer pointed to a file that does not exist");
    }
    return { content, sha256, oid: blobId(pointer(sha256, content.length)) };
  }

  private record(branch: string, title: string, tree: Tree) {
    const id = newId();
    this.commits.set(id, { parent: this.branches.get(branch), title, tree });
    this.branches.set(branch, id);
    return id;
  }
}
