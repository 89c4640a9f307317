import { z } from "zod";
import { text } from "@/lib/platform/schemas";
import { matchesAny } from "./pattern";

const patterns = z.array(text(500).min(1)).min(1, 'Give at least one pattern. "*" matches all.');

export const statementSchema = z.strictObject({
  effect: z.enum(["allow", "deny"]),
  connections: patterns.describe("Names or CRNs, in which * matches any characters."),
  operations: patterns.describe("Full names such as note.update, in which * matches any characters."),
});
export type Statement = z.output<typeof statementSchema>;

/** Nothing is allowed until a statement allows it, and a deny wins. */
export function policyVerdict(
  statements: readonly Statement[],
  crn: string,
  operation: string,
): "allowed" | "denied" | "unmentioned" {
  const effects = statements
    .filter((statement) => matchesAny(statement.connections, crn) && matchesAny(statement.operations, operation))
    .map((statement) => statement.effect);
  if (effects.includes("deny")) return "denied";
  return effects.length > 0 ? "allowed" : "unmentioned";
}
