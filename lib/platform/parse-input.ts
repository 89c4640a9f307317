import type { z } from "zod";
import { adviseChoices, quote } from "./choices";
import { type Issue, invalidInput, pointer } from "./errors";

export type Checked<Value> = { ok: true; value: Value } | { ok: false; issues: Issue[] };

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  object: "an object",
  record: "an object",
  string: "a string",
};

/** zod's messages, reworded where they would not name the cure. */
const messageFor: z.core.$ZodErrorMap = (issue) => {
  switch (issue.code) {
    case "invalid_type": {
      const expected = TYPE_NAMES[issue.expected] ?? issue.expected;
      return issue.input === undefined ? `Missing. Give ${expected}.` : `Must be ${expected}.`;
    }
    case "invalid_value": {
      const given = typeof issue.input === "string" ? issue.input : "";
      const fault = issue.input === undefined ? "Missing." : "Not a valid value.";
      return `${fault} ${adviseChoices(given, issue.values.map(String))}`;
    }
    case "unrecognized_keys": {
      // A message is all that zod keeps, so the valid keys travel in it to `issuesOf`.
      const shape = issue.inst && "shape" in issue.inst ? issue.inst.shape : {};
      return JSON.stringify(Object.keys(shape as object));
    }
    default:
      return undefined;
  }
};

function issuesOf(issue: z.core.$ZodIssue): Issue[] {
  if (issue.code === "unrecognized_keys") {
    const valid: string[] = JSON.parse(issue.message);
    return issue.keys.map((key) => ({
      path: pointer(...issue.path, key),
      message: `Unknown key ${quote(key)}. ${adviseChoices(key, valid)}`,
    }));
  }
  const message = (issue.code === "invalid_key" && issue.issues[0]?.message) || issue.message;
  return [{ path: pointer(...issue.path), message: /[.?]$/.test(message) ? message : `${message}.` }];
}

/** Checks a value from outside against a schema, and gives the path of every fault. */
export function checkInput<Schema extends z.ZodType>(schema: Schema, value: unknown): Checked<z.output<Schema>> {
  const result = schema.safeParse(value, { error: messageFor });
  return result.success
    ? { ok: true, value: result.data }
    : { ok: false, issues: result.error.issues.flatMap(issuesOf) };
}

/** Like `checkInput`, but throws `invalid_input`. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const checked = checkInput(schema, value);
  if (!checked.ok) throw invalidInput(checked.issues);
  return checked.value;
}
