import { writeFile } from "node:fs/promises";
import { Command } from "commander";
import type { DeploymentSignatures } from "@/lib/calls/deployment-signatures";
import { CommandError } from "@/lib/cli/exit";
import { type RemoteFlags, tenantClient, withRemoteFlags } from "@/lib/cli/remote";
import { writeTypes } from "@/lib/cli/write-types";

async function types(agent: string, flags: RemoteFlags & { deployment?: string; out?: string }): Promise<void> {
  const api = await tenantClient(flags);
  const query = new URLSearchParams(flags.deployment ? { deployment: flags.deployment } : {});
  const text = writeTypes(
    await api<DeploymentSignatures>("GET", `/agents/${encodeURIComponent(agent)}/operations?${query}`),
  );
  if (!flags.out) return void process.stdout.write(text);
  await writeFile(flags.out, text).catch(({ code }) => {
    throw new CommandError(`Cannot write ${flags.out} (${code}). Check that its folder exists and is writable.`);
  });
}

export const typesCommand: Command = withRemoteFlags(new Command("types"))
  .description("write TypeScript types of a Deployment's operations, for countersign/sdk")
  .argument("<agent>", "the agent's name")
  .option("--deployment <number>", "an earlier Deployment than the newest")
  .option("--out <file>", "where to write, in place of standard output")
  .action(types);
