import { z } from "zod";
import { configurationSchema } from "@/lib/apply/schema";
import { contractSchema } from "@/lib/contract/schema/contract";
import { mapSubschemas } from "@/lib/contract/schema/json-schema";
import { isObject, type JsonObject } from "@/lib/platform/json";

/** In a file, any text of a secret may be named as an environment variable instead: `token_env` for `token`. */
function withEnvKeys(secret: JsonObject): JsonObject {
  const { properties, required } = secret;
  if (!isObject(properties)) return mapSubschemas(secret, withEnvKeys);
  const names = Object.keys(properties).filter((name) => name !== "type");
  const fromEnv = names.map((name) => [
    `${name}_env`,
    { type: "string", description: `The variable that holds ${name}.` },
  ]);
  const either = names
    .filter((name) => Array.isArray(required) && required.includes(name))
    .map((name) => ({ anyOf: [{ required: [name] }, { required: [`${name}_env`] }] }));
  return {
    ...secret,
    properties: { ...properties, ...Object.fromEntries(fromEnv) },
    required: ["type"],
    allOf: either,
  };
}

function forFiles(schema: JsonObject): JsonObject {
  return mapSubschemas(schema, (inner, [, name]) => (name === "secret" ? withEnvKeys(inner) : forFiles(inner)));
}

function published(title: string, schema: z.ZodObject): JsonObject {
  const json = z.toJSONSchema(schema.extend({ $schema: z.string().optional() }).meta({ title }), {
    io: "input",
    // Editors know this draft best.
    target: "draft-7",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (zodSchema._zod.def.type === "bigint") jsonSchema.type = "integer";
      // Editors read patterns without the Unicode flag, under which \p means something else.
      if (jsonSchema.pattern?.includes("\\p{")) delete jsonSchema.pattern;
    },
  });
  return forFiles(json as JsonObject);
}

/** JSON Schemas of the files that people write, for their editors. `npm run schemas` saves them in schemas/. */
export const FILE_SCHEMAS = {
  "configuration.json": (): JsonObject => published("Countersign configuration", configurationSchema),
  "contract.json": (): JsonObject => published("Countersign Contract", contractSchema),
};
