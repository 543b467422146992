/** The links between articles. An article's number here is its row in `ranks`. */
import { crc32 } from "node:zlib";
import { UserError } from "../work/errors.ts";
import { readAt, writeAll } from "../work/files.ts";

/** The articles that article `n` links to, each once and through redirects, are `targets[starts[n]]` onwards. */
export interface Graph {
  size: number;
  starts: Uint32Array;
  targets: Int32Array;
}

/** Some articles in a row: how many links each has, and all their targets. */
export interface GraphPart {
  degrees: Uint32Array;
  targets: Int32Array;
}

/** What the manifest says of the file. */
export interface GraphRecord {
  articles: number;
  links: number;
  crc32: number;
}

export function graphBytes({ articles, links }: GraphRecord): number {
  return 4 * (links + articles + 1);
}

/** The file holds `targets` and then `starts`, in 32 bits each. */
export class GraphWriter implements Disposable {
  private readonly file: Deno.FsFile;
  private readonly starts: Uint32Array;
  private size = 0;
  private checksum = 0;

  constructor(readonly path: string, articles: number) {
    this.file = Deno.createSync(path);
    this.starts = new Uint32Array(articles + 1);
  }

  append({ degrees, targets }: GraphPart): void {
    for (let i = 0; i < degrees.length; i++) this.starts[this.size + 1] = this.starts[this.size++] + degrees[i];
    this.write(new Uint8Array(targets.buffer, targets.byteOffset, targets.byteLength));
  }

  finish(): GraphRecord {
    if (this.size + 1 !== this.starts.length) throw new Error(`${this.path} has only ${this.size} articles`);
    this.write(new Uint8Array(this.starts.buffer));
    return { articles: this.size, links: this.starts[this.size], crc32: this.checksum };
  }

  [Symbol.dispose](): void {
    this.file.close();
  }

  private write(bytes: Uint8Array): void {
    writeAll(this.file, this.path, bytes);
    if (bytes.length > 0) this.checksum = crc32(bytes, this.checksum);
  }
}

export function readGraph(path: string, record: GraphRecord): Graph {
  using file = Deno.openSync(path);
  const bytes = readAt(file, 0, graphBytes(record)), { articles: size, links } = record;
  if (crc32(bytes) !== record.crc32) {
    throw new UserError(`${path} is damaged. Parse the dump again, into a new folder.`);
  }
  return { size, starts: new Uint32Array(bytes.buffer, 4 * links), targets: new Int32Array(bytes.buffer, 0, links) };
}

export function countInlinks({ size, targets }: Graph): Uint32Array {
  const counts = new Uint32Array(size);
  for (let i = 0; i < targets.length; i++) counts[targets[i]]++;
  return counts;
}

/** How many links away from the nearest of `sources` each article is, or -1. No path passes through a barred one. */
export function distancesFrom({ size, starts, targets }: Graph, sources: number[], isBarred: Uint8Array): Int32Array {
  const distances = new Int32Array(size).fill(-1), queue = new Int32Array(size);
  queue.set(sources);
  for (const source of sources) distances[source] = 0;
  for (let head = 0, tail = sources.length; head < tail; head++) {
    const article = queue[head];
    for (let i = starts[article], end = starts[article + 1]; i < end; i++) {
      const target = targets[i];
      if (distances[target] >= 0 || isBarred[target] === 1) continue;
      distances[target] = distances[article] + 1;
      queue[tail++] = target;
    }
  }
  return distances;
}
