/** Where a release keeps its work, and the markers that tell how far it is. */
import { dirname, join } from "node:path";
import { UserError } from "../../work/errors.ts";
import { exists, ifFound, remove } from "../../work/files.ts";
import { type EntitySet, MAIN, SETS } from "../sets.ts";
import { DUMP_FORMATS, type DumpFormat, dumpName, isDate } from "./names.ts";

/** Scripts wait on these, so their names are those of lmmx/wikidata-pq. */
const MARKERS = {
  chunks: "data/manifest.jsonl",
  split: "data/split.done",
  route: "data/route.done",
  run: "state/run.done",
  finalise: "state/finalise.done",
  promote: "state/promote.done",
};

/** Tells wikimill's folders from those of lmmx/wikidata-pq, whose markers stand for other work. */
const STAMP = "state/wikimill-format-1";

export type Marker = keyof typeof MARKERS;

export function newestIn(root: string): string {
  const releases = ifFound(() => [...Deno.readDirSync(root)].map(({ name }) => name).filter(isDate)) ?? [];
  if (releases.length > 0) return releases.sort().at(-1)!;
  throw new UserError(`There is no release in ${root}. Check --releases-dir.`);
}

export class ReleaseFolder {
  /** Also the build's output folder. */
  readonly path: string;
  readonly work: string;
  readonly state: string;

  constructor(root: string, readonly release: string) {
    this.path = join(root, release);
    this.work = join(this.path, "work");
    this.state = join(this.path, "state");
  }

  dump(format: DumpFormat): string {
    return join(this.path, "dump", dumpName(this.release, format));
  }

  /** The format of the dump that is stored here, or of one that is being downloaded if `ending` is ".part". */
  storedFormat(ending = ""): DumpFormat | undefined {
    return DUMP_FORMATS.find((format) => exists(this.dump(format) + ending));
  }

  marker(name: Marker, set: EntitySet): string {
    return join(this.pathOf(set), MARKERS[name]);
  }

  /** The marker's text, if it is there. */
  read(name: Marker, set: EntitySet = MAIN): string | undefined {
    return ifFound(() => Deno.readTextFileSync(this.marker(name, set)).trim());
  }

  isDone(name: Marker, set: EntitySet = MAIN): boolean {
    return exists(this.marker(name, set));
  }

  mark(name: Marker, set: EntitySet, text: string): void {
    const path = this.marker(name, set);
    Deno.mkdirSync(dirname(path), { recursive: true });
    Deno.writeTextFileSync(`${path}.tmp`, text);
    Deno.renameSync(`${path}.tmp`, path);
  }

  /** For a split that starts afresh. */
  clearMarkers(): void {
    for (const set of SETS) this.markers(set).forEach(remove);
  }

  /** Makes the folders, unless another program has work in them. A dump that it stored is welcome. */
  claim(): void {
    const unstamped = SETS.filter((set) => !exists(join(this.pathOf(set), STAMP)));
    const foreign = unstamped.flatMap((set) => [...this.markers(set), join(this.pathOf(set), "work")]).find(exists);
    if (foreign) {
      throw new UserError(
        `${foreign} was not written by this version of wikimill. Move its folder away, or use another --releases-dir.`,
      );
    }
    for (const stamp of unstamped.map((set) => join(this.pathOf(set), STAMP))) {
      Deno.mkdirSync(dirname(stamp), { recursive: true });
      Deno.writeTextFileSync(stamp, "");
    }
  }

  private pathOf(set: EntitySet): string {
    return set === MAIN ? this.path : `${this.path}-scholar`;
  }

  private markers(set: EntitySet): string[] {
    return Object.values(MARKERS).map((marker) => join(this.pathOf(set), marker));
  }
}
