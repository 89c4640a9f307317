import type { Tool } from "./context.js";
import { CountersignError } from "./error.js";

type Arguments = Record<string, unknown>;
type Overrides = Partial<Pick<Tool<Arguments>, "name" | "version" | "description" | "schema" | "maxEffect">>;

/** The server checks an operation's arguments, and against more than a schema. */
const ANY_OBJECT = { type: "object" };

/**
 * A Tool that invokes one operation. `resolve` gives it the schema, description and effect of the Run's pinned catalog.
 * Until then its ceiling is a safe guess, which allows nothing more, since it needs only this one operation.
 */
export function opTool(binding: string, operation: string, overrides: Overrides = {}): Tool<Arguments> {
  const tool: Tool<Arguments> = {
    name: `${binding}_${operation}`.replace(/[^\w-]/g, "_"),
    version: "1",
    description: `Invokes ${operation} on ${binding}.`,
    schema: ANY_OBJECT,
    maxEffect: /^(?!tool\.)[^.]+\.(list|detail)$/.test(operation) ? "read-only" : "non-idempotent",
    ...overrides,
    needs: [{ binding, kind: "service", ops: [operation] }],
    run(args, ctx) {
      const crn = ctx.resources[binding];
      if (crn) return ctx.invoke(crn, operation, args);
      throw new CountersignError(
        "not_found",
        `This Run has no binding "${binding}". An owner must add it to the agent.`,
      );
    },
    async resolve(ctx) {
      const { description, effect, arguments: schema } = await ctx.describe(binding, operation);
      return { ...tool, description, schema, maxEffect: effect, ...overrides };
    },
  };
  return tool;
}

export function opTools(binding: string, operations: readonly string[]): Tool<Arguments>[] {
  return operations.map((operation) => opTool(binding, operation));
}
