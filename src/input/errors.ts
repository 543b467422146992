import { UserError } from "../work/errors.ts";

/** The input stops in the middle of compressed data. Thrown only after every decodable byte has been delivered. */
export class TruncatedError extends UserError {
  override name = "TruncatedError";

  constructor(file: string, length: number, inside: string) {
    super(`Cannot read ${file}: it is cut off at byte ${length}, inside ${inside}. Fetch the whole file.`);
  }
}

export function damagedError(file: string, place: string, cause: string): UserError {
  return new UserError(`Cannot read ${file}: ${place} is damaged (${cause}). Download or compress it again.`);
}

export function garbageError(file: string, offset: number, format: string): UserError {
  return new UserError(
    `Cannot read ${file}: the ${format} data ends at byte ${offset}, and what follows is not ${format}. ` +
      `Download it again or, if the rest does not matter, keep only its first ${offset} bytes.`,
  );
}
