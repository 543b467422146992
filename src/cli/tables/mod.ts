import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import { exportCommand } from "./export.ts";
import { getCommand } from "./get.ts";
import { sqlCommand } from "./sql.ts";
import { verifyCommand } from "./verify.ts";

export const commands: CommandUnknownOpts[] = [getCommand, sqlCommand, exportCommand, verifyCommand];
