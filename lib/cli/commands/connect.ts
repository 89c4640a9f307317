import { Command, Option } from "commander";
import type { ConnectFlags } from "@/lib/cli/connect";
import { withRemoteFlags } from "@/lib/cli/remote";
import { PUT_MERGES } from "./import";

export const connectCommand: Command = withRemoteFlags(new Command("connect"))
  .description("import an App, test it on real records, and give an agent access to it")
  .argument("<app-url>", "the App's address; the document's base path is added to a bare origin")
  .requiredOption("--openapi <file>", "the App's OpenAPI document")
  .option("--key <key>", "the App's key; default: from the document's title")
  .option("--resources <keys>", "by commas; default: all, or those that you choose at the prompt")
  .option("--write <keys>", 'those that the agent may propose writes to, or "none"; default: all that were chosen')
  .option("--agent <name>", "a new agent, or one that gains this App", "assistant")
  .option("--auth <kind>", "bearer, basic, header:NAME[:PREFIX], query:NAME or none; default: as the document says")
  .addOption(new Option("--context <name=value...>", "path parameters that the Connection fixes"))
  .addOption(new Option("--header <name=value...>", "headers that the Connection sends; not for secrets"))
  .option("--read-only <paths>", 'the POST routes that you confirm only read, by commas, or "all" or "none"')
  .option("--put-merges", PUT_MERGES)
  .option("--no-corrections", "keep the import's guesses, whatever the test finds")
  .option("--no-test", "connect without a test read")
  .option("--dry-run", "test, and change nothing")
  .addHelpText("after", "COUNTERSIGN_APP_SECRET holds the App's token, or user:password. Unset, it is asked for.")
  .action(async (appUrl: string, flags: ConnectFlags) => {
    const { connect } = await import("@/lib/cli/connect");
    await connect(appUrl, flags);
  });
