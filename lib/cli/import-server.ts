import { CredentialRefused } from "@/lib/connectors/connector";
import { readServerAt } from "@/lib/connectors/protocols";
import type { Contract } from "@/lib/contract/schema/contract";
import type { Server } from "@/lib/contract/schema/mcp";
import { NO_HINTS } from "@/lib/importer/hints";
import { importMcp, type McpImportOptions } from "@/lib/importer/mcp/import";
import type { Note } from "@/lib/importer/report";
import { choose, isAboutAny } from "@/lib/importer/select";
import { type Issue, Problem } from "@/lib/platform/errors";
import type { Json } from "@/lib/platform/json";
import { checkInput } from "@/lib/platform/parse-input";
import { credentialOf, NO_CREDENTIAL } from "@/lib/upstream/credential";
import { redactorOf } from "@/lib/upstream/redact";
import { type StaticSecret, secretSchema } from "@/lib/upstream/secret";
import { appSecret, pairsOf } from "./app-secret";
import { CommandError, EXIT } from "./exit";
import { chosenKeys, type ImportFlags, printContract, readContract } from "./import-file";
import { withProgress } from "./progress";

export type ServerFlags = { auth?: string; header?: string[]; readOnly?: string };

const messagesOf = (issues: readonly Issue[]): string => issues.map(({ message }) => message).join("\n");

/** What `--read-only` lists. Without it, the server's hints count. */
export function namedTools(listed: string | undefined): string[] | undefined {
  return listed === "none" ? [] : listed?.split(",").map((name) => name.trim());
}

export function importTools(server: Server, options: McpImportOptions): { contract: Contract; notes: Note[] } {
  try {
    return importMcp(server, options);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    throw new CommandError(messagesOf(error.issues) || error.message);
  }
}

async function listTools(address: string, flags: ServerFlags): Promise<Server> {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    const cure = "For one of the operator's stdio servers, use `countersign connect --mcp stdio:NAME` or the console.";
    throw new CommandError(`--mcp takes an address such as https://app.example.com/mcp. ${cure}`, EXIT.usage);
  }
  const url = new URL(address);
  if (url.username || url.password)
    throw new CommandError("Put user:password in COUNTERSIGN_APP_SECRET, and add --auth basic.", EXIT.usage);
  const secret = checkInput(secretSchema.nullable(), await appSecret(flags.auth, NO_HINTS));
  if (!secret.ok) throw new CommandError(`The credential: ${messagesOf(secret.issues)}`, EXIT.usage);
  const credential = secret.value ? credentialOf(secret.value as StaticSecret) : NO_CREDENTIAL;
  for (const [name, value] of credential.query) url.searchParams.set(name, value);
  const headers = { ...pairsOf("--header", flags.header), ...credential.headers };
  // A server may repeat its credential, and a Contract is a file that gets shared.
  const mask = redactorOf(credential);
  try {
    const server = await withProgress(`Listing the tools of ${url.host}`, () => readServerAt(url.href, headers));
    return mask.json(server as unknown as Json) as unknown as Server;
  } catch (error) {
    if (error instanceof CredentialRefused) {
      const fault = secret.value ? "The server refused the credential." : "The server asks for a credential.";
      throw new CommandError(`${fault} Check COUNTERSIGN_APP_SECRET and --auth. For OAuth, use the console.`);
    }
    throw error instanceof Problem ? new CommandError(mask.text(error.message)) : error;
  }
}

export async function printServerImport(address: string, flags: ImportFlags & ServerFlags): Promise<void> {
  const into = flags.into === undefined ? undefined : readContract(flags.into);
  const server = await listTools(address, flags);
  const { contract: whole, notes } = importTools(server, {
    key: flags.key,
    into,
    readOnly: namedTools(flags.readOnly),
  });
  const contract = flags.resources === undefined ? whole : choose(whole, chosenKeys(whole, flags.resources));
  printContract({ contract, hints: NO_HINTS, notes: notes.filter(isAboutAny(whole, contract)) }, flags.format);
}
