import { Command, Option } from "commander";

export type ImportFlags = { format: "yaml" | "json"; key?: string; resources?: string; into?: string };

export const importCommand: Command = new Command("import")
  .description("turn an OpenAPI document into a Contract, with a report on standard error; needs no server")
  .argument("<file>", "Swagger 2.0, or OpenAPI 3.0 or 3.1, in JSON or YAML")
  .addOption(new Option("--format <format>", "of the Contract").choices(["yaml", "json"]).default("yaml"))
  .option("--key <key>", "the App's key; default: from the document's title")
  .option("--resources <keys>", "keep only these, by commas, with their parents; `tool` keeps the App's tools")
  .addOption(new Option("--into <contract>", "an earlier import, whose edits are kept").conflicts("key"))
  .action(async (file: string, flags: ImportFlags) => {
    const { printImport } = await import("@/lib/cli/import-file");
    printImport(file, flags);
  });
