/** The workers' jobs in `verify --against`: entities in, digests out. */
import { textOf } from "../../../bytes/byte_buffer.ts";
import { DocumentReader, Refusal, type Tolerance } from "../../scan/document_reader.ts";
import { EntityReader } from "../../scan/entity_reader.ts";
import type { Batch } from "../../split/batches.ts";
import { sortKeyOf } from "../ids.ts";
import type { Scope } from "../scope.ts";
import { contentOf, digest, type JsonObject } from "./content.ts";

export interface Digest {
  /** The sort key of the id. */
  id: number;
  revision: number;
  content: number;
}

export function digestLines({ json, scope }: { json: Uint8Array; scope: Scope }): Digest[] {
  return textOf(json, 1, json.length).split("\n").map((line) => digestOf(contentOf(line, scope)));
}

export interface InputJob extends Pick<Batch, "bytes" | "length" | "parts"> {
  tolerance: Tolerance;
  scope: Scope;
}

export interface InputDigests {
  entities: (Digest & { start: number; end: number })[];
  /** What kept the rest from being read. */
  refusal?: { input: number; offset: number; message: string };
}

/** The scanner only tells where the entities are, in whatever framing. */
class EntityFinder extends EntityReader {
  spans: [start: number, end: number][] = [];

  override read(start: number): number {
    const { stubs } = this, end = super.read(start, () => {});
    if (this.stubs === stubs) this.spans.push([start, end]);
    return end;
  }
}

const finder = new EntityFinder();

export function digestInput({ bytes, length, parts, tolerance, scope }: InputJob): InputDigests {
  const documents = new DocumentReader(finder, tolerance, Infinity, () => {});
  finder.clear();
  finder.open(bytes, length);
  finder.spans = [];
  let refusal: InputDigests["refusal"];
  for (const part of parts) {
    try {
      documents.read(part);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal = { input: part.input, offset: part.offset + error.position - part.start, message: error.message };
      break;
    }
  }
  const entities = finder.spans
    .map(([start, end]) => ({ ...digestOf(contentOf(textOf(bytes, start, end), scope)), start, end }));
  return { entities, refusal };
}

function digestOf(entity: JsonObject): Digest {
  const revision = Number.isSafeInteger(entity.lastrevid) ? entity.lastrevid as number : -Infinity;
  return { id: sortKeyOf(String(entity.id)), revision, content: digest(entity) };
}
