import { type FileMetaData, parquetMetadata } from "hyparquet";
import { readAt } from "../work/files.ts";

/** Reads a finished file's metadata from the disk. */
export function readFooter(path: string): FileMetaData {
  using file = Deno.openSync(path);
  const size = file.statSync().size;
  const length = new DataView(readAt(file, size - 8, 4).buffer).getUint32(0, true) + 8;
  return parquetMetadata(readAt(file, size - length, length).buffer);
}
