/** Puts quarantined members back into an entity. One new member in Wikibase would give every entity some. */
import { appendText, ByteBuffer } from "../../bytes/byte_buffer.ts";
import { Lexer } from "../scan/lexer.ts";
import { BYTE } from "../scan/syntax.ts";
import { enclose, putByte } from "./json_bytes.ts";
import { type Member, type Patch, patchOf } from "./patch.ts";

const { CLOSE_LIST, CLOSE_OBJECT, COLON, COMMA, OPEN_LIST, OPEN_OBJECT } = BYTE;

/** The position of a value that the tables do not have. */
const NOWHERE = -1;

/** Copies the JSON that the tables gave, going into only those values that something was taken from. */
export class Restorer {
  private readonly stored = new ByteBuffer();
  private readonly lexer = new Lexer();

  constructor(private readonly out: ByteBuffer) {}

  /** The entity is what `out` holds from `start` on. */
  restore(start: number, id: string, members: Member[]): void {
    const { out, stored, lexer } = this;
    stored.length = 0;
    stored.appendFrom(out.view, start, out.length);
    lexer.tape.reserve(stored.length);
    lexer.open(stored.bytes);
    out.length = start;
    this.value(0, patchOf(id, members));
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
    } else if (patch.raw !== undefined) appendText(out, patch.raw);
    else if (isList) this.list(NOWHERE, patch);
    else this.object(NOWHERE, patch);
    return end;
  }

  private object(position: number, patch: Patch): number {
    const { out, stored, lexer } = this, start = out.length, inside = patch.inside!;
    if (position === NOWHERE) {
      const [name, key] = patch.echo ?? [];
      if (name && !inside.has(name)) appendText(out, `,"${name}":${JSON.stringify(key)}`);
    } else {
      for (position++; stored.bytes[position] !== CLOSE_OBJECT; position = lexer.next(position, CLOSE_OBJECT)) {
        const [name, nameEnd] = lexer.stringText(position), inner = inside.get(name);
        putByte(out, COMMA);
        out.appendFrom(stored.view, position, nameEnd + 1);
        position = this.value(nameEnd + 1, inner);
        if (inner) inside.delete(name);
      }
    }
    for (const [name, inner] of inside) {
      appendText(out, `,${JSON.stringify(name)}`);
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
      const isStoredHere = hasStored() && !isTaken;
      if (inner) inside.delete(index);
      if (inner || isStoredHere) putByte(out, COMMA);
      if (isStoredHere) position = lexer.next(this.value(position, inner), CLOSE_LIST);
      else if (inner) this.value(NOWHERE, inner);
    }
    enclose(out, start, OPEN_LIST);
    return position + 1;
  }
}
