/** What a card tells a later promotion about the files beside it. Readers do not see it. */
import { RemoteFile } from "../../hub/download.ts";
import type { Repo, Snapshot } from "../../hub/repo.ts";
import type { Job } from "../job.ts";
import { CARD_PATH, fingerprint, tableFilesOf } from "./dataset.ts";

const FORMAT = 1;
const NOTE = /^<!-- wikimill format=1 release=([\w.-]+) scope=(full|partial) rows=(\d+) files=(\w+) -->\r?$/m;

export interface CardNote {
  release: string;
  isPartial: boolean;
  rows: number;
  /** The `fingerprint` of the files that all this is true of. */
  files: string;
}

export interface Card {
  content: Uint8Array;
  /** Absent if the card is someone else's, or the files have changed since. */
  note?: CardNote;
}

/** Whether the build is a trial or a subset. */
export function isPartial({ limit, allowPartial, subset }: Partial<Job["options"]>): boolean {
  return Boolean(limit || allowPartial || subset);
}

export function writeNote({ release, isPartial, rows, files }: CardNote): string {
  const scope = isPartial ? "partial" : "full";
  return `<!-- wikimill format=${FORMAT} release=${release} scope=${scope} rows=${rows} files=${files} -->`;
}

export async function readCard(repo: Repo, snapshot: Snapshot): Promise<Card | undefined> {
  const file = snapshot.files.get(CARD_PATH);
  if (!file) return undefined;
  const content = await new RemoteFile(repo, snapshot.commit, file).read();
  const [, release, scope, rows, files] = NOTE.exec(new TextDecoder().decode(content)) ?? [];
  if (files !== fingerprint(tableFilesOf(snapshot))) return { content };
  return { content, note: { release, isPartial: scope === "partial", rows: Number(rows), files } };
}
