import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import { sqlCommand } from "./sql.ts";

export const commands: CommandUnknownOpts[] = [sqlCommand];
