import { setFlagsFromString } from "node:v8";
import { Command, InvalidArgumentError, Option } from "commander";
import type { RunningServer } from "@/lib/cli/server";

type Flags = { host: string; port: number; dataDir?: string; demo?: boolean; dev?: boolean };

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

async function greet({ services }: RunningServer): Promise<string> {
  const { isSetUp } = await import("@/lib/access/tenants");
  const { publicUrl, setupToken } = services.config;
  if (await isSetUp(services)) return `Countersign is ready at ${publicUrl}`;
  // A token that the operator chose is theirs to keep out of logs.
  const token = process.env.COUNTERSIGN_SETUP_TOKEN ? "<COUNTERSIGN_SETUP_TOKEN>" : setupToken;
  return `Countersign is ready. Set it up at\n\n  ${publicUrl}/setup#${token}\n`;
}

async function serve({ host, port, dataDir, demo, dev }: Flags): Promise<void> {
  // On a machine with much memory, V8 would let garbage grow to several times what is in use.
  setFlagsFromString("--heap-growing-percent=30");
  // Loaded only now, so that the other commands start quickly.
  const { startServer } = await import("@/lib/cli/server");
  const folder = dataDir ?? (demo ? ".countersign-demo" : ".countersign");
  console.log("Starting Countersign…");
  // A line for each request would scroll the demo's sign-ins away.
  const env = { ...(demo && { COUNTERSIGN_LOG_LEVEL: "warn" }), ...process.env };
  const server = await startServer({ host, port, dataDir: folder, env, console: dev ? "dev" : "built" });
  const shown = demo ? await (await import("@/lib/cli/demo/start")).startDemo(server) : null;
  console.log(shown?.greeting ?? (await greet(server)));

  await new Promise((stop) => process.on("SIGINT", stop).on("SIGTERM", stop));
  console.log("Stopping, once the Steps in flight have finished…");
  await server.close();
  await shown?.close();
}

export const serveCommand: Command = new Command("serve")
  .description("run the gateway and its console")
  .option("--host <host>", "the address to listen on", "127.0.0.1")
  .option("--port <port>", "the port to listen on", parsePort, 3000)
  .option("--data-dir <folder>", "where the embedded database lives (default: .countersign, or .countersign-demo)")
  .option("--demo", "also run an example App, with sample members and waiting Plans")
  .addOption(new Option("--dev", "compile the console's pages on demand").hideHelp())
  .action(async (flags: Flags) => {
    await serve(flags);
    // Next keeps timers of its own.
    process.exit();
  });
