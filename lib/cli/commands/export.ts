import { Command, Option } from "commander";
import { stringify } from "lossless-json";
import { toYaml } from "@/lib/apply/to-yaml";
import { type RemoteFlags, tenantClient, withRemoteFlags } from "@/lib/cli/remote";
import type { Json } from "@/lib/platform/json";

async function exportTenant(flags: RemoteFlags & { format: "yaml" | "json" }): Promise<void> {
  const api = await tenantClient(flags);
  const configuration = await api<Json>("GET", "/configuration");
  process.stdout.write(flags.format === "yaml" ? toYaml(configuration) : `${stringify(configuration, null, 2)}\n`);
}

export const exportCommand: Command = withRemoteFlags(new Command("export"))
  .description("print a tenant's configuration, without secrets, as a file that apply takes back")
  .addOption(new Option("--format <format>", "of the output").choices(["yaml", "json"]).default("yaml"))
  .action(exportTenant);
