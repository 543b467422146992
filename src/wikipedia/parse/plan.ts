/** The last step of a parse: its files go to their places, and then its manifest does. */
import { dirname, join } from "node:path";
import { damagedWorkFile, UserError } from "../../work/errors.ts";
import { exists, ifFound, remove, syncFiles, writeJson } from "../../work/files.ts";
import { type Manifest, manifestPath } from "../manifest.ts";
import type { WorkFolder } from "./work_folder.ts";

/** A finished parse whose files are not in their places yet. An earlier run may have moved some of them. */
export interface Plan {
  manifest: Manifest;
  /** By the path of each file in the parse, its name in the work folder. */
  staged: Record<string, string>;
}

export function readPlan(folder: WorkFolder): Plan | undefined {
  return ifFound(() => JSON.parse(Deno.readTextFileSync(folder.plan)));
}

export async function savePlan(plan: Plan, folder: WorkFolder): Promise<Plan> {
  await syncFiles(Object.values(plan.staged).map((name) => folder.at(name)).filter(exists));
  writeJson(folder.plan, folder.temporary, plan);
  return plan;
}

/** Where the file that belongs at `path` in the parse is now. */
export function locate(path: string, { staged }: Plan, folder: WorkFolder): string {
  return Object.hasOwn(staged, path) && exists(folder.at(staged[path]))
    ? folder.at(staged[path])
    : join(folder.out, path);
}

export function inTheWay(path: string): UserError {
  return new UserError(`${path} was not written by this parse. Move it away, then run the same command again.`);
}

export function putInPlace(plan: Plan, folder: WorkFolder): void {
  const sizes = new Map(plan.manifest.files.map(({ path, bytes }) => [path, bytes]));
  for (const [path, name] of Object.entries(plan.staged)) {
    const source = locate(path, plan, folder), target = join(folder.out, path);
    const size = ifFound(() => Deno.statSync(source))?.size;
    if (size === undefined || size !== (sizes.get(path) ?? size)) throw damagedWorkFile(folder.at(name));
    if (source === target) continue;
    if (exists(target)) throw inTheWay(target);
    Deno.mkdirSync(dirname(target), { recursive: true });
    Deno.renameSync(source, target);
  }
  writeJson(manifestPath(folder.out), folder.temporary, plan.manifest);
}

/** Removes what an unfinished parse has made, the files that it had moved included. */
export function discardWork(folder: WorkFolder): void {
  for (const [path, name] of Object.entries(readPlan(folder)?.staged ?? {})) {
    if (!exists(folder.at(name))) remove(join(folder.out, path));
  }
  remove(folder.plan);
  remove(folder.path);
}
