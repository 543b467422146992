import { readAt } from "./files.ts";
import { MIB } from "./units.ts";

/** The bytes of a file from `start` to `end`, or to its own end. Each chunk is the caller's to keep. */
export function* fileChunks(path: string, start = 0, end = Infinity): Generator<Uint8Array<ArrayBuffer>> {
  using file = Deno.openSync(path);
  const stop = Math.min(end, file.statSync().size);
  for (let offset = start; offset < stop; offset += MIB) yield readAt(file, offset, Math.min(MIB, stop - offset));
}
