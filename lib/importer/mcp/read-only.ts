import type { Contract, DeclaredCall } from "@/lib/contract/schema/contract";
import type { Tool } from "@/lib/contract/schema/mcp";
import { isRead, possiblePairings, usesOf } from "./pairing";

// A tool that is called read-only skips review. Its hints only suggest that, and a person's choice decides.

export const isHinted = (tool: Pick<Tool, "hints"> | undefined): boolean => tool?.hints?.readOnlyHint === true;

/** The tools whose hints say that they only read, but for those that their names make the writes of a Resource. */
export function hintedReads(tools: readonly Tool[]): string[] {
  const uses = possiblePairings(tools).flatMap(usesOf);
  const writes = new Set(uses.flatMap(([kind, { tool }]) => (isRead(kind) ? [] : [tool])));
  return tools.filter((tool) => isHinted(tool) && !writes.has(tool.name)).map(({ name }) => name);
}

/** Everything in a Contract that names a tool. */
function callsOf({ resources = [], tools = [] }: Contract): DeclaredCall[] {
  const calls = resources.flatMap(({ operations = {}, descriptor }): DeclaredCall[] => [
    ...Object.values(operations),
    ...(descriptor?.actions ?? []),
  ]);
  return [...calls, ...tools].filter((call) => call.tool !== undefined);
}

/** The tools that a Contract calls without approval. */
export function readOnlyTools(contract: Contract): Set<string> {
  return new Set(
    callsOf(contract).flatMap(({ tool = "", effect, probe }) => [
      ...(effect === "read-only" ? [tool] : []),
      ...(probe?.tool ? [probe.tool] : []),
    ]),
  );
}

/**
 * The tools on which a new revision needs a person's word before it calls them without approval: those that are new,
 * and those that were read-only by the server's word, which it has taken back. No write is among them.
 */
export function openQuestions(earlier: Contract, tools: readonly Tool[]): { added: Tool[]; doubted: Tool[] } {
  const pins = new Map(earlier.pinned_tools?.map((pin) => [pin.name, pin]));
  const reads = readOnlyTools(earlier);
  return {
    added: tools.filter(({ name }) => !pins.has(name)),
    doubted: tools.filter((tool) => reads.has(tool.name) && isHinted(pins.get(tool.name)) && !isHinted(tool)),
  };
}
