#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { VERSION } from "@/lib/platform/package-root";
import { proxyFor, readProxies } from "@/lib/platform/proxies";
import { StartupError } from "@/lib/platform/startup-error";
import { COMMANDS } from "./all-commands";
import { CommandError, EXIT, printable } from "./exit";

function exitCodeOf(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  const isExpected = error instanceof CommandError || error instanceof StartupError;
  console.error(isExpected ? printable(error.message) : error);
  return error instanceof CommandError ? error.exitCode : EXIT.refused;
}

function throwInsteadOfExiting(command: Command): void {
  command
    .exitOverride()
    .showHelpAfterError("Add --help to see how it is used.")
    .commands.forEach(throwInsteadOfExiting);
}

const program = new Command("countersign")
  .description("A gateway through which AI agents read business apps, and write to them once a person approves.")
  .version(VERSION)
  .addHelpText("after", "\nExit codes: 0 done, 1 refused or faulty, 2 wrong usage, 3 server unreachable.");
for (const command of COMMANDS) program.addCommand(command);
throwInsteadOfExiting(program);

/** For the commands' own requests. The server's go through its transport. */
async function followProxies(): Promise<void> {
  const proxies = readProxies(process.env);
  if (!proxies["http:"] && !proxies["https:"]) return;
  const { Agent, Pool, ProxyAgent, setGlobalDispatcher } = await import("undici");
  const factory = (origin: string | URL) => {
    const uri = proxyFor(proxies, origin);
    return uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Pool(origin);
  };
  setGlobalDispatcher(new Agent({ factory }));
}

try {
  await followProxies();
  await program.parseAsync();
} catch (error) {
  const code = exitCodeOf(error);
  // Exiting at once would cut off what a pipe has not yet taken.
  process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
}
