import { STANDARD_OPERATIONS } from "@/lib/contract/catalog";
import type { Contract, DeclaredAction } from "@/lib/contract/schema/contract";
import type { PinnedTool, Tool } from "@/lib/contract/schema/mcp";
import { key as keySchema } from "@/lib/contract/schema/parts";
import type { Note } from "@/lib/importer/report";
import { claim, compact } from "@/lib/importer/words";
import { declareResource, soundSchema } from "./declare-resource";
import { type Pairing, usesOf } from "./pairing";

/** What a person, or failing that the hints and the names, made of a server's tools. */
export interface Decisions {
  readonly readOnly: ReadonlySet<string>;
  /** Pinned, so that they do not count as new, and offered to no agent. */
  readonly leftOut: ReadonlySet<string>;
  readonly pairings: readonly Pairing[];
}

export function pinOf({ output_schema: _, ...pin }: Tool): PinnedTool {
  return pin;
}

function actionKey(name: string): string {
  if (STANDARD_OPERATIONS.some((kind) => kind === name)) return `${name}_tool`;
  return name
    .replace(/[^\w-]+/g, "_")
    .replace(/^(?![A-Za-z])/, "tool_")
    .slice(0, 90);
}

/** Each keeps its name where a Contract's key can be that, and is not among `taken`. */
export function declareTools(
  appKey: string,
  tools: readonly Tool[],
  readOnly: ReadonlySet<string>,
  notes: Note[],
  taken: readonly string[] = [],
): DeclaredAction[] {
  const isKey = (name: string): boolean =>
    keySchema.safeParse(name).success && ![...STANDARD_OPERATIONS, ...taken].includes(name);
  const keys = new Set([...taken, ...tools.map(({ name }) => name)]);
  return tools.map((tool) => {
    const { name } = tool;
    const key = isKey(name) ? name : claim(keys, actionKey(name));
    const input_schema = soundSchema(tool);
    if (key !== name) notes.push({ kind: "guess", about: name, message: `Agents call it as the action "${key}".` });
    if (input_schema) {
      const message = "Part of its input schema cannot be checked here, and is left for the server to check.";
      notes.push({ kind: "guess", about: name, message });
    }
    const effect = readOnly.has(name) ? ("read-only" as const) : undefined;
    return compact({ key, permission: `${appKey}.tool.${key}`, tool: name, effect, input_schema });
  });
}

export function declareContract(
  app: Pick<Contract, "key" | "name">,
  tools: readonly Tool[],
  { readOnly, leftOut, pairings }: Decisions,
  notes: Note[],
): Contract {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const paired = new Set(pairings.flatMap(usesOf).map(([, { tool }]) => tool));
  const others = tools.filter(({ name }) => !paired.has(name) && !leftOut.has(name));
  return compact({
    contract: 1,
    ...app,
    protocol: "mcp",
    resources: pairings.map((pairing) =>
      declareResource(app.key, pairing, byName, (message) =>
        notes.push({ kind: "guess", about: pairing.key, message }),
      ),
    ),
    tools: declareTools(app.key, others, readOnly, notes),
    pinned_tools: tools.map(pinOf),
  });
}
