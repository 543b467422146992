import { identify } from "../../../input/identity.ts";
import { UserError } from "../../../work/errors.ts";
import { counted } from "../../../work/units.ts";
import { ENTITIES } from "../../schema.ts";
import { datasetName } from "../../sets.ts";
import { checkExportable } from "../export.ts";
import { openFolder } from "../folder.ts";
import { setsWithoutEntities } from "../source.ts";
import { Comparison } from "./against.ts";
import { FileCheck } from "./files.ts";
import { Problems } from "./problems.ts";

export interface VerifyOptions {
  against?: string[];
  workers?: number;
}

/** Returns a summary, or throws once all problems are told. */
export async function verify(folder: string, { against, workers }: VerifyOptions): Promise<string> {
  const source = await openFolder(folder), problems = new Problems();
  if (against) checkExportable(source);
  const identities = await Promise.all(against?.map((input) => identify(input)) ?? []);
  const files = new FileCheck(source, problems), lines = [await files.run()];
  if (problems.count > 0) {
    throw new UserError(`${folder} has ${counted(problems.count, "problem")}. Build or download the tables again.`);
  }
  if (against) {
    const comparison = new Comparison(source, against, identities, files.entities);
    lines.push(await comparison.run(problems, workers ?? navigator.hardwareConcurrency));
    if (problems.count > 0) throw new UserError(`${folder} differs from the input. Check that it was built from that.`);
  }
  if (!source.manifest) lines.push("There is no manifest, so no checksums: every page was decoded instead");
  for (const set of setsWithoutEntities(source)) {
    lines.push(`There is no ${datasetName(set, ENTITIES)} to check the ids against`);
  }
  return lines.join("\n");
}
