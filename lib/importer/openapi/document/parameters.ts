import { objectAt, textAt } from "@/lib/importer/shapes/loose-json";
import type { Parameter } from "@/lib/importer/shapes/parameter";
import { Shape } from "@/lib/importer/shapes/shape";
import { snake } from "@/lib/importer/words";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { follow } from "./document";

const JOINERS: Record<string, string> = { form: ",", spaceDelimited: " ", pipeDelimited: "|" };

export function isApiVersion({ word }: Pick<Parameter, "word">): boolean {
  return /(^|_)version$/.test(word) && /api/.test(word);
}

function parameter(root: JsonObject, declared: JsonObject, name: string, shape: Shape): Parameter {
  const style = textAt(declared.style) || "form";
  const isExploded = declared.explode ?? style === "form";
  const isRequired = declared.required === true;
  const word = snake(name);
  const version = isApiVersion({ word }) ? objectAt(root.info).version : undefined;
  const only = shape.choices.length === 1 ? shape.choices[0] : (shape.get("default") ?? version);
  return {
    name: style === "deepObject" && shape.type === "array" && !name.endsWith("[]") ? `${name}[]` : name,
    word,
    in: textAt(declared.in),
    isRequired,
    description: textAt(declared.description) || shape.description,
    shape,
    join: shape.type === "array" && !isExploded && Object.hasOwn(JOINERS, style) ? (JOINERS[style] ?? null) : null,
    fixed: isRequired && typeof only !== "object" ? only : undefined,
  };
}

/** An object in a query is sent member by member: as `page[size]`, or in the default style as plain `size`. */
function spread(root: JsonObject, declared: JsonObject): Parameter[] {
  const name = textAt(declared.name);
  const shape = Shape.of(root, declared.schema ?? objectAt(Object.values(objectAt(declared.content))[0]).schema);
  const whole = parameter(root, declared, name, shape);
  if (declared.in !== "query" || shape.properties.size === 0 || declared.content) return [whole];
  const members = [...shape.properties].map(([key, member]) =>
    parameter(root, { in: "query" }, declared.style === "deepObject" ? `${name}[${key}]` : key, member),
  );
  const plain = shape.types.find((type) => type !== "object");
  return plain ? [{ ...whole, shape: Shape.of(root, { type: plain }) }, ...members] : members;
}

/** An operation's own parameters replace those of its path. */
export function parametersOf(root: JsonObject, declared: readonly Json[], credentials: readonly string[]): Parameter[] {
  const all = declared
    .map((each) => follow(root, each))
    .filter(isObject)
    .flatMap((each) => spread(root, each))
    .filter((each) => each.name !== "" && (each.in === "path" || !credentials.includes(each.name.toLowerCase())));
  return [...new Map(all.map((each) => [`${each.in} ${each.name}`, each])).values()];
}

export function queryOf({ parameters }: { parameters: readonly Parameter[] }): Parameter[] {
  return parameters.filter((each) => each.in === "query");
}

/** The query parameters that a caller would have to give. */
export function openQuery(endpoint: { parameters: readonly Parameter[] }): Parameter[] {
  return queryOf(endpoint).filter((each) => each.isRequired && each.fixed === undefined);
}
