/** Follows each input across chunks, to place errors and to notice what only its end can show. */
import { displayName } from "../../input/identity.ts";
import { TruncatedError } from "../../input/input.ts";
import { UserError } from "../../work/errors.ts";
import type { StretchReport, Tolerance } from "../scan/document_reader.ts";
import type { Batch } from "./batches.ts";
import type { ChunkResult } from "./chunk.ts";

export const NOTHING_READ: StretchReport = { newlines: 0, brackets: 0, found: 0 };

export const REMEDIES: Record<keyof Tolerance, string> = {
  strict: "Run without --strict to set such values aside in the quarantine.",
  skipInvalid: "Correct the input, or add --skip-invalid to set such lines aside in the quarantine.",
  allowPartial: "If this is a sample, add --allow-partial to build the entities that are whole.",
};

export const MORE_BYTES = "If it is the head of a dump, take more bytes.";

/**
 * Throws if the batch shows an input to be bad. Otherwise adds its reports to `soFar`, the report on the input in
 * which it starts, and returns that on the input in which it ends.
 */
export function checkInputs(
  inputs: string[],
  batch: Batch,
  result: ChunkResult,
  soFar: StretchReport,
  tolerance: Tolerance,
  isLimitReached: boolean,
): StretchReport {
  for (const [index, part] of batch.parts.entries()) {
    const name = displayName(inputs[part.input]), report = result.parts[index];
    if (isLimitReached && index === result.parts.length - 1) break;
    // Damaged compression explains whatever else is wrong with the text.
    if (batch.failure && index === batch.parts.length - 1) {
      const { failure } = batch;
      throw failure instanceof TruncatedError ? new UserError(`${failure.message} ${REMEDIES.allowPartial}`) : failure;
    }
    if (!report && "refusal" in result) {
      const { message, flag, offset, newlines } = result.refusal;
      const place = `line ${soFar.newlines + newlines + 1}, byte ${part.offset + offset}`;
      throw new UserError(`${name}, ${place}: ${message}. ${REMEDIES[flag]}`);
    }
    soFar = {
      newlines: soFar.newlines + report.newlines,
      brackets: soFar.brackets + report.brackets,
      found: soFar.found + report.found,
    };
    if (!part.isLast) continue;
    checkEnd(name, part.offset + part.end - part.start, soFar, tolerance);
    soFar = NOTHING_READ;
  }
  return soFar;
}

function checkEnd(
  name: string,
  length: number,
  { newlines, brackets, found }: StretchReport,
  tolerance: Tolerance,
): void {
  if (brackets !== 0 && !tolerance.allowPartial) {
    const missing = brackets > 0 ? "ends without its closing bracket" : "has a closing bracket but no opening one";
    const place = `line ${newlines + 1}, byte ${length}`;
    throw new UserError(`${name}, ${place}: the input is truncated: it ${missing}. ${REMEDIES.allowPartial}`);
  }
  if (found > 0) return;
  const remedy = tolerance.allowPartial ? MORE_BYTES : "Give a Wikidata JSON dump or API answer.";
  throw new UserError(`There is no entity in ${name}. ${remedy}`);
}
