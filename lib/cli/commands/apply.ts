import { Command } from "commander";
import type { Applied } from "@/lib/apply/applying";
import { wrongFileFaults } from "@/lib/apply/wrong-file";
import { Refusal } from "@/lib/cli/api-client";
import { CommandError, printable } from "@/lib/cli/exit";
import { impactLines } from "@/lib/cli/impact-lines";
import { withProgress } from "@/lib/cli/progress";
import { type RemoteFlags, tenantClient, withRemoteFlags } from "@/lib/cli/remote";
import { withSecretsFromEnv } from "@/lib/cli/secrets-from-env";
import { asWarnings, readSourceFile } from "@/lib/cli/source-file";

const SIGNS = { created: "+", updated: "~", removed: "-" } as const;

async function applyFile(file: string, flags: RemoteFlags & { dryRun?: boolean }): Promise<void> {
  const source = readSourceFile(file);
  const { document, issues } = withSecretsFromEnv(source.value, (name) => process.env[name]);
  const faults = [...wrongFileFaults(source.value), ...issues];
  if (faults.length > 0) throw new CommandError(source.report(faults));
  const api = await tenantClient(flags);
  const { changes, warnings = [] } = await withProgress(`${flags.dryRun ? "Trying" : "Applying"} ${file}`, () =>
    api<Applied>("POST", `/apply?dry_run=${flags.dryRun === true}`, document),
  ).catch((error) => {
    if (!(error instanceof Refusal && error.problem.issues)) throw error;
    throw new CommandError(`${source.report(error.problem.issues)}\nNothing was changed.`);
  });
  for (const { action, kind, name } of changes) {
    const impact = flags.dryRun && kind === "app" && action === "updated" ? await impactLines(api, document, name) : [];
    console.log(printable([`${SIGNS[action]} ${kind} ${name}`, ...impact].join("\n    ")));
  }
  if (warnings.length > 0) console.log(printable(source.report(asWarnings(warnings))));
  const count = `${changes.length} ${changes.length === 1 ? "change" : "changes"}`;
  if (changes.length === 0) console.log("No changes: the tenant already matches the file.");
  else console.log(flags.dryRun ? `Dry run: ${count} would be applied.` : `Applied ${count}.`);
}

export const applyCommand: Command = withRemoteFlags(new Command("apply"))
  .description("apply a configuration to a tenant, all of it or none")
  .argument("<file>", "YAML or JSON")
  .option("--dry-run", "show what would change and whom a new revision affects, and change nothing")
  .action(applyFile);
