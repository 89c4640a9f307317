import type { Call } from "@/lib/audit/call-log";
import { MissingValue } from "@/lib/bindings/template";
import { type ErrorCode, Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import { NeedsAuthorization } from "@/lib/upstream/refresh-grant";

/** The checks of a call, in their order. "Why?" explains each. */
export const CHECKS = [
  "caller",
  "binding",
  "connection",
  "operation",
  "tool",
  "agent_permission",
  "readable",
  "operation_permission",
  "policy",
  "templates",
  "approval",
  "app_consent",
] as const;

/** Only a real call can also have a Run that has ended, an unknown Resource or faulty arguments. */
export type CheckName = (typeof CHECKS)[number] | "run" | "resource" | "input";

/** What a list was asked and gave. It holds names and ids, and never a value. */
export type ListRead = {
  filters: string[];
  search?: true;
  parent?: Record<string, string>;
  count: number;
  ids?: string[];
};

/** What a call turned out to be about, filled in as it is resolved, for its audit event. */
export type Subject = {
  runId?: string;
  planId?: string;
  connection?: string;
  operation?: string;
  recordId?: string;
  /** As the agent named it: `<binding>.<resource>`. */
  resource?: string;
  /** The Tool of the manifest that the call named. */
  through?: string;
  /** The check that refused the call. */
  check?: CheckName;
  list?: ListRead;
};

/** An agent's own text goes into the log only if it has the form of a name. */
export function asFullName(text: unknown): string | undefined {
  return typeof text === "string" && /^[\w-]{1,100}\.[\w-]{1,100}$/.test(text) ? text : undefined;
}

/** Runs one of a call's checks, and notes its name if it refuses. */
export function checking<Value>(subject: Subject, check: CheckName, run: () => Value): Value {
  try {
    return run();
  } catch (error) {
    if (error instanceof Problem && error.code !== "invalid_input") subject.check = check;
    throw error;
  }
}

/** A refusal that none of the gateway's own checks has claimed is of the arguments, or the App's. */
const CHECK_BY_CODE: Partial<Record<ErrorCode, CheckName>> = {
  invalid_input: "input",
  unsupported_operation: "operation",
  binding_unassigned: "binding",
  forbidden: "app_consent",
  app_rejected: "app_consent",
};

function checkBehind(failure: Problem): CheckName | undefined {
  if (failure instanceof MissingValue) return "templates";
  return failure instanceof NeedsAuthorization ? "connection" : CHECK_BY_CODE[failure.code];
}

/** A subject as the columns and the data of an event. `failure` is null for a call that was answered. */
export function eventPartsOf(
  { resource, through, check, list, ...columns }: Subject,
  failure: Problem | null,
): { columns: Partial<Call>; data: JsonObject } {
  if (failure === null) return { columns, data: list ?? {} };
  const refusedBy = check ?? checkBehind(failure);
  return {
    columns,
    data: { ...(resource && { resource }), ...(refusedBy && { check: refusedBy }), ...(through && { through }) },
  };
}
