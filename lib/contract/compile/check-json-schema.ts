import { Ajv2020 } from "ajv/dist/2020.js";
import { schemaIssues } from "@/lib/contract/schema/issues";
import { IN_PLACE, resolveRef, subschemasOf } from "@/lib/contract/schema/json-schema";
import { type PatternFault, patternChecker } from "@/lib/contract/schema/pattern";
import { withoutBigints } from "@/lib/contract/schema/validate";
import { quote } from "@/lib/platform/choices";
import { type Issue, pointer } from "@/lib/platform/errors";
import { isObject, type JsonObject } from "@/lib/platform/json";

const MOST_SUBSCHEMAS = 5000;
const DEEPEST_REF_CHAIN = 64;
const META_SCHEMA = "https://json-schema.org/draft/2020-12/schema";

let metaValidator: Ajv2020 | undefined;

function metaIssues(schema: JsonObject): Issue[] {
  metaValidator ??= new Ajv2020({ allErrors: true, verbose: true, validateFormats: false });
  if (metaValidator.validate(META_SCHEMA, withoutBigints(schema))) return [];
  // The meta-schema reports one fault once for each alternative that it tried; the first says the most.
  const issues = schemaIssues(metaValidator.errors ?? []);
  return issues
    .filter((issue, at) => issues.findIndex((other) => other.path === issue.path) === at)
    .map((issue) => ({ ...issue, message: `Not valid JSON Schema 2020-12. ${issue.message}` }));
}

/** Each schema within a schema, with its JSON Pointer. */
function indexSchemas(root: JsonObject): Map<JsonObject, string> {
  const paths = new Map([[root, ""]]);
  for (const [schema, path] of paths) {
    for (const [subschema, slot] of subschemasOf(schema))
      paths.set(subschema, path + pointer(...slot.filter((segment) => segment !== undefined)));
  }
  return paths;
}

function* keywordIssues(
  root: JsonObject,
  paths: ReadonlyMap<JsonObject, string>,
  faultOf: PatternFault,
): Generator<Issue> {
  const patternIssues = (pattern: string, path: string): Issue[] => {
    const message = faultOf(pattern);
    return message ? [{ path, message }] : [];
  };
  for (const [schema, path] of paths) {
    if (typeof schema.pattern === "string") yield* patternIssues(schema.pattern, `${path}/pattern`);
    for (const pattern of Object.keys(isObject(schema.patternProperties) ? schema.patternProperties : {})) {
      yield* patternIssues(pattern, path + pointer("patternProperties", pattern));
    }
    for (const keyword of ["$dynamicRef", "$recursiveRef", ...(schema === root ? [] : ["$id"])]) {
      if (keyword in schema)
        yield { path: `${path}/${keyword}`, message: 'Not supported. Use "$ref": "#/$defs/name".' };
    }
    if (Array.isArray(schema.enum) && schema.enum.length === 0) {
      yield { path: `${path}/enum`, message: "No value could pass. List at least one." };
    }
    if (typeof schema.$ref !== "string") continue;
    const target = resolveRef(root, schema.$ref);
    if (typeof target !== "boolean" && !(isObject(target) && paths.has(target))) {
      const cure = 'Nothing is fetched: put the schema under $defs, and write "#/$defs/name".';
      yield { path: `${path}/$ref`, message: `${quote(schema.$ref)} names no schema within this one. ${cure}` };
    }
  }
}

/** Finds a `$ref` that applies to one value without end, or a vast number of times. Recursion into members is fine. */
function endlessRefIssues(root: JsonObject, paths: ReadonlyMap<JsonObject, string>): Issue[] {
  const weights = new Map<JsonObject, number>();
  const weigh = (schema: JsonObject, depth: number): number => {
    const known = weights.get(schema);
    if (known !== undefined) return known;
    // Meeting it again before it has been weighed means a cycle.
    weights.set(schema, Number.POSITIVE_INFINITY);
    if (depth > DEEPEST_REF_CHAIN) return Number.POSITIVE_INFINITY;
    const held = subschemasOf(schema).flatMap(([subschema, [keyword]]) => (IN_PLACE.has(keyword) ? [subschema] : []));
    const applied = [...held, resolveRef(root, schema.$ref)].filter(isObject);
    const weight = applied.reduce((sum, next) => sum + weigh(next, depth + 1), 1);
    weights.set(schema, weight);
    return weight;
  };
  const endless = [...paths].find(([schema]) => "$ref" in schema && weigh(schema, 0) > MOST_SUBSCHEMAS);
  const message =
    "This $ref expands without end, or nearly so. A schema may refer to itself only for a property or item.";
  return endless ? [{ path: `${endless[1]}/$ref`, message }] : [];
}

/** The faults of a JSON Schema that a Contract holds. It is not compiled: that waits for its first use. */
export function checkJsonSchema(schema: JsonObject, faultOf = patternChecker()): Issue[] {
  const paths = indexSchemas(schema);
  if (paths.size > MOST_SUBSCHEMAS) {
    return [{ path: "", message: `It holds ${paths.size} schemas, and the limit is ${MOST_SUBSCHEMAS}. Simplify it.` }];
  }
  return [...metaIssues(schema), ...keywordIssues(schema, paths, faultOf), ...endlessRefIssues(schema, paths)];
}
