import type { Contract } from "@/lib/contract/schema/contract";
import type { Server, Tool } from "@/lib/contract/schema/mcp";
import { appKeyOf } from "@/lib/importer/app-key";
import { makeSound } from "@/lib/importer/make-sound";
import type { Note } from "@/lib/importer/report";
import { humanize, summarize } from "@/lib/importer/words";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Issue, invalidInput, Problem } from "@/lib/platform/errors";
import { type Decisions, declareContract } from "./declare-contract";
import { isRead, type Pairing, possiblePairings, suggestPairings, usesOf } from "./pairing";
import { hintedReads, isHinted, openQuestions, readOnlyTools } from "./read-only";
import { reviseContract, withOffered } from "./revise";
import { soundsLikeWrite } from "./tool-names";

export interface McpImportOptions {
  /** The App's key. Default: one made from the server's name. */
  readonly key?: string;
  /** The Contract to bring up to date, whose edits are kept. */
  readonly into?: Contract;
  /** The tools that a person says only read. Default: those whose hints say so, and with `into` none. */
  readonly readOnly?: readonly string[];
  readonly leftOut?: readonly string[];
  /** Default: those that the tools' names suggest. */
  readonly pairings?: readonly Pairing[];
}

/** `secure-filesystem-server` as "Secure filesystem". */
function appNameOf(server: string): string {
  const name = (summarize(server) ?? "")
    .replace(/^@?[\w.-]+\//, "")
    .replace(/(?<![a-z])(mcp|server)(?![a-z])/gi, "")
    .replace(/^[\s\p{P}]+|[\s\p{Pd}_:,.]+$/gu, "")
    .replace(/\s+/g, " ");
  return (/^[a-z\d_-]+$/.test(name) ? humanize(name) : name).slice(0, 100) || "App";
}

function* optionIssues(tools: readonly Tool[], options: McpImportOptions): Generator<Issue> {
  const { readOnly = [], leftOut = [], pairings = [], into } = options;
  const names = tools.map(({ name }) => name);
  function* unknown(path: string, name: string): Generator<Issue> {
    if (!names.includes(name))
      yield { path, message: `The server has no tool ${quote(name)}. ${adviseChoices(name, names)}` };
  }
  for (const [at, name] of readOnly.entries()) yield* unknown(`/read_only/${at}`, name);
  for (const [at, name] of leftOut.entries()) yield* unknown(`/left_out/${at}`, name);
  for (const [at, pairing] of pairings.entries()) {
    if (pairings.findIndex(({ key }) => key === pairing.key) < at || pairing.key === "tool")
      yield { path: `/resources/${at}/key`, message: `The key ${quote(pairing.key)} is taken. Choose another.` };
    for (const [kind, { tool }] of usesOf(pairing)) {
      const path = `/resources/${at}/${kind}/tool`;
      yield* unknown(path, tool);
      if (isRead(kind) === readOnly.includes(tool)) continue;
      const message = isRead(kind)
        ? `A ${kind} runs without approval. First confirm that ${quote(tool)} only reads.`
        : `${quote(tool)} is said to only read, so it cannot ${kind} a record.`;
      yield { path, message };
    }
  }
  if (!into) return;
  const allowed = new Set([...readOnlyTools(into), ...openQuestions(into, tools).added.map(({ name }) => name)]);
  for (const [at, name] of readOnly.entries()) {
    const message = `Importing again never makes ${quote(name)} read-only. Declare "effect: read-only" in the Contract.`;
    if (names.includes(name) && !allowed.has(name)) yield { path: `/read_only/${at}`, message };
  }
}

function decide(tools: readonly Tool[], options: McpImportOptions, notes: Note[]): Decisions {
  const readOnly = new Set(options.readOnly ?? hintedReads(tools));
  const leftOut = new Set(options.leftOut);
  for (const { name } of options.readOnly ? [] : tools.filter(isHinted)) {
    const doubt = soundsLikeWrite(name) ? " Its name suggests a write." : "";
    notes.push(
      readOnly.has(name)
        ? { kind: "read_only", about: name, message: `A guess from its readOnlyHint, which may be wrong.${doubt}` }
        : { kind: "guess", about: name, message: `It needs approval, although its readOnlyHint is true.${doubt}` },
    );
  }
  if (options.pairings) return { readOnly, leftOut, pairings: options.pairings };

  const kept = tools.filter(({ name }) => !leftOut.has(name));
  const pairings = suggestPairings(kept, ({ name }) => readOnly.has(name));
  for (const pairing of pairings) {
    const roles = usesOf(pairing).map(([kind, { tool }]) => `${tool} as its ${kind}`);
    notes.push({ kind: "guess", about: pairing.key, message: `It is a Resource, with ${roles.join(", ")}.` });
  }
  for (const pairing of possiblePairings(kept)) {
    const open = usesOf(pairing).flatMap(([kind, { tool }]) => (isRead(kind) && !readOnly.has(tool) ? [tool] : []));
    const message = `To read its records, and see its writes as diffs, confirm that these only read: ${open.join(", ")}.`;
    if (open.length > 0) notes.push({ kind: "guess", about: pairing.key, message });
  }
  return { readOnly, leftOut, pairings };
}

/** An MCP server's tools as a Contract that compiles. Nothing is called. */
export function importMcp(
  { name, tools }: Server,
  options: McpImportOptions = {},
): { contract: Contract; notes: Note[] } {
  const { into } = options;
  if (into && into.protocol !== "mcp")
    throw new Problem("invalid_input", `${into.name} is not an MCP server. Import its OpenAPI document.`);
  if (tools.length === 0)
    throw new Problem("invalid_input", "The server lists no tools. Check the address, and the credential's rights.");
  const issues = [...optionIssues(tools, options)];
  if (issues.length > 0) throw invalidInput(issues);

  const notes: Note[] = [];
  const app = { key: options.key ?? appKeyOf(appNameOf(name)), name: appNameOf(name) };
  const draft = into
    ? reviseContract(into, tools, { readOnly: new Set(options.readOnly), leftOut: new Set(options.leftOut) }, notes)
    : declareContract(app, tools, decide(tools, options, notes), notes);
  return { contract: withOffered(makeSound(draft, notes), tools), notes };
}
