import type { App } from "./catalog";
import { supportedOperations } from "./compile/build-app";
import { HINTS, type PinnedTool } from "./schema/mcp";
import { canonicalText } from "./values";

const PARTS = ["description", "input_schema", "hints"] as const;
type Part = (typeof PARTS)[number];

/** How one of a server's tools differs from its pin. */
export interface ToolChange {
  readonly name: string;
  readonly kind: "added" | "removed" | "changed";
  readonly changed: readonly Part[];
  /** Whether the tool is not called until an owner has accepted the change. */
  readonly pauses: boolean;
}

function textOfPart(tool: PinnedTool, part: Part): string {
  if (part === "description") return tool.description ?? "";
  return canonicalText(part === "hints" ? HINTS.map((hint) => tool.hints?.[hint] ?? null) : tool.input_schema);
}

/** Null where the tool is as pinned. No agent reads the server's own description, so a change of it pauses nothing. */
export function compareTool(pin: PinnedTool, tool: PinnedTool | undefined): ToolChange | null {
  const { name } = pin;
  if (!tool) return { name, kind: "removed", changed: [], pauses: true };
  const changed = PARTS.filter((part) => textOfPart(pin, part) !== textOfPart(tool, part));
  if (changed.length === 0) return null;
  return { name, kind: "changed", changed, pauses: changed.some((part) => part !== "description") };
}

export function compareTools(pins: ReadonlyMap<string, PinnedTool>, tools: readonly PinnedTool[]): ToolChange[] {
  const listed = new Map(tools.map((tool) => [tool.name, tool]));
  const added = tools.filter(({ name }) => !pins.has(name));
  return [
    ...[...pins.values()].flatMap((pin) => compareTool(pin, listed.get(pin.name)) ?? []),
    ...added.map(({ name }): ToolChange => ({ name, kind: "added", changed: [], pauses: false })),
  ];
}

/** A tool that no operation names has nothing to pause. */
export function pausedTools(app: App, tools: readonly PinnedTool[]): string[] {
  const operations = [...app.resources.values()].flatMap(supportedOperations);
  const used = new Set(operations.flatMap(({ tool, probe }) => [tool, probe?.tool]));
  return compareTools(app.pins, tools).flatMap(({ name, pauses }) => (pauses && used.has(name) ? [name] : []));
}
