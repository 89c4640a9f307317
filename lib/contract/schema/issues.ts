import type { ErrorObject } from "ajv";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { type Issue, pointer } from "@/lib/platform/errors";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";
import { propertiesOf } from "./json-schema";

const MOST_ISSUES = 100;

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  integer: "a whole number",
  null: "null",
  number: "a number",
  object: "an object",
  string: "a string",
};

function spell(value: Json): string {
  return typeof value === "string" ? value : stringifyJson(value);
}

export function unknownField(name: string, choices: readonly string[]): string {
  return `Unknown field ${quote(name)}. ${adviseChoices(name, choices)}`;
}

function issueOf(error: ErrorObject): Issue {
  const { instancePath: path, params, data } = error;
  switch (error.keyword) {
    case "required":
      return { path: path + pointer(params.missingProperty), message: "Missing. This field is required." };
    case "additionalProperties":
    case "unevaluatedProperties": {
      const name = String(params.additionalProperty ?? params.unevaluatedProperty);
      return {
        path: path + pointer(name),
        message: unknownField(name, propertiesOf(error.parentSchema as JsonObject)),
      };
    }
    case "type": {
      const expected = [params.type].flat().map((type: string) => TYPE_NAMES[type] ?? type);
      const given = typeof data === "string" ? `, not the string ${quote(data)}` : "";
      return { path, message: `Must be ${expected.join(" or ")}${given}.` };
    }
    case "enum": {
      const advice = adviseChoices(typeof data === "string" ? data : "", params.allowedValues.map(spell));
      return { path, message: `Not a valid value. ${advice}` };
    }
    case "const":
      return { path, message: `Must be ${stringifyJson(params.allowedValue)}.` };
    case "uniqueItems":
      return { path, message: "Must not hold the same item twice." };
    case "false schema":
      return { path, message: "Not allowed here. Leave it out." };
    default:
      return {
        path,
        message: `${(error.message ?? "must be valid").replace(/^must( NOT)?/, (_, not) => (not ? "Must not" : "Must"))}.`,
      };
  }
}

/** Ajv's errors as issues that name the cure, each at the place of the faulty value. */
export function schemaIssues(errors: readonly ErrorObject[]): Issue[] {
  const issues = errors.slice(0, MOST_ISSUES).map(issueOf);
  const distinct = [...new Map(issues.map((issue) => [`${issue.path} ${issue.message}`, issue])).values()];
  if (errors.length <= MOST_ISSUES) return distinct;
  return [...distinct, { path: "", message: `There are ${errors.length - MOST_ISSUES} more faults than are listed.` }];
}
