import { z } from "zod";
import type { Field, JsonSchema } from "./types.js";

const LOOKAROUND = /\(\?<?[=!]/;

type ZodJsonSchema = z.core.JSONSchema.JSONSchema;

function convert(schema: z.ZodType, io: "input" | "output"): ZodJsonSchema {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, {
    io,
    override: ({ jsonSchema }) => {
      // zod restates a format as a pattern. A date's adds nothing, and the gateway's engine refuses lookaround.
      const { format = "", pattern = "" } = jsonSchema;
      if (format === "date" || (format && LOOKAROUND.test(pattern))) delete jsonSchema.pattern;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return converted;
}

export function inputSchemaOf(schema: z.ZodType): JsonSchema {
  return convert(schema, "input");
}

function fieldOf(schema: ZodJsonSchema): Field {
  const options = schema.anyOf ?? [schema];
  const types = options.flatMap((option) => option.type ?? []);
  const [type, ...otherTypes] = types.filter((each) => each !== "null");
  const main = otherTypes.length === 0 ? options.find((option) => option.type !== "null") : undefined;
  return {
    type: main && type,
    format: main?.format,
    enum: main?.enum,
    nullable: types.includes("null") || undefined,
    label: schema.title ?? main?.title,
    description: schema.description ?? main?.description,
  };
}

/** A record's fields, with the type, format, choices, title and description that its schema gives each. */
export function fieldsOf(record: z.ZodObject): Record<string, Field> {
  const properties = Object.entries(convert(record, "output").properties ?? {});
  return Object.fromEntries(
    properties.map(([name, schema]) => [name, typeof schema === "object" ? fieldOf(schema) : {}]),
  );
}
