import { asSchema, dynamicTool, type FlexibleSchema, jsonSchema, type ToolSet } from "ai";
import type { Context, Tool } from "./context.js";
import type { CountersignError } from "./error.js";
import type { BindingTypes } from "./types.js";

export interface AiToolOptions {
  /** How long a turn waits for a write to be approved. By default it does not, and the model is told that it waits. */
  timeoutMs?: number;
}

/** A write that awaits review is no failure. A model that took it for one would propose it again. */
function awaiting(error: Partial<CountersignError> | undefined): object {
  if (error?.code !== "timeout" || !error.plan) throw error;
  const { id, status, approval, review_url } = error.plan;
  const next = "This write has not happened yet. It will once a person approves it. Say so, and do not repeat it.";
  return { status, approval, handle: id, review_url, next };
}

/** Tools as the Vercel AI SDK's `generateText` and `streamText` take them. */
export async function aiTools<Bindings extends BindingTypes>(
  ctx: Context<Bindings>,
  tools: readonly (Tool<unknown, unknown, Bindings> | Tool)[],
  { timeoutMs = 0 }: AiToolOptions = {},
): Promise<ToolSet> {
  const repeated = tools.find(({ name }, at) => tools.findIndex((other) => other.name === name) < at);
  if (repeated) throw new TypeError(`Two Tools are named "${repeated.name}". Give one of them another name.`);
  const entries = tools.map(async (tool) => {
    const { description, schema } = (await tool.resolve?.(ctx)) ?? tool;
    // The model gets only the shape. `runTool` checks, so that a schema's transforms run once.
    const shape = schema["~standard"] ? await asSchema(schema as FlexibleSchema).jsonSchema : schema;
    const adapted = dynamicTool({
      description,
      inputSchema: jsonSchema(shape as Parameters<typeof jsonSchema>[0]),
      execute: (args, { abortSignal: signal }) => ctx.runTool(tool, args, { timeoutMs, signal }).catch(awaiting),
    });
    return [tool.name, adapted] as const;
  });
  return Object.fromEntries(await Promise.all(entries));
}
