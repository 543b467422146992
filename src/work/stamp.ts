/** The JSON records that wikimill stores say who wrote them, what they are, and in which version of their format. */
import { UserError } from "./errors.ts";
import { ifFound } from "./files.ts";

export interface Stamp {
  generator: "wikimill";
  /** The records of Wikidata tables have none. */
  kind?: string;
  format: number;
}

/** Reads the record at `path`, if there is a file. */
export function readStamped<Stored extends Stamp>(path: string, format: number, kind?: string): Stored | undefined {
  const text = ifFound(() => Deno.readTextFileSync(path));
  if (text === undefined) return undefined;
  let stored: Stored | undefined;
  try {
    stored = JSON.parse(text);
  } catch {
    // Reported below, like any other file that is not ours.
  }
  if (stored?.generator !== "wikimill") {
    throw new UserError(`${path} was not written by wikimill, or is damaged. Move it away, or use another folder.`);
  }
  if (stored.kind !== kind) throw new UserError(`${path} is of another wikimill command. Use another folder.`);
  if (stored.format !== format) {
    throw new UserError(
      `${path} has format ${stored.format}, and this wikimill reads ${format}. Use a newer wikimill.`,
    );
  }
  return stored;
}
