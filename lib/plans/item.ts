import { z } from "zod";
import { OnError } from "@/lib/platform/database/rows";
import { jsonObjectSchema, text } from "@/lib/platform/schemas";

/** A value from an earlier Step's result. */
export const stepRefSchema = z.strictObject({
  $step: z.int().min(0),
  path: z.string().regex(/^(\/.*)?$/s, 'Must be a JSON Pointer into the result, such as "/id".'),
});
export type StepRef = z.output<typeof stepRefSchema>;

const idOrRef = z.union([text(2_000), stepRefSchema], 'Must be a string, or {"$step": 0, "path": "/id"}.');

export const reasonSchema = text(5_000);
export const onErrorSchema = z.enum(OnError);

/** One proposed write, as an agent spells it. */
export const itemSchema = z
  .strictObject({
    resource: z.string(),
    operation: z.enum(["create", "update", "delete"]).optional(),
    action: z.string().optional(),
    id: idOrRef.optional(),
    parent: z.record(z.string(), idOrRef).optional(),
    input: jsonObjectSchema.optional(),
    reason: reasonSchema.optional(),
    after: z.array(z.int().min(0)).optional().describe("Indexes of earlier items that must succeed first."),
  })
  .refine((item) => (item.operation === undefined) !== (item.action === undefined), {
    path: ["operation"],
    error: 'Give either "operation" (create, update or delete) or "action".',
  });
export type Item = z.output<typeof itemSchema>;
