import { Command } from "commander";
import type { RotateFlags } from "@/lib/cli/rotate-secret";

const HELP = `
With the secret in the data folder: stop the server and run this. It makes the new secret.
With the secret in the environment: set COUNTERSIGN_SECRET to the new one and
COUNTERSIGN_PREVIOUS_SECRET to the old one, here and on every instance, and run this.
If it is cut short, run it again. Afterwards, people sign in again.`;

export const rotateSecretCommand: Command = new Command("rotate-secret")
  .description("re-encrypt every stored secret under a new master secret")
  .option("--data-dir <folder>", "where the embedded database lives", ".countersign")
  .option("--abandon-lost", "give up the stored secrets whose master secret is lost, so that the server starts")
  .addHelpText("after", HELP)
  .action(async (flags: RotateFlags) => {
    const { rotateSecret } = await import("@/lib/cli/rotate-secret");
    console.log(await rotateSecret(process.env, flags));
  });
