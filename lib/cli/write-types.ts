import type { DeploymentSignatures } from "@/lib/calls/deployment-signatures";
import { isObject, type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";

const PRIMITIVES = new Map([
  ["string", "string"],
  ["integer", "number"],
  ["number", "number"],
  ["boolean", "boolean"],
  ["null", "null"],
]);

/** Where a schema stands: the root that its references start from, and those that were followed to get here. */
type Place = { root: JsonObject; followed: readonly string[]; indent: string };

function keyOf(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name);
}

/** A Contract's text must not be able to end the comment and go on as code. */
function commentOf(text: Json | undefined, indent: string): string {
  if (typeof text !== "string" || text.trim() === "") return "";
  return `${indent}/** ${text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replaceAll("*/", "*\\/")} */\n`;
}

/** A type, as the members of its union. */
type Union = readonly string[];

function textOf(union: Union): string {
  return [...new Set(union)].join(" | ") || "never";
}

function grouped(union: Union): string {
  return union.length > 1 ? `(${textOf(union)})` : textOf(union);
}

function typeOf(schema: Json, place: Place): string {
  return textOf(unionOf(schema, place));
}

function objectType({ properties, required, additionalProperties }: JsonObject, place: Place): string {
  const indent = `${place.indent}  `;
  const needed = new Set(Array.isArray(required) ? required : []);
  const lines = Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => {
    const comment = commentOf(isObject(schema) ? schema.description : "", indent);
    return `${comment}${indent}${keyOf(name)}${needed.has(name) ? "" : "?"}: ${typeOf(schema, { ...place, indent })};\n`;
  });
  if (lines.length === 0) return `Record<string, ${typeOf(additionalProperties ?? true, place)}>`;
  if (additionalProperties !== false) lines.push(`${indent}[field: string]: unknown;\n`);
  return `{\n${lines.join("")}${place.indent}}`;
}

/** Each reference is written out in place, so only the first few are: a cycle, or a fan of them, would never end. */
function referenced(reference: string, place: Place): Union {
  const [start, ...path] = reference.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (start !== "#" || place.followed.includes(reference) || place.followed.length >= 3) return ["unknown"];
  const target = path.reduce<Json | undefined>((at, key) => (isObject(at) ? at[key] : undefined), place.root);
  return unionOf(target ?? true, { ...place, followed: [...place.followed, reference] });
}

function plainType(type: Json, schema: JsonObject, place: Place): string {
  if (type === "object") return objectType(schema, place);
  if (type === "array") return `${grouped(unionOf(schema.prefixItems ? true : (schema.items ?? true), place))}[]`;
  return PRIMITIVES.get(String(type)) ?? "unknown";
}

function unionOf(schema: Json, place: Place): Union {
  if (!isObject(schema)) return schema === false ? [] : ["unknown"];
  const choices = "const" in schema ? [schema.const ?? null] : schema.enum;
  if (Array.isArray(choices)) return choices.map((choice) => stringifyJson(choice));
  const each = (list: Json | undefined): Union[] => (Array.isArray(list) ? list.map((one) => unionOf(one, place)) : []);
  const types = [schema.type ?? (schema.properties ? "object" : [])].flat();
  const parts = [
    types.map((type) => plainType(type, schema, place)),
    each(schema.anyOf).flat(),
    each(schema.oneOf).flat(),
    ...each(schema.allOf),
    typeof schema.$ref === "string" ? referenced(schema.$ref, place) : [],
  ].filter((part) => part.length > 0);
  return parts.length > 1 ? [`(${parts.map(grouped).join(" & ")})`] : (parts[0] ?? ["unknown"]);
}

/** The text of a TypeScript module whose one type, `Operations`, is what `connect` takes. */
export function writeTypes({ agent, deployment, bindings }: DeploymentSignatures): string {
  const member = (name: string, root: JsonObject): string =>
    `      ${name}: ${typeOf(root, { root, followed: [], indent: "      " })};\n`;
  const blocks = Object.entries(bindings).map(([binding, signatures]) => {
    const entries = signatures.map(
      (signature) =>
        `${commentOf(signature.description, "    ")}    ${keyOf(signature.operation)}: {\n` +
        `${member("arguments", signature.arguments)}${member("result", signature.result)}    };\n`,
    );
    return `  ${keyOf(binding)}: {\n${entries.join("")}  };\n`;
  });
  const head = `// Written by \`countersign types\` for Deployment ${deployment} of the agent ${agent}. Run it again in place of editing.`;
  return `${head}\n\nexport type Operations = {\n${blocks.join("")}};\n`;
}
