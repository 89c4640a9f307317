import { Ajv2020 } from "ajv/dist/2020.js";
import { load } from "js-yaml";
import { follow, openDocument } from "@/lib/importer/openapi/document/document";
import { listAt, objectAt, textAt } from "@/lib/importer/shapes/loose-json";
import { Shape } from "@/lib/importer/shapes/shape";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";

// A document's operations, read without any of the importer's guesses.

export interface Route {
  readonly label: string;
  readonly method: string;
  readonly template: string;
  /** The path with `{}` for each parameter. */
  readonly shape: string;
  readonly params: readonly string[];
  readonly operationId: string;
  readonly summary: string;
  readonly query: readonly { name: string; isRequired: boolean; shape: Shape }[];
  readonly body: { type: string; shape: Shape; faultIn(value: Json): string | null } | null;
  readonly status: number;
  /** The document's example of its answer, or one made from its schema. Null where it answers with no JSON. */
  answer(): Json;
  readonly answerShape: Shape;
}

/** Stands for a text of which the document gives no example. */
export const FILLER = "text";
const DEEPEST_SAMPLE = 5;
const TEXTS: Record<string, string> = {
  date: "2026-01-01",
  "date-time": "2026-01-01T00:00:00Z",
  email: "ada@example.com",
  uri: "https://example.com/a",
  uuid: "00000000-0000-4000-8000-000000000001",
};

export const shapeOfPath = (path: string): string => path.replace(/\{[^}]*\}/g, "{}").replace(/(\.json|\/)$/, "");

export function sampleOf(shape: Shape, depth = 0): Json {
  if (shape.type === "array") return depth < DEEPEST_SAMPLE ? [sampleOf(shape.items, depth + 1)] : [];
  if (shape.properties.size > 0) {
    const required = listAt(shape.get("required"));
    const members = [...shape.properties].filter(([name]) => depth < DEEPEST_SAMPLE || required.includes(name));
    return Object.fromEntries(members.map(([name, member]) => [name, sampleOf(member, depth + 1)]));
  }
  const stated = shape.get("example") ?? listAt(shape.get("examples"))[0] ?? shape.choices[0] ?? shape.get("default");
  if (stated !== undefined && stated !== null) return stated;
  if (shape.type === "integer" || shape.type === "number") return Number(shape.get("minimum") ?? 1);
  if (shape.type === "boolean") return false;
  return shape.type === "object" ? {} : (TEXTS[String(shape.get("format"))] ?? FILLER);
}

function answerOf(root: JsonObject, media: JsonObject): Json {
  const example = media.example ?? follow(root, Object.values(objectAt(media.examples))[0])?.value;
  const value =
    typeof example === "string" && /^\s*[[{]/.test(example) ? (load(example, { json: true }) as Json) : example;
  // An example of an empty list shows no record.
  const isTelling = typeof value === "object" && value !== null;
  const sample = (): Json => sampleOf(Shape.of(root, media.schema));
  const isEmptyList = isObject(value) && !JSON.stringify(value).includes("[{") && JSON.stringify(value).includes("[]");
  return isTelling && !(isEmptyList && !("id" in value || "sid" in value)) ? value : sample();
}

/** OpenAPI 3.0's `nullable` and flag-like bounds in JSON Schema's own words. */
function asJsonSchema(value: Json): Json {
  if (Array.isArray(value)) return value.map(asJsonSchema);
  if (!isObject(value)) return value;
  const isFlag = ([key, member]: [string, Json]): boolean =>
    typeof member === "boolean" && /^(nullable|exclusiveM..imum)$/.test(key);
  const members = Object.entries(value).filter((each) => !isFlag(each) && each[0] !== "example");
  const schema = Object.fromEntries(members.map(([key, member]) => [key, asJsonSchema(member)]));
  return value.nullable === true ? { anyOf: [schema, { type: "null" }] } : schema;
}

function bodyOf(root: JsonObject, operation: JsonObject): Route["body"] {
  const content = objectAt(follow(root, operation.requestBody)?.content);
  const types = Object.keys(content);
  const type = types.find((each) => each.includes("json")) ?? types.find((each) => each.includes("form")) ?? types[0];
  if (!type) return null;
  const schema = objectAt(content[type]).schema ?? {};
  const faultIn = (value: Json): string | null => {
    // A form's values are all text, and are given their types here.
    const coerceTypes = type.includes("json") ? false : "array";
    const options = { strict: false, validateSchema: false, validateFormats: false, unicodeRegExp: false } as const;
    const ajv = new Ajv2020({ ...options, coerceTypes });
    const components = { schemas: objectAt(root.components).schemas ?? {} };
    const isValid = ajv.validate(objectAt(asJsonSchema({ allOf: [schema], components })), value);
    return isValid ? null : ajv.errorsText(ajv.errors?.slice(0, 1), { dataVar: "body" });
  };
  return { type, shape: Shape.of(root, schema), faultIn };
}

/** Paths that differ only in their parameters' names or after a `#` are one route, described by the fullest. */
export function readRoutes(text: string): Route[] {
  const { root } = openDocument(load(text, { json: true }) as Json);
  const sizeOf = ([, item]: [string, Json]): number => Object.keys(objectAt(item)).length;
  const paths = Object.entries(objectAt(root.paths)).filter(([path]) => !path.includes("#"));
  const routes = paths
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .flatMap(([template, value]) => {
      const item = follow(root, value) ?? {};
      return ["get", "post", "put", "patch"].flatMap((name): Route[] => {
        const operation = item[name];
        if (!isObject(operation)) return [];
        const responses = objectAt(operation.responses);
        const status = Object.keys(responses).find((code) => /^2\d\d$/.test(code)) ?? "200";
        const content = objectAt(follow(root, responses[status])?.content);
        const media = Object.entries(content).find(([type]) => type.includes("json"))?.[1];
        const query = [...listAt(item.parameters), ...listAt(operation.parameters)]
          .map((each) => follow(root, each) ?? {})
          .filter((each) => each.in === "query");
        return [
          {
            label: `${name.toUpperCase()} ${template}`,
            method: name.toUpperCase(),
            template,
            shape: shapeOfPath(template),
            params: [...template.matchAll(/\{([^}]*)\}/g)].map(([, param = ""]) => param),
            operationId: textAt(operation.operationId),
            summary: textAt(operation.summary),
            query: query.map((each) => ({
              name: textAt(each.name),
              isRequired: each.required === true,
              shape: Shape.of(root, each.schema),
            })),
            body: bodyOf(root, operation),
            answerShape: Shape.of(root, objectAt(media).schema),
            status: Number(status),
            answer: () => (isObject(media) ? structuredClone(answerOf(root, media)) : null),
          },
        ];
      });
    });
  return routes.filter(
    (route) => route === routes.find(({ method, shape }) => method === route.method && shape === route.shape),
  );
}
