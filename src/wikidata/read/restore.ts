/** Puts quarantined members back into an entity. One new member in Wikibase would give every entity some. */
import { ByteBuffer, textOf } from "../../bytes/byte_buffer.ts";
import { Lexer } from "../scan/lexer.ts";
import { BYTE } from "../scan/syntax.ts";
import { CLAIMS } from "../schema.ts";
import { mapOf, type Step } from "./dump_shape.ts";
import { enclose, putByte, putText } from "./json_bytes.ts";
import { type Member, type Patch, patchOf } from "./patch.ts";

const { CLOSE_LIST, CLOSE_OBJECT, COLON, COMMA, OPEN_LIST, OPEN_OBJECT } = BYTE;

/** The position of a value that the tables do not have. */
const NOWHERE = -1;
/** As a patch's `raw`, it removes the member. */
const NOTHING = "";

/** Copies the JSON that the tables gave, going into only those values that something was taken from. */
export class Restorer {
  private readonly stored = new ByteBuffer();
  private readonly lexer = new Lexer();

  constructor(private readonly out: ByteBuffer) {}

  /** The entity is what `out` holds from `start` on. */
  restore(start: number, id: string, members: Member[]): void {
    const { out, stored, lexer } = this, { root, unfiled } = patchOf(id, members);
    stored.length = 0;
    stored.appendFrom(out.view, start, out.length);
    lexer.tape.reserve(stored.length);
    lexer.open(stored.bytes);
    if (unfiled.size > 0) this.refile(root, mapOf(id[0], CLAIMS).name, unfiled);
    out.length = start;
    this.value(0, root);
  }

  /** Writes the stored value as the patch changes it, and returns where the stored one ends. */
  private value(position: number, patch: Patch | undefined): number {
    const { out, stored, lexer } = this, first = stored.bytes[position];
    const isList = typeof patch?.inside?.keys().next().value === "number";
    if (patch?.inside && first === (isList ? OPEN_LIST : OPEN_OBJECT)) {
      return isList ? this.list(position, patch) : this.object(position, patch);
    }
    const end = position === NOWHERE ? NOWHERE : lexer.skipValue(position);
    // A stand-in where an object or a list is stored was that one's key, which stays as it is.
    if (!patch || patch.hasStandIn && (first === OPEN_OBJECT || first === OPEN_LIST)) {
      out.appendFrom(stored.view, position, end);
    } else if (patch.raw !== undefined) putText(out, patch.raw);
    else if (isList) this.list(NOWHERE, patch);
    else this.object(NOWHERE, patch);
    return end;
  }

  private object(position: number, patch: Patch): number {
    const { out, stored, lexer } = this, start = out.length, inside = patch.inside!;
    if (position === NOWHERE) {
      const [name, key] = patch.echo ?? [];
      if (name && !inside.has(name)) putText(out, `,"${name}":${JSON.stringify(key)}`);
    } else {
      for (position++; stored.bytes[position] !== CLOSE_OBJECT; position = lexer.next(position, CLOSE_OBJECT)) {
        const [name, nameEnd] = lexer.stringText(position), inner = inside.get(name), member = out.length;
        putByte(out, COMMA);
        out.appendFrom(stored.view, position, nameEnd + 1);
        position = this.value(nameEnd + 1, inner);
        if (inner) inside.delete(name);
        if (inner?.raw === NOTHING) out.length = member;
      }
    }
    for (const [name, inner] of inside) {
      putText(out, `,${JSON.stringify(name)}`);
      putByte(out, COLON);
      this.value(NOWHERE, inner);
    }
    enclose(out, start, OPEN_OBJECT);
    return position + 1;
  }

  /** The patch counts elements as the input did, with those that were taken whole. */
  private list(position: number, patch: Patch): number {
    const { out, stored, lexer } = this, start = out.length, inside = patch.inside!;
    const hasStored = (): boolean => position !== NOWHERE && stored.bytes[position] !== CLOSE_LIST;
    if (position !== NOWHERE) position++;
    for (let index = 0; inside.size > 0 || hasStored(); index++) {
      const inner = inside.get(index), isTaken = inner?.raw !== undefined && !inner.hasStandIn;
      const isStoredHere = hasStored() && !isTaken && inner?.movedFrom === undefined;
      if (inner) inside.delete(index);
      if (inner || isStoredHere) putByte(out, COMMA);
      if (isStoredHere) position = lexer.next(this.value(position, inner), CLOSE_LIST);
      else if (inner) this.value(inner.movedFrom ?? NOWHERE, inner);
    }
    enclose(out, start, OPEN_LIST);
    return position + 1;
  }

  /** Hands the statements that are filed under no name to the places that they came from. */
  private refile(root: Patch, claims: string, unfiled: Set<Patch>): void {
    const { stored, lexer } = this, list = this.contentsAt(this.contentsAt(0).get(claims)).get("");
    const statements = [...this.contentsAt(list).values()];
    for (const patch of unfiled) patch.movedFrom = statements.shift() ?? NOWHERE;
    if (list === undefined) return;
    const rest = statements.map((start) => textOf(stored.bytes, start, lexer.skipValue(start)));
    root.at(claims).at("").raw = rest.length > 0 ? `[${rest}]` : NOTHING;
  }

  /** Where each value of a stored object or list starts. */
  private contentsAt(position: number | undefined): Map<Step, number> {
    const { stored: { bytes }, lexer } = this, starts = new Map<Step, number>();
    if (position === undefined) return starts;
    const closer = bytes[position] === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT;
    for (position++; bytes[position] !== closer; position = lexer.next(lexer.skipValue(position), closer)) {
      const [step, before]: [Step, number] = closer === CLOSE_LIST
        ? [starts.size, position - 1]
        : lexer.stringText(position);
      starts.set(step, position = before + 1);
    }
    return starts;
  }
}
