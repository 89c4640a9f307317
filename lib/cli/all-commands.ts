import type { Command } from "commander";
import { applyCommand } from "./commands/apply";
import { auditCommand } from "./commands/audit";
import { backupCommand } from "./commands/backup";
import { checkCommand } from "./commands/check";
import { checkEffectsCommand } from "./commands/check-effects";
import { connectCommand } from "./commands/connect";
import { eraseCommand } from "./commands/erase";
import { exportCommand } from "./commands/export";
import { importCommand } from "./commands/import";
import { mcpCommand } from "./commands/mcp";
import { resetPasswordCommand } from "./commands/reset-password";
import { restoreCommand } from "./commands/restore";
import { rotateSecretCommand } from "./commands/rotate-secret";
import { serveCommand } from "./commands/serve";
import { typesCommand } from "./commands/types";

/** In the order of `--help`. */
export const COMMANDS: readonly Command[] = [
  serveCommand,
  connectCommand,
  importCommand,
  applyCommand,
  checkCommand,
  mcpCommand,
  exportCommand,
  typesCommand,
  rotateSecretCommand,
  resetPasswordCommand,
  checkEffectsCommand,
  backupCommand,
  restoreCommand,
  auditCommand,
  eraseCommand,
];
