import { z } from "zod";
import { OnError } from "@/lib/platform/database/rows";
import type { Json } from "@/lib/platform/json";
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
const itemSchema = z.strictObject({
  resource: z.string(),
  operation: z.enum(["create", "update", "delete"]).optional(),
  action: z.string().optional(),
  id: idOrRef.optional(),
  parent: z.record(z.string(), idOrRef).optional(),
  input: jsonObjectSchema.optional(),
  reason: reasonSchema.optional(),
  after: z.array(z.int().min(0)).optional().describe("Indexes of earlier items that must succeed first."),
});
export type Item = z.output<typeof itemSchema>;

function isBlank(value: Json | undefined): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).every(isBlank);
  return String(value ?? "").trim() === "";
}

export const idsSchema = z
  .array(text(2_000))
  .min(1, "Give at least one id.")
  .describe('In place of "id": the same write to each of these records.');

export const whereSchema = z
  .strictObject({ filter: jsonObjectSchema.optional(), search: z.string().optional() })
  .refine((where) => !isBlank(where), "Give a filter or a search. An empty one would change every record.")
  .describe('In place of "id": the same write to each record that data_query lists now for this filter or search.');
export type Where = z.output<typeof whereSchema>;

/** In a batch, an item may stand for the same write to many records. */
export const batchItemSchema = itemSchema
  .extend({ ids: idsSchema.optional(), where: whereSchema.optional() })
  .refine((item) => (item.operation === undefined) !== (item.action === undefined), {
    path: ["operation"],
    error: 'Give either "operation" (create, update or delete) or "action".',
  });
export type BatchItem = z.output<typeof batchItemSchema>;
