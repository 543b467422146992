import { UserError } from "../work/errors.ts";
import { hasMagic } from "./bytes.ts";
import { startsStream, STREAM_HEADER_BYTES } from "./bzip2/decode.ts";
import { GZIP_MAGIC } from "./gzip.ts";
import { frameKind, ZSTD_MAGIC_BYTES } from "./zstd.ts";

export type Format = "plain" | "gzip" | "bzip2" | "zstd";

/** Enough of a file's head to tell every format below. */
export const HEAD_BYTES = 512;

const UNSUPPORTED = [
  { what: "xz data", magic: "\xfd7zXZ\0", remedy: "Pipe it in through `xz -dc`" },
  { what: "lz4 data", magic: "\x04\x22\x4d\x18", remedy: "Pipe it in through `lz4 -dc`" },
  { what: "a zip archive", magic: "PK\x03\x04", remedy: "Unpack it, or pipe it in through `unzip -p`" },
  { what: "a 7z archive", magic: "7z\xbc\xaf\x27\x1c", remedy: "Unpack it, or pipe it in through `7z x -so`" },
  { what: "a tar archive", magic: "ustar\0", offset: 257, remedy: "Unpack it, or pipe it in through `tar -xOf`" },
  { what: "a tar archive", magic: "ustar  \0", offset: 257, remedy: "Unpack it, or pipe it in through `tar -xOf`" },
  { what: "Parquet data", magic: "PAR1", remedy: "Give the dump that it was made from" },
];

export function detectFormat(head: Uint8Array): Format {
  if (hasMagic(head, GZIP_MAGIC)) return "gzip";
  if (head.length >= STREAM_HEADER_BYTES && startsStream(head)) return "bzip2";
  if (head.length >= ZSTD_MAGIC_BYTES && frameKind(head)) return "zstd";
  return "plain";
}

/** Looks at the head of the decoded bytes, so that a compressed archive is recognised too. */
export function rejectUnsupported(name: string, head: Uint8Array): void {
  const found = UNSUPPORTED.find(({ magic, offset }) => hasMagic(head, magic, offset));
  if (found) {
    throw new UserError(
      `Cannot read ${name}: it holds ${found.what}, which is not supported ` +
        `(plain, gzip, bzip2 and zstd are). ${found.remedy}.`,
    );
  }
  const inner = detectFormat(head);
  if (inner !== "plain") {
    throw new UserError(`Cannot read ${name}: it is compressed twice, with ${inner} inside. Decompress it once first.`);
  }
}
