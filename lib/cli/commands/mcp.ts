import { Command, Option } from "commander";
import { CommandError, EXIT } from "@/lib/cli/exit";

async function bridge({ url }: { url: string }): Promise<void> {
  const token = process.env.COUNTERSIGN_TOKEN?.trim();
  if (!token) throw new CommandError("Set COUNTERSIGN_TOKEN to an agent token. An agent's page makes one.", EXIT.usage);
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new CommandError("--url must be an address such as https://countersign.example.com.", EXIT.usage);
  const { bridgeStdio } = await import("@/lib/cli/stdio-bridge");
  await bridgeStdio(url, token);
}

export const mcpCommand: Command = new Command("mcp")
  .description("serve a server's MCP tools on standard input and output, for clients that cannot use HTTP")
  .addOption(new Option("--url <url>", "the server's address").env("COUNTERSIGN_URL").default("http://127.0.0.1:3000"))
  .addHelpText("after", "\nCOUNTERSIGN_TOKEN must hold an agent token.")
  .action(bridge);
