import type { Context } from "./context.js";
import type { Schema } from "./schema.js";
import type { BindingTypes, Effect } from "./types.js";

export interface Need {
  readonly binding: string;
  readonly kind: "service";
  /** Full names such as `note.list`, in which `*` matches any characters. */
  readonly ops: readonly string[];
}

export interface Tool<Args = unknown, Result = unknown, Bindings extends BindingTypes = BindingTypes> {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly schema: Schema<Args>;
  /** The riskiest effect of any operation that it invokes. */
  readonly maxEffect: Effect;
  readonly needs: readonly Need[];
  run(args: Args, ctx: Context<Bindings>): Result | Promise<Result>;
  /** For a Tool that the Run's catalog completes: gives it with that catalog's schema, description and effect. */
  resolve?(ctx: Pick<Context, "describe">): Promise<Tool<Args, Result, Bindings>>;
}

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
