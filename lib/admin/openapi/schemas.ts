import { z } from "zod";
import { planViewSchema, reviewSchema } from "@/lib/plans/views/schemas";
import { ERROR_STATUS } from "@/lib/platform/errors";
import { issueSchema } from "@/lib/platform/schemas";

export type Schema = z.core.JSONSchema.JSONSchema;

export const problemSchema = z.object({
  status: z.int(),
  code: z.enum(Object.keys(ERROR_STATUS)),
  detail: z.string().describe("What went wrong, and what to do next."),
  issues: z.array(issueSchema).optional().describe("Each fault of an input. Its path is a JSON Pointer."),
  current: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("With conflict: what is stored now, by each issue's path."),
});

/** What many routes answer, named so that a generated client has one type for each. */
const NAMED = new Map<z.core.$ZodType, string>([
  [problemSchema, "Problem"],
  [planViewSchema, "Plan"],
  [reviewSchema, "ReviewedPlan"],
]);

function convert(schema: z.core.$ZodType, io: "input" | "output", self?: string): Schema {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, {
    io,
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      const name = NAMED.get(zodSchema);
      if (name && name !== self) {
        for (const key of Object.keys(jsonSchema)) delete jsonSchema[key];
        jsonSchema.$ref = `#/components/schemas/${name}`;
      }
      // An answer may gain keys in a later release.
      if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return converted;
}

export function requestSchema(schema: z.ZodType): Schema {
  return convert(schema, "input");
}

export function answerSchema(schema: z.ZodType): Schema {
  return convert(schema, "output");
}

export function namedSchemas(): Record<string, Schema> {
  return Object.fromEntries([...NAMED].map(([schema, name]) => [name, convert(schema, "output", name)]));
}
