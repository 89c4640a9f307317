import { Command, Option } from "commander";
import type { ImportFlags } from "@/lib/cli/import-file";

export const PUT_MERGES = "the App's PUT changes only the fields that it is sent; default: it replaces the record";

export const importCommand: Command = new Command("import")
  .description("turn an OpenAPI document into a Contract, with a report on standard error; needs no server")
  .argument("<file>", "Swagger 2.0, or OpenAPI 3.0 or 3.1, in JSON or YAML")
  .addOption(new Option("--format <format>", "of the Contract").choices(["yaml", "json"]).default("yaml"))
  .option("--key <key>", "the App's key; default: from the document's title")
  .option("--resources <keys>", "keep only these, by commas, with their parents; `tool` keeps the App's tools")
  .addOption(new Option("--into <contract>", "an earlier import, whose edits are kept").conflicts("key"))
  .option("--put-merges", PUT_MERGES)
  .action(async (file: string, flags: ImportFlags) => {
    const { printImport } = await import("@/lib/cli/import-file");
    await printImport(file, flags);
  });
