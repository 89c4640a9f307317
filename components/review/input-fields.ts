import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";

/** One field of a form that is made from an input schema. */
export type InputField = { name: string; required: boolean; description?: string } & (
  | { control: "choice"; choices: Json[] }
  | { control: "text" | "number"; nullable: boolean }
  | { control: "json" }
);

function fieldOf(name: string, schema: JsonObject, required: boolean, value: Json | undefined): InputField {
  const base = { name, required, description: typeof schema.description === "string" ? schema.description : undefined };
  const options = Array.isArray(schema.anyOf) ? schema.anyOf.filter(isObject) : [schema];
  const types = options.flatMap((option) => option.type ?? "unknown");
  const nullable = types.includes("null");
  const [type, ...others] = types.filter((each) => each !== "null");
  // An object where the schema wants none stands for an earlier Step's result.
  if (isObject(value) || others.length > 0) return { ...base, control: "json" };

  const choices = type === "boolean" ? [true, false] : options.find((option) => option.enum)?.enum;
  if (Array.isArray(choices))
    return { ...base, control: "choice", choices: [...new Set([...choices, ...(nullable ? [null] : [])])] };
  if (type === "string") return { ...base, control: "text", nullable };
  return type === "integer" || type === "number"
    ? { ...base, control: "number", nullable }
    : { ...base, control: "json" };
}

/** The schema's properties, and whatever else an open schema let the agent send. */
export function inputFields(schema: JsonObject, input: JsonObject): InputField[] {
  const properties = isObject(schema.properties) ? schema.properties : {};
  const required = Array.isArray(schema.required) ? schema.required : [];
  return [...new Set([...Object.keys(properties), ...Object.keys(input)])].map((name) => {
    const property = own(properties, name);
    return fieldOf(name, isObject(property) ? property : {}, required.includes(name), own(input, name));
  });
}

export function textOf(field: InputField, value: Json | undefined): string {
  if (value === undefined) return "";
  if (field.control === "json") return JSON.stringify(value, null, isObject(value) ? 2 : 0);
  return field.control === "choice" ? JSON.stringify(value) : String(value ?? "");
}

/** Undefined where the text is no value of that kind. Whether the value is allowed is for the server to say. */
export function valueOfText(field: InputField, text: string): Json | undefined {
  if (text === "" && "nullable" in field && field.nullable) return null;
  if (field.control === "text") return text;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
