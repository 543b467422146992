/**
 * Puts the bytes of files into a repo's LFS storage, where commits can then name them. `@huggingface/hub` does this
 * only as part of a commit, and cannot name an object whose local file is gone.
 */
import type { RequestOptions } from "../http/exchange.ts";
import { type Answer, describeStatus, isTransient, request } from "../http/request.ts";
import { retrying, TransientError } from "../http/retry.ts";
import { mapAtOnce } from "../work/at_once.ts";
import { UserError } from "../work/errors.ts";
import { fileChunks } from "../work/file_chunks.ts";
import { ifFound } from "../work/files.ts";
import { KIB } from "../work/units.ts";
import { isContentOf } from "./digest.ts";
import { jsonOf } from "./hub.ts";
import type { Repo } from "./repo.ts";

const LFS_TYPE = "application/vnd.git-lfs+json";
const OBJECTS_PER_REQUEST = 256;
/** Most tables are hundreds of small files, whose cost is the round trip. These are read once, and sent from memory. */
const SMALL_BYTES = 512 * KIB;
const SMALL_FILES_AT_ONCE = 12;
const LARGE_FILES_AT_ONCE = 2;
const PARTS_AT_ONCE = 4;

export interface LocalFile {
  /** In the repo. */
  path: string;
  bytes: number;
  sha256: string;
  /** On the disk. It is read only if the Hub lacks the bytes. */
  local: string;
}

/** `upload.header` lists the parts' addresses, if there are to be parts. */
interface Upload {
  href: string;
  header?: Record<string, string>;
}

interface Offer {
  oid: string;
  actions?: { upload?: Upload };
  error?: { code: number; message: string };
}

type OnStored = (file: LocalFile, wasSent: boolean) => void;

/** The Hub lacks the bytes, and so does the disk. */
export class LostFileError extends UserError {}

/** Sends those of `files` that the repo does not have. `onStored` is told of each file that it then has. */
export async function storeFiles(
  repo: Repo,
  branch: string,
  files: LocalFile[],
  onStored: OnStored = () => {},
): Promise<void> {
  const distinct = [...new Map(files.map((file) => [file.sha256, file])).values()];
  for (let first = 0; first < distinct.length; first += OBJECTS_PER_REQUEST) {
    const unsent = new Set(distinct.slice(first, first + OBJECTS_PER_REQUEST));
    while (unsent.size > 0) await retrying(() => sendSome(repo, branch, unsent, onStored));
  }
}

/** Addresses expire, so a round that gets any file through has not failed: it only calls for another. */
async function sendSome(
  repo: Repo,
  branch: string,
  unsent: Set<LocalFile>,
  onStored: OnStored,
): Promise<void> {
  const files = [...unsent], offers = await negotiate(repo, branch, files);
  async function store(file: LocalFile): Promise<void> {
    const upload = uploadFor(repo, file, offers.get(file.sha256));
    if (upload) await send(repo, file, upload);
    onStored(file, upload !== undefined);
    unsent.delete(file);
  }
  try {
    await mapAtOnce(files.filter(({ bytes }) => bytes <= SMALL_BYTES), SMALL_FILES_AT_ONCE, store);
    await mapAtOnce(files.filter(({ bytes }) => bytes > SMALL_BYTES), LARGE_FILES_AT_ONCE, store);
  } catch (error) {
    if (!(error instanceof TransientError) || unsent.size === files.length) throw error;
  }
}

async function negotiate(repo: Repo, branch: string, files: LocalFile[]): Promise<Map<string, Offer>> {
  const answer = await repo.hub.send(`${repo.url}.git/info/lfs/objects/batch`, {
    method: "POST",
    headers: { accept: LFS_TYPE, "content-type": LFS_TYPE },
    body: JSON.stringify({
      operation: "upload",
      transfers: ["basic", "multipart"],
      hash_algo: "sha256",
      ref: { name: branch },
      objects: files.map(({ sha256, bytes }) => ({ oid: sha256, size: bytes })),
    }),
  });
  return new Map(jsonOf<{ objects: Offer[] }>(answer).objects.map((offer) => [offer.oid, offer]));
}

/** Undefined if the bytes are stored already. */
function uploadFor(repo: Repo, file: LocalFile, offer: Offer | undefined): Upload | undefined {
  if (offer && !offer.error) return offer.actions?.upload;
  const { code, message } = offer?.error ?? { code: 500, message: "it left the file out of its answer" };
  const refusal = `The Hub does not take ${file.path} for ${repo.id}: ${message.replace(/\.$/, "")}`;
  if (isTransient(code)) throw new TransientError(refusal);
  throw new UserError(`${refusal}. Put that right, then run the same command again.`);
}

/** The optional `verify` call is left out, as in the official client: a commit refuses an object that is missing. */
async function send(repo: Repo, file: LocalFile, { href, header = {} }: Upload): Promise<void> {
  const bodyOf = await checkedContent(repo, file);
  const put = async (url: string, start: number, end: number): Promise<Answer> =>
    requireStored(await request(url, { method: "PUT", body: bodyOf(start, end) }));
  if (!header.chunk_size) return void await put(href, 0, file.bytes);

  const partBytes = Number(header.chunk_size);
  const numbers = Object.keys(header).filter((key) => /^\d+$/.test(key)).sort((one, other) => +one - +other);
  const parts = await mapAtOnce(numbers.entries(), PARTS_AT_ONCE, async ([index, number]) => {
    const { headers } = await put(header[number], index * partBytes, Math.min((index + 1) * partBytes, file.bytes));
    return { partNumber: index + 1, etag: headers.get("etag") };
  });
  const body = JSON.stringify({ oid: file.sha256, parts });
  requireStored(await request(href, { method: "POST", headers: { accept: LFS_TYPE, "content-type": LFS_TYPE }, body }));
}

/** The Hub may take a checksum on trust, and would then keep wrong bytes under it for good. */
async function checkedContent(
  repo: Repo,
  file: LocalFile,
): Promise<(start: number, end: number) => RequestOptions["body"]> {
  const { local, bytes, sha256 } = file, size = ifFound(() => Deno.statSync(local).size);
  if (size === undefined) throw new LostFileError(`${local} is gone, and ${repo.id} does not have it.`);
  const whole = size <= SMALL_BYTES ? Deno.readFileSync(local) : undefined;
  if (size !== bytes || !await isContentOf(file, whole ? [whole] : fileChunks(local))) {
    throw new LostFileError(`${local} has changed since it was built: its sha256 is not ${sha256}.`);
  }
  return (start, end) =>
    whole?.subarray(start, end) ?? { size: end - start, chunks: () => fileChunks(local, start, end) };
}

/** Storage refuses an address that has expired, or bytes that were damaged on the way. A new address cures both. */
function requireStored(answer: Answer): Answer {
  if (!answer.ok) throw new TransientError(describeStatus(answer));
  return answer;
}
