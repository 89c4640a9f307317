import { Command, Option } from "commander";
import { CommandError, EXIT } from "@/lib/cli/exit";
import type { ImportFlags } from "@/lib/cli/import-file";
import type { ServerFlags } from "@/lib/cli/import-server";

export const PUT_MERGES = "the App's PUT changes only the fields that it is sent; default: it replaces the record";
export const AUTH_KINDS = "bearer, basic, header:NAME[:PREFIX], query:NAME or none";

export const importCommand: Command = new Command("import")
  .description("turn an OpenAPI document or an MCP server's tools into a Contract and a report; needs no gateway")
  .argument("[file]", "Swagger 2.0, or OpenAPI 3.0 or 3.1, in JSON or YAML")
  .addOption(new Option("--mcp <url>", "an MCP server's address, in place of a file").conflicts("putMerges"))
  .addOption(new Option("--format <format>", "of the Contract").choices(["yaml", "json"]).default("yaml"))
  .option("--key <key>", "the App's key; default: from the document's title or the server's name")
  .option("--resources <keys>", "keep only these, by commas, with their parents; `tool` keeps the App's tools")
  .addOption(new Option("--into <contract>", "an earlier import, whose edits are kept").conflicts("key"))
  .option("--put-merges", PUT_MERGES)
  .option("--read-only <tools>", 'with --mcp: the tools that only read, by commas, or "none"; default: as they hint')
  .option("--auth <kind>", `with --mcp: ${AUTH_KINDS}; default: bearer, if there is a secret`)
  .option("--header <name=value...>", "with --mcp: headers to send; not for secrets")
  .addHelpText("after", "COUNTERSIGN_APP_SECRET holds the MCP server's token, or user:password.")
  .action(async (file: string | undefined, flags: ImportFlags & ServerFlags & { mcp?: string }) => {
    if (flags.mcp !== undefined && file === undefined) {
      const { printServerImport } = await import("@/lib/cli/import-server");
      return printServerImport(flags.mcp, flags);
    }
    if (flags.mcp !== undefined || file === undefined)
      throw new CommandError("Give either an OpenAPI document's file, or --mcp and a server's address.", EXIT.usage);
    if (flags.readOnly ?? flags.auth ?? flags.header)
      throw new CommandError("--read-only, --auth and --header need --mcp. Leave them out.", EXIT.usage);
    const { printImport } = await import("@/lib/cli/import-file");
    await printImport(file, flags);
  });
