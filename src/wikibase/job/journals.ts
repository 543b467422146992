import { isUrl } from "../../http/url.ts";
import { UserError } from "../../work/errors.ts";
import { ifFound } from "../../work/files.ts";
import { Journal } from "./journal.ts";

/**
 * The journals of a job. By default each input file has its own beside it, so that the files can later be loaded in
 * another order, or apart, or with others.
 */
export class Journals implements Disposable {
  readonly all: Journal[];
  private readonly byInput = new Map<string, Journal>();

  constructor(inputs: string[], wiki: string, named: string | undefined) {
    const byPath = new Map<string, Journal>();
    for (const input of inputs) {
      const path = named ?? pathBeside(input, wiki);
      if (path === undefined) continue;
      if (!byPath.has(path)) byPath.set(path, new Journal(path, wiki));
      this.byInput.set(input, byPath.get(path)!);
    }
    this.all = [...byPath.values()];
  }

  of(input: string): Journal {
    const journal = this.byInput.get(input);
    if (journal) return journal;
    throw new UserError("A pipe or an address has no place beside it for the journal. Name a file with --journal.");
  }

  [Symbol.dispose](): void {
    for (const journal of this.all) journal[Symbol.dispose]();
  }
}

/** mills.ttl and mills.ttl.gz both get mills.ttl.wikibase.example.journal. */
function pathBeside(input: string, wiki: string): string | undefined {
  if (input === "-" || isUrl(input) || input.startsWith("/dev/")) return undefined;
  if (!ifFound(() => Deno.statSync(input).isFile)) return undefined;
  const name = wiki.replace(/^\w+:\/\/|\/?entity\/$/g, "").replace(/[^\w.-]+/g, "_");
  return `${Deno.realPathSync(input).replace(/\.(gz|bz2|zst)$/, "")}.${name}.journal`;
}
