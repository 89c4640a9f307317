import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { z } from "zod";
import { parseJson } from "./json";
import { checkInput } from "./parse-input";
import { StartupError } from "./startup-error";

export const STDIO_NAME = /^\w[\w.-]{0,99}$/;

// Other keys are let through, so that the file of an MCP client serves once it names tenants.
const serverSchema = z.object({
  command: z.string('Missing. Give the program to run. A server with a "url" needs no entry here.').min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  cwd: z.string().default("."),
  secret_env: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, "Must be the name of an environment variable.")
    .default("MCP_SECRET"),
  tenants: z.array(z.string(), 'List the slugs of the tenants that may use it, such as ["acme"], or ["*"] for all.'),
});

/** An MCP server that the operator lets tenants run as a child process. */
export type StdioServer = z.output<typeof serverSchema>;

const fileSchema = z.object({ mcpServers: z.record(z.string(), serverSchema) });

function refusal(fault: string): StartupError {
  return new StartupError(`COUNTERSIGN_MCP_SERVERS: ${fault}`);
}

function readJson(file: string): unknown {
  try {
    return parseJson(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw refusal(`Must name a JSON file, and ${file} cannot be read as one. ${(error as Error).message}`);
  }
}

export function readStdioServers(file: string): Map<string, StdioServer> {
  const checked = checkInput(fileSchema, readJson(file));
  if (!checked.ok) throw refusal(checked.issues.map(({ path, message }) => `${path}: ${message}`).join("\n"));
  const entries = Object.entries(checked.value.mcpServers);
  const [misnamed] = entries.find(([name]) => !STDIO_NAME.test(name)) ?? [];
  if (misnamed !== undefined) throw refusal(`Name "${misnamed}" with letters, digits, "_", "." and "-" alone.`);
  return new Map(entries.map(([name, server]) => [name, { ...server, cwd: resolve(dirname(file), server.cwd) }]));
}

/** The names of the servers that a tenant may use. */
export function offeredTo(servers: ReadonlyMap<string, StdioServer>, slug: string): string[] {
  return [...servers].flatMap(([name, { tenants }]) => (tenants.includes("*") || tenants.includes(slug) ? [name] : []));
}
