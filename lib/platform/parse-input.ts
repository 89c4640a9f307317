import type { z } from "zod";
import { adviseChoices, quote } from "./choices";
import { type Issue, invalidInput, pointer } from "./errors";

export type Checked<Value> = { ok: true; value: Value } | { ok: false; issues: Issue[] };

const MOST_ISSUES = 1_000;
/** Each value can be a fault, and a fault takes a hundred times its memory. */
const THOROUGH_UP_TO_VALUES = 100_000;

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
    return issue.keys.slice(0, MOST_ISSUES + 1).map((key) => ({
      path: pointer(...issue.path, key),
      message: `Unknown key ${quote(key)}. ${adviseChoices(key, valid)}`,
    }));
  }
  const message = (issue.code === "invalid_key" && issue.issues[0]?.message) || issue.message;
  return [{ path: pointer(...issue.path), message: /[.?]$/.test(message) ? message : `${message}.` }];
}

/** What is left of `room` after counting the values in `value`. It stops once there is none. */
function roomAfter(value: unknown, room: number): number {
  let left = room - 1;
  if (typeof value !== "object" || value === null) return left;
  for (const member of Array.isArray(value) ? value : Object.values(value)) {
    if (left < 0) break;
    left = roomAfter(member, left);
  }
  return left;
}

/** Checks a value from outside against a schema, and gives the path of each fault, or of the first in a huge one. */
export function checkInput<Schema extends z.ZodType>(schema: Schema, value: unknown): Checked<z.output<Schema>> {
  const options = { error: messageFor, abortEarly: roomAfter(value, THOROUGH_UP_TO_VALUES) < 0 };
  const result = schema.safeParse(value, options);
  if (result.success) return { ok: true, value: result.data };
  const issues: Issue[] = [];
  for (const issue of result.error.issues) {
    if (issues.push(...issuesOf(issue)) <= MOST_ISSUES) continue;
    const more = { path: "", message: `There are more than ${MOST_ISSUES} faults, and the rest are not listed.` };
    return { ok: false, issues: [...issues.slice(0, MOST_ISSUES), more] };
  }
  return { ok: false, issues };
}

/** Like `checkInput`, but throws `invalid_input`. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const checked = checkInput(schema, value);
  if (!checked.ok) throw invalidInput(checked.issues);
  return checked.value;
}
