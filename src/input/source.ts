import { UserError } from "../work/errors.ts";

/** Where raw bytes come from. It knows nothing of their format. */
export interface ByteSource {
  /** What error messages call it. */
  name: string;
  /** Resolves to the number of bytes read, or to null at the end. */
  read(into: Uint8Array): Promise<number | null>;
  /** Moves to `offset`, or to the end if that comes first, and resolves to the new position. A pipe has none. */
  seek?(offset: number): Promise<number>;
  close(): void;
}

const IS_FOLDER = "it is a folder. Name the files in it instead";
const NOT_FOUND = "there is no such file. Check the path";

const EXPLANATIONS: Record<string, string> = {
  NotFound: NOT_FOUND,
  NotADirectory: NOT_FOUND,
  IsADirectory: IS_FOLDER,
  PermissionDenied: "permission is denied. Make it readable by this user",
};

/** Opens a file, a FIFO or a device, or standard input for `-`. */
export async function openFile(path: string): Promise<ByteSource> {
  const name = path === "-" ? "standard input" : path;
  const explain = (cause: Error): never => {
    throw new UserError(`Cannot read ${name}: ${EXPLANATIONS[cause.name] ?? cause.message}.`, { cause });
  };
  if (path === "-") return { name, read: (into) => Deno.stdin.read(into).catch(explain), close() {} };

  const { isFile, size } = await Deno.stat(path).catch(explain);
  const file = await Deno.open(path).catch(explain);
  return {
    name,
    read: (into) => file.read(into).catch(explain),
    seek: isFile ? (offset) => file.seek(Math.min(offset, size), Deno.SeekMode.Start).catch(explain) : undefined,
    close: () => file.close(),
  };
}
