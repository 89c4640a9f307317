import { Command } from "commander";

export const checkEffectsCommand: Command = new Command("check-effects")
  .description("test a Contract's effects by writing to a test copy of its App; needs no server")
  .argument("<file>", "a Contract, or a configuration that holds it")
  .requiredOption("--samples <file>", "the test copy's address and secret, and a sample input for each operation")
  .option("--confirm <host>", "the test copy's host and port, to say that it may be written to")
  .action(async (file: string, flags: { samples: string; confirm?: string }) => {
    await (await import("@/lib/cli/effects/check-effects")).checkEffects(file, flags);
  });
