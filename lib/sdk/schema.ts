import type { ValidateFunction } from "ajv";
import { CountersignError, type Issue } from "./error.js";
import type { JsonSchema } from "./types.js";

type Fault = { readonly message: string; readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] };
type Verdict<Value> = { readonly value: Value; readonly issues?: undefined } | { readonly issues: readonly Fault[] };

/** The part of Standard Schema, which zod implements, that checks a value. */
interface StandardSchema<Value> {
  readonly "~standard": { validate(value: unknown): Verdict<Value> | Promise<Verdict<Value>> };
}

export type Schema<Value = unknown> = StandardSchema<Value> | (JsonSchema & { readonly "~standard"?: undefined });

const compiled = new WeakMap<object, Promise<ValidateFunction>>();

/** Ajv is loaded only for a Tool that needs it. */
async function compile({ $schema: _, ...schema }: JsonSchema): Promise<ValidateFunction> {
  const { Ajv2020 } = await import("ajv/dist/2020.js");
  const { fullFormats: formats } = await import("ajv-formats/dist/formats.js");
  return new Ajv2020({ strict: false, allErrors: true, logger: false, formats }).compile(schema);
}

function pointerOf({ path = [] }: Fault): string {
  const keys = path.map((part) => String(typeof part === "object" ? part.key : part));
  return keys.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

function refusal(tool: string, issues: Issue[]): CountersignError {
  const faults = issues.map(({ path, message }) => `${path || "The arguments"}: ${message}`).join("; ");
  return new CountersignError("invalid_input", `Tool "${tool}" did not run. ${faults}. Correct that and try again.`, {
    issues,
  });
}

export async function checkArguments<Args>(tool: string, schema: Schema<Args>, args: unknown): Promise<Args> {
  if (schema["~standard"]) {
    const verdict = await schema["~standard"].validate(args);
    if (!verdict.issues) return verdict.value;
    throw refusal(
      tool,
      verdict.issues.map((fault) => ({ path: pointerOf(fault), message: fault.message })),
    );
  }
  const compiling = compiled.get(schema) ?? compile(schema as JsonSchema);
  compiled.set(schema, compiling);
  const validate = await compiling;
  if (validate(args)) return args as Args;
  const issues = (validate.errors ?? []).map(({ instancePath, params, message = "" }) => {
    const key = params.missingProperty ?? params.additionalProperty;
    return { path: instancePath + pointerOf({ message, path: key === undefined ? [] : [key] }), message };
  });
  throw refusal(tool, issues);
}
