import { Command, Option } from "commander";
import type { ConnectFlags } from "@/lib/cli/connect";
import { CommandError, EXIT } from "@/lib/cli/exit";
import { withRemoteFlags } from "@/lib/cli/remote";
import { AUTH_KINDS, PUT_MERGES } from "./import";

export const connectCommand: Command = withRemoteFlags(new Command("connect"))
  .description("import an App, test it on real records, and give an agent access to it")
  .argument("[app-url]", "the App's address; the document's base path is added to a bare origin")
  .option("--openapi <file>", "the App's OpenAPI document")
  .addOption(
    new Option("--mcp [url]", "the App is an MCP server, at this address or stdio:NAME").conflicts([
      "openapi",
      "putMerges",
    ]),
  )
  .option("--key <key>", "the App's key; default: from the document's title or the server's name")
  .option("--resources <keys>", "by commas; default: all, or those that you choose at the prompt")
  .option("--write <keys>", 'those that the agent may propose writes to, or "none"; default: all that were chosen')
  .option("--agent <name>", "a new agent, or one that gains this App", "assistant")
  .option("--auth <kind>", `${AUTH_KINDS}; default: as the document says, or bearer if there is a secret`)
  .addOption(new Option("--context <name=value...>", "parameters that the Connection fixes"))
  .addOption(new Option("--header <name=value...>", "headers that the Connection sends; not for secrets"))
  .option(
    "--read-only <paths>",
    'the POST routes or the tools that you confirm only read, by commas, or "none"; for routes also "all"',
  )
  .option("--put-merges", PUT_MERGES)
  .option("--no-corrections", "keep the import's guesses, whatever the test finds")
  .option("--no-test", "connect without a test read")
  .option("--dry-run", "test, and change nothing")
  .addHelpText("after", "COUNTERSIGN_APP_SECRET holds the App's token, or user:password. Unset, it is asked for.")
  .action(async (appUrl: string | undefined, flags: ConnectFlags) => {
    const [address, ...more] = [appUrl, flags.mcp].filter((each) => typeof each === "string");
    if (address === undefined || more.length > 0 || (flags.openapi ?? flags.mcp) === undefined)
      throw new CommandError("Give either APP_URL --openapi FILE, or --mcp and a server's address.", EXIT.usage);
    const { connect } = await import("@/lib/cli/connect");
    await connect(address, flags);
  });
