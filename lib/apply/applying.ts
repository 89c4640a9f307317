import { z } from "zod";
import type { Member } from "@/lib/access/member";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { Tx } from "@/lib/platform/database/tenant";
import type { Issue } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import type { JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { issueSchema, jsonObjectSchema } from "@/lib/platform/schemas";

/** Advice reads every known name, which thousands of faults could not each afford. */
export const MOST_ADVISED = 50;

export const configChangeSchema = z.object({
  kind: z.string(),
  name: z.string(),
  action: z.enum(["created", "updated", "removed"]),
  detail: jsonObjectSchema.optional().describe("What it is now, or its new revision. Never a secret."),
});
export type ConfigChange = z.output<typeof configChangeSchema>;

export const appliedSchema = z.object({
  changes: z.array(configChangeSchema),
  warnings: z.array(issueSchema).describe("What was accepted, but may not do what was meant."),
  versions: z
    .record(z.string(), z.string().nullable())
    .optional()
    .describe(
      "If asked for: the version of each thing that the document replaces, by the JSON Pointer at which to name it.",
    ),
  consequences: z.string().optional().describe("With the versions: a hash of them, the changes and the warnings."),
});
export type Applied = z.output<typeof appliedSchema>;

/** One `apply` in progress. A section notes its faults and goes on, so that all of them are reported at once. */
export interface Applying extends Pick<Platform, "keyring" | "config"> {
  readonly tx: Tx;
  readonly slug: string;
  /** With the rights that they had before this document. */
  readonly member: Member;
  readonly now: Date;
  readonly changes: ConfigChange[];
  readonly issues: Issue[];
  readonly warnings: Issue[];
  /** The names of what it has removed that others can name, each with the place in the document that did it. */
  readonly removed: Record<"app" | "connection" | "role" | "policy", Map<string, string>>;
}

export function noteChange(
  applying: Applying,
  kind: string,
  name: string,
  existed: boolean,
  detail?: JsonObject,
): void {
  applying.changes.push({ kind, name, action: existed ? "updated" : "created", detail });
}

export function noteRemoval(applying: Applying, kind: string, name: string, detail?: JsonObject): void {
  applying.changes.push({ kind, name, action: "removed", detail });
}

export function noteFault(applying: Pick<Applying, "issues">, path: string, message: string): undefined {
  applying.issues.push({ path, message });
}

export function noteWarning(applying: Applying, path: string, message: string): void {
  applying.warnings.push({ path, message });
}

/** What a name refers to. A name that refers to nothing is noted as a fault. */
export function lookUp<Value>(
  applying: Applying,
  path: string,
  kind: string,
  known: ReadonlyMap<string, Value>,
  name: string,
): Value | undefined {
  if (known.has(name)) return known.get(name);
  const advice = applying.issues.length < MOST_ADVISED ? ` ${adviseChoices(name, [...known.keys()])}` : "";
  return noteFault(applying, path, `There is no ${kind} ${quote(name)}.${advice}`);
}

export function indexBy<Row>(rows: readonly Row[], keyOf: (row: Row) => string): Map<string, Row> {
  return new Map(rows.map((row) => [keyOf(row), row]));
}

export function isSame(a: unknown, b: unknown): boolean {
  return hashOf(a) === hashOf(b);
}
