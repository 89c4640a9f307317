import { Ajv2020, type ErrorObject, type ValidateFunction } from "ajv/dist/2020.js";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { canonicalText, filterKeys, valueAt } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { mapSubschemas } from "./json-schema";
import { compilePattern } from "./pattern";

/** A schema can multiply its work at each level of an input, so applying one to a value has a budget. */
const MOST_APPLIED = 500_000;
const LONGEST_CHECK_MS = 2000;
const BUDGET_KEYWORD = "x-budget";
/** Keywords that mean nothing here, and that would make Ajv fail or answer with a promise. */
const IGNORED = new Set([
  "$schema",
  "$id",
  "id",
  "$async",
  "$anchor",
  "$dynamicAnchor",
  "$recursiveAnchor",
  "nullable",
]);

function holdsBigint(value: Json): boolean {
  return typeof value === "object" && value !== null
    ? Object.values(value).some(holdsBigint)
    : typeof value === "bigint";
}

function toFloats(value: Json): Json {
  if (Array.isArray(value)) return value.map(toFloats);
  if (!isObject(value)) return typeof value === "bigint" ? Number(value) : value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, toFloats(member)]));
}

/** Ajv knows no bigints. As a float, a large integer is still an integer of about the same size. */
export function withoutBigints(value: Json): Json {
  return holdsBigint(value) ? toFloats(value) : value;
}

function prepare(schema: JsonObject): JsonObject {
  const prepared = filterKeys(mapSubschemas(schema, prepare), (keyword) => !IGNORED.has(keyword));
  if (schema.nullable === true && schema.type !== undefined) prepared.type = [...new Set([schema.type, "null"].flat())];
  return { ...prepared, [BUDGET_KEYWORD]: true };
}

type Check = { value: Json; left: number; deadline: number };

function spendBudget(this: Check): boolean {
  if (--this.left > 0 && performance.now() < this.deadline) return true;
  throw new Problem("too_large", "The input takes too long to check against its schema. Make it smaller or flatter.");
}

/** Ajv's own check compares every pair of items, and would take large integers that differ for equal. */
function hasUniqueItems(this: Check, wanted: boolean, _items: Json[], _schema?: object, at?: { instancePath: string }) {
  const items = valueAt(this.value, at?.instancePath ?? "");
  return !wanted || !Array.isArray(items) || new Set(items.map(canonicalText)).size === items.length;
}

function compileValidator(schema: JsonObject): ValidateFunction {
  // An instance keeps all that it ever compiled, so each schema has its own, which goes when the schema does.
  const ajv = new Ajv2020({
    allErrors: true,
    strict: false,
    meta: false,
    validateSchema: false,
    ownProperties: true,
    passContext: true,
    inlineRefs: false,
    verbose: true,
    logger: false,
    multipleOfPrecision: 9,
    // The library's expression for `url` backtracks badly.
    formats: { ...fullFormats, url: (text: string) => URL.canParse(text) },
    code: { regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: "compilePattern" }) },
  });
  ajv.addKeyword({ keyword: BUDGET_KEYWORD, before: "$ref", errors: false, validate: spendBudget });
  ajv.removeKeyword("uniqueItems");
  ajv.addKeyword({ keyword: "uniqueItems", type: "array", errors: false, validate: hasUniqueItems });
  try {
    return ajv.compile(withoutBigints(prepare(schema)) as JsonObject);
  } catch (cause) {
    const detail = "The schema for this input cannot be used. Ask the App's author to correct it in the Contract.";
    throw new Problem("unsupported_operation", detail, { cause });
  }
}

const validators = new WeakMap<JsonObject, ValidateFunction>();

/** Every way in which a value fails a schema. A schema is compiled when it is first used. */
export function validate(schema: JsonObject, value: Json): ErrorObject[] {
  const validator = validators.get(schema) ?? compileValidator(schema);
  validators.set(schema, validator);
  const check: Check = { value, left: MOST_APPLIED, deadline: performance.now() + LONGEST_CHECK_MS };
  validator.call(check, withoutBigints(value));
  const errors = validator.errors ?? [];
  validator.errors = null;
  return errors;
}
