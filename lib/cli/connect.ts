import type { ConfigChange } from "@/lib/apply/applying";
import type { Contract } from "@/lib/contract/schema/contract";
import { applyCorrections, describeCorrected } from "@/lib/importer/correction";
import { baseUrlFor } from "@/lib/importer/openapi/base-url";
import type { Trial } from "@/lib/importer/openapi/trial/trial";
import { choicesOf } from "@/lib/importer/outline";
import { keepConfirmed, postReadsOf, routesOf } from "@/lib/importer/post-reads";
import { choose } from "@/lib/importer/select";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";
import type { Api } from "./api-client";
import { appSecret } from "./app-secret";
import { CommandError, EXIT, printable } from "./exit";
import { chosenKeys, importFile } from "./import-file";
import { withProgress } from "./progress";
import { ask } from "./prompt";
import type { RemoteFlags } from "./remote";
import { tenantClient } from "./remote";

export type ConnectFlags = RemoteFlags & {
  openapi: string;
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

function pairsOf(flag: string, pairs: readonly string[] = []): JsonObject {
  const entries = pairs.map((pair) => /^([^=]+)=(.+)$/.exec(pair)?.slice(1));
  if (entries.includes(undefined)) throw new CommandError(`${flag} takes name=value.`, EXIT.usage);
  return Object.fromEntries(entries as string[][]);
}

type Setup = { contract: Contract; connection: JsonObject & { secret: JsonObject | null } };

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

export async function connect(appUrl: string, flags: ConnectFlags): Promise<void> {
  const { contract: whole, hints } = await importFile(flags.openapi, { key: flags.key, putMerges: flags.putMerges });
  const api = await tenantClient(flags);
  const keys = await chooseResources(whole, flags.resources);
  const chosen = await confirmReads(choose(whole, keys), flags.readOnly);
  const writable = flags.write === undefined ? keys : flags.write === "none" ? [] : chosenKeys(chosen, flags.write);
  const headers = { ...hints.headers, ...pairsOf("--header", flags.header) };
  for (const name of hints.needed_headers.filter((each) => !Object.hasOwn(headers, each)))
    say(`The document says that the App needs the header ${name}. Give it with --header.`);
  const given = {
    base_url: baseUrlFor(appUrl, hints.base_url),
    context: pairsOf("--context", flags.context),
    headers,
    reserved_params: hints.reserved_params,
    secret: await appSecret(flags.auth, hints),
  };
  const setup = { contract: chosen, connection: given };
  const { contract, connection } = flags.test ? await tested(api, setup, flags) : setup;
  if (flags.dryRun) return say("Dry run: nothing was changed.");
  const body = { ...connection, contract_json: stringifyJson(contract as Json), writable, agent: flags.agent };
  const { changes } = await api<{ changes: ConfigChange[] }>("POST", "/connect", body);
  for (const { action, kind, name } of changes) console.log(printable(`${action} ${kind} ${name}`));
  console.log(printable(settings(flags.agent, flags.url)));
  if (!flags.test) say("\nNo test read was made, so it is not known whether this Connection works.");
}
