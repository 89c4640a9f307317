import type { Tool } from "./context.js";
import type { BindingTypes, Effect } from "./types.js";

/** Gives `run` the type of a zod schema's output. */
export function defineTool<Args, Result, Bindings extends BindingTypes = BindingTypes>(
  tool: Tool<Args, Result, Bindings>,
): Tool<Args, Result, Bindings> {
  return tool;
}

/** What of a Tool the server is told, and holds it to. */
export type ToolLimits = Pick<Tool, "name" | "version" | "description" | "maxEffect" | "needs">;

export interface ManifestEntry {
  name: string;
  version: string;
  description: string;
  max_effect: Effect;
  needs: { binding: string; kind: "service"; ops: string[] }[];
}

/** The value of `tools` in an agent's manifest. */
export function manifestEntries(tools: readonly ToolLimits[]): ManifestEntry[] {
  return tools.map(({ name, version, description, maxEffect, needs }) => ({
    name,
    version,
    description,
    max_effect: maxEffect,
    needs: needs.map(({ binding, kind, ops }) => ({ binding, kind, ops: [...ops] })),
  }));
}
