import { upgradeFromTwoToThree } from "@scalar/openapi-upgrader/2.0-to-3.0";
import { resolveRef } from "@/lib/contract/schema/json-schema";
import type { Note } from "@/lib/importer/report";
import { listAt, objectAt, textAt } from "@/lib/importer/shapes/loose-json";
import { quote } from "@/lib/platform/choices";
import { Problem, pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { unreadable } from "./parse-document";

export const METHODS = ["get", "post", "put", "patch", "delete", "head", "options", "trace"] as const;
const MOST_OPERATIONS = 5000;
const LONGEST_REF_CHAIN = 32;
const PLACES = ["query", "path", "header", "cookie", "body", "formData", "querystring"];

/** What a value stands for once its `$ref`s are followed. Null where one leads outside the document, or nowhere. */
export function follow(root: JsonObject, value: Json | undefined): JsonObject | null {
  let found = value;
  for (let hops = 0; isObject(found) && hops < LONGEST_REF_CHAIN; hops++) {
    if (typeof found.$ref !== "string") return found;
    found = resolveRef(root, found.$ref);
  }
  return null;
}

function refFaults(root: JsonObject): Note[] {
  const faults = new Map<string, Note | null>();
  const path: string[] = [];
  const visit = (value: Json): void => {
    if (typeof value !== "object" || value === null) return;
    if (isObject(value) && typeof value.$ref === "string" && !faults.has(value.$ref)) {
      const message = value.$ref.startsWith("#")
        ? `The $ref ${quote(value.$ref)} leads nowhere, so what it describes is unknown. Correct it.`
        : `The $ref ${quote(value.$ref)} is external, and is never fetched. Bundle the document into one file.`;
      faults.set(value.$ref, follow(root, value) ? null : { kind: "fault", about: pointer(...path), message });
    }
    for (const [key, member] of Object.entries(value)) {
      path.push(key);
      visit(member);
      path.pop();
    }
  };
  visit(root);
  return [...faults.values()].filter((note) => note !== null);
}

function parameterFaults(root: JsonObject): Note[] {
  const faultsOf = (holder: JsonObject, ...at: string[]): Note[] =>
    listAt(holder.parameters).flatMap((each, index) => {
      const parameter = follow(root, each);
      if (!parameter || PLACES.includes(textAt(parameter.in))) return [];
      const message = `Its "in" is ${quote(textAt(parameter.in))}, so it is ignored. Write query, path, header or cookie.`;
      return [{ kind: "fault", about: pointer("paths", ...at, "parameters", String(index)), message }];
    });
  return Object.entries(objectAt(root.paths)).flatMap(([path, value]) => {
    const item = follow(root, value) ?? {};
    return [...faultsOf(item, path), ...METHODS.flatMap((method) => faultsOf(objectAt(item[method]), path, method))];
  });
}

/** The upgrader keeps only the types of form parameters, and misreads shared ones. A body comes through whole. */
function withFormAsBody(root: JsonObject, shared: Json[], operation: JsonObject): JsonObject {
  const all = [...shared, ...listAt(operation.parameters)].map((each) => follow(root, each)).filter(isObject);
  const parameters = structuredClone(all.filter((each) => typeof each.in === "string" && each.in !== "formData"));
  const fields = all.filter((each) => each.in === "formData");
  const responses = Object.entries(objectAt(operation.responses)).filter(([, response]) => isObject(response));
  const kept = { ...operation, parameters, responses: structuredClone(Object.fromEntries(responses)) };
  if (fields.length === 0) return kept;
  const schema = {
    type: "object",
    required: fields.filter((field) => field.required === true).map((field) => textAt(field.name)),
    properties: Object.fromEntries(fields.map((field) => [field.name, { collectionFormat: "csv", ...field }])),
  };
  const consumes = listAt(operation.consumes ?? root.consumes);
  return {
    ...kept,
    parameters: [...parameters, { in: "body", schema }],
    consumes: consumes.length > 0 ? consumes : ["application/x-www-form-urlencoded"],
  };
}

function upgrade(root: JsonObject): JsonObject {
  const paths = Object.entries(objectAt(root.paths)).map(([path, value]) => {
    const item = follow(root, value) ?? {};
    const operations = METHODS.filter((method) => isObject(item[method])).map((method) => {
      const operation = withFormAsBody(root, listAt(item.parameters), objectAt(item[method]));
      return [method, { produces: root.produces ?? ["application/json"], ...operation }];
    });
    return [path, Object.fromEntries(operations)];
  });
  // Given both, the upgrader would prefer the document's `produces` to an operation's own.
  const { produces: _, parameters: __, ...rest } = root;
  try {
    return upgradeFromTwoToThree({ ...rest, swagger: "2.0", paths: Object.fromEntries(paths) }) as JsonObject;
  } catch (error) {
    throw unreadable(`This is not valid Swagger 2.0 (${(error as Error).message}). Check it with a validator.`);
  }
}

function checkKind(value: Json): asserts value is JsonObject {
  const version = isObject(value) ? (value.openapi ?? value.swagger ?? value.swaggerVersion) : undefined;
  if (!isObject(value) || version === undefined) {
    throw unreadable('This is not an OpenAPI document: it has no "openapi" or "swagger" key at its top. Give one.');
  }
  if (!/^(2|2\.0(\.\d+)?|3|3\.[012](\..*)?)$/.test(String(version))) {
    throw unreadable(`Its version is ${quote(String(version))}. Convert it to Swagger 2.0, or OpenAPI 3.0 or 3.1.`);
  }
  if (!isObject(value.paths)) throw unreadable("/paths: It is missing, or not an object. Describe the routes there.");
  const count = Object.values(value.paths).flatMap((item) => METHODS.filter((each) => follow(value, item)?.[each]));
  if (count.length > MOST_OPERATIONS) {
    throw new Problem("too_large", `It has ${count.length} operations, and the limit is ${MOST_OPERATIONS}. Split it.`);
  }
}

/** A parsed file as OpenAPI 3, with the faults that leave the rest of it usable. */
export function openDocument(value: Json): { root: JsonObject; faults: Note[] } {
  checkKind(value);
  const faults = [...refFaults(value), ...parameterFaults(value)];
  return { faults, root: value.openapi === undefined ? upgrade(value) : value };
}
