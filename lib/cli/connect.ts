import type { ConfigChange } from "@/lib/apply/applying";
import type { Contract } from "@/lib/contract/schema/contract";
import type { Server } from "@/lib/contract/schema/mcp";
import { applyCorrections, describeCorrected } from "@/lib/importer/correction";
import { NO_HINTS } from "@/lib/importer/hints";
import { hintedReads } from "@/lib/importer/mcp/read-only";
import { baseUrlFor } from "@/lib/importer/openapi/base-url";
import { choicesOf } from "@/lib/importer/outline";
import { keepConfirmed, postReadsOf, routesOf } from "@/lib/importer/post-reads";
import { reportText } from "@/lib/importer/report";
import { choose } from "@/lib/importer/select";
import type { Trial } from "@/lib/importer/trial/trial";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Json, type JsonObject, parseJson, stringifyJson } from "@/lib/platform/json";
import type { Api } from "./api-client";
import { appSecret, pairsOf } from "./app-secret";
import { CommandError, EXIT, printable } from "./exit";
import { chosenKeys, importFile } from "./import-file";
import { importTools, namedTools } from "./import-server";
import { withProgress } from "./progress";
import { ask } from "./prompt";
import type { RemoteFlags } from "./remote";
import { tenantClient } from "./remote";

export type ConnectFlags = RemoteFlags & {
  openapi?: string;
  mcp?: string | true;
  key?: string;
  resources?: string;
  write?: string;
  agent: string;
  auth?: string;
  context?: string[];
  header?: string[];
  readOnly?: string;
  putMerges?: true;
  corrections: boolean;
  test: boolean;
  dryRun?: boolean;
};

const say = (text: string): void => console.error(printable(text));

async function chooseResources(contract: Contract, listed: string | undefined): Promise<string[]> {
  const choices = choicesOf(contract);
  if (listed === undefined && process.stdin.isTTY)
    for (const { key, path } of choices) say(`  ${key.padEnd(32)} ${path}`);
  const answer = listed ?? (await ask("Resources, by commas (Enter for all): "));
  return answer ? chosenKeys(contract, answer) : choices.map(({ key }) => key);
}

/** A POST that is called read-only skips review, so the import's guess needs a person's word before anything calls it. */
async function confirmReads(contract: Contract, listed: string | undefined): Promise<Contract> {
  const reads = postReadsOf(contract);
  if (reads.length === 0) return contract;
  if (listed === undefined) {
    say("These POSTs look like reads. One that you confirm runs without review:");
    for (const { route, operations } of reads) say(`  ${route.padEnd(40)} ${operations.join(", ")}`);
  }
  const answer = listed ?? (await ask('Which only read? Give "all", or paths by commas (Enter for none): '));
  // A script that gives no answer goes on, with every POST still a write.
  if (answer === null) say('To confirm some without a terminal, give --read-only "all", or paths by commas.');
  const routes = routesOf(reads);
  const named = !answer || answer === "none" ? [] : answer.split(",").map((route) => route.trim());
  const confirmed = answer === "all" ? routes : new Set(named);
  for (const route of confirmed) {
    if (!routes.has(route))
      throw new CommandError(`No read is at ${quote(route)}. ${adviseChoices(route, [...routes])}`, EXIT.usage);
  }
  const declined = [...routes].filter((route) => !confirmed.has(route));
  if (declined.length > 0) say(`Not confirmed, so left out or reviewed as writes: ${declined.join(", ")}`);
  return keepConfirmed(contract, confirmed);
}

type Setup = { contract: Contract; connection: JsonObject & { secret: JsonObject | null } };
/** With the Resources that were asked for, which their parents are not. */
type Chosen = Setup & { keys: string[] };

/** Gives the same, with the corrections that real records call for. */
async function tested(api: Api, { contract, connection }: Setup, flags: ConnectFlags): Promise<Setup> {
  const { results, credential } = await withProgress(`Reading from ${connection.base_url}`, () =>
    api<Trial>("POST", "/contracts/test", { ...connection, contract_json: stringifyJson(contract as Json) }),
  );
  say(`Test read of ${connection.base_url}:`);
  if (credential) say(`  ${describeCorrected(credential)}`);
  for (const { resource, outcome, message, records, corrections } of results) {
    const shown = records.map(({ id, label }) => label ?? id).join(", ");
    say(`  ${outcome.padEnd(8)}${resource}${message || shown ? `: ${message ?? shown}` : ""}`);
    for (const correction of corrections) say(`          correction: ${correction.message}`);
  }
  const outcomes = new Set(results.map(({ outcome }) => outcome));
  if (!outcomes.has("read") && !outcomes.has("empty")) {
    throw new CommandError("Nothing could be read, so nothing was changed. Correct that, or add --no-test.");
  }
  const corrections = results.flatMap((result) => result.corrections);
  const isWanted =
    flags.corrections && corrections.length > 0 && !/^n/i.test((await ask("Make the corrections? (Y/n) ")) ?? "");
  const secret = credential ? { ...credential, token: connection.secret?.token ?? null } : connection.secret;
  return { contract: applyCorrections(contract, isWanted ? corrections : []), connection: { ...connection, secret } };
}

function settings(agent: string, server: string): string {
  const url = `${server.replace(/\/+$/, "")}/api/mcp`;
  return [
    `\nGive an MCP client this address. It signs in through your browser, and every write waits for review.\n  ${url}`,
    `Claude Code\n  claude mcp add --transport http ${agent} "${url}"`,
    `Cursor and others\n  ${JSON.stringify({ mcpServers: { [agent]: { url } } })}`,
    `VS Code\n  ${JSON.stringify({ servers: { [agent]: { type: "http", url } } })}`,
  ].join("\n\n");
}

async function fromDocument(appUrl: string, file: string, flags: ConnectFlags): Promise<Chosen> {
  const { contract: whole, hints } = await importFile(file, { key: flags.key, putMerges: flags.putMerges });
  const keys = await chooseResources(whole, flags.resources);
  const contract = await confirmReads(choose(whole, keys), flags.readOnly);
  const headers = { ...hints.headers, ...pairsOf("--header", flags.header) };
  for (const name of hints.needed_headers.filter((each) => !Object.hasOwn(headers, each)))
    say(`The document says that the App needs the header ${name}. Give it with --header.`);
  const connection = {
    base_url: baseUrlFor(appUrl, hints.base_url),
    context: pairsOf("--context", flags.context),
    headers,
    reserved_params: hints.reserved_params,
    secret: await appSecret(flags.auth, hints),
  };
  return { contract, connection, keys };
}

/** Undefined where nobody is there to say, so that the import guesses from the hints and reports it. */
async function askForReads({ tools }: Server): Promise<string[] | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const hinted = hintedReads(tools);
  say("A tool that only reads runs without review. The server's tools:");
  for (const { name } of tools) say(`  ${name.padEnd(40)} ${hinted.includes(name) ? "says that it only reads" : ""}`);
  const answer = await ask('Which only read? Give names by commas, or "none" (Enter for those that say so): ');
  return answer ? namedTools(answer) : hinted;
}

/** The gateway lists the tools, since only it can reach a stdio server. */
async function fromServer(api: Api, base_url: string, flags: ConnectFlags): Promise<Chosen> {
  const connection = {
    base_url,
    context: pairsOf("--context", flags.context),
    headers: pairsOf("--header", flags.header),
    secret: await appSecret(flags.auth, NO_HINTS),
  };
  const { server_json } = await withProgress(`Listing the tools of ${base_url}`, () =>
    api<{ server_json: string }>("POST", "/contracts/list-tools", connection),
  );
  const server = parseJson(server_json) as unknown as Server;
  const readOnly = namedTools(flags.readOnly) ?? (await askForReads(server));
  const { contract: whole, notes } = importTools(server, { key: flags.key, readOnly });
  process.stderr.write(printable(reportText(notes, "mcp")));
  const keys = await chooseResources(whole, flags.resources);
  return { contract: choose(whole, keys), connection, keys };
}

export async function connect(appUrl: string, flags: ConnectFlags): Promise<void> {
  const api = await tenantClient(flags);
  const setup = await (flags.openapi === undefined
    ? fromServer(api, appUrl, flags)
    : fromDocument(appUrl, flags.openapi, flags));
  const writable =
    flags.write === undefined ? setup.keys : flags.write === "none" ? [] : chosenKeys(setup.contract, flags.write);
  const { contract, connection } = flags.test ? await tested(api, setup, flags) : setup;
  if (flags.dryRun) return say("Dry run: nothing was changed.");
  const body = { ...connection, contract_json: stringifyJson(contract as Json), writable, agent: flags.agent };
  const { changes } = await api<{ changes: ConfigChange[] }>("POST", "/connect", body);
  for (const { action, kind, name } of changes) console.log(printable(`${action} ${kind} ${name}`));
  console.log(printable(settings(flags.agent, flags.url)));
  if (!flags.test) say("\nNo test read was made, so it is not known whether this Connection works.");
}
