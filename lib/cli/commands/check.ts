import { Command } from "commander";
import { printable } from "@/lib/cli/exit";

export const checkCommand: Command = new Command("check")
  .description("check a Contract or a configuration, and list what it supports; needs no server")
  .argument("<file>", "YAML or JSON")
  .action(async (file: string) => {
    const { checkFile } = await import("@/lib/cli/check-file");
    console.log(printable(checkFile(file)));
  });
