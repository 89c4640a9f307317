import { z } from "zod";

/** Every error that the gateway can answer with, and its HTTP status. */
export const ERROR_STATUS = {
  malformed_request: 400,
  unauthenticated: 401,
  forbidden: 403,
  effect_ceiling_exceeded: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  dedupe_conflict: 409,
  plan_changed: 409,
  already_decided: 409,
  already_exists: 409,
  binding_unassigned: 409,
  unavailable: 409,
  too_large: 413,
  invalid_input: 422,
  unsupported_operation: 422,
  app_rejected: 422,
  rate_limited: 429,
  internal_error: 500,
  app_error: 502,
  service_unavailable: 503,
  app_timeout: 504,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;
export const errorCodeSchema = z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]);

/** One fault of an input. `path` is a JSON Pointer into what the caller sent. */
export type Issue = { path: string; message: string };

/** With `conflict`: what is stored now, by the path of each issue. Null where nothing is. */
export type Current = Readonly<Record<string, unknown>>;

export type ProblemBody = { status: number; code: ErrorCode; detail: string; issues?: Issue[]; current?: Current };

type ProblemOptions = { issues?: readonly Issue[]; current?: Current; retryAfterSeconds?: number; cause?: unknown };

/** An error whose `detail` is safe to show and says what to do next. Its `cause` goes only to the log. */
export class Problem extends Error {
  readonly code: ErrorCode;
  readonly issues: readonly Issue[];
  readonly current: Current | undefined;
  readonly retryAfterSeconds: number | undefined;

  constructor(code: ErrorCode, detail: string, options: ProblemOptions = {}) {
    super(detail, { cause: options.cause });
    this.name = "Problem";
    this.code = code;
    this.issues = options.issues ?? [];
    this.current = options.current;
    this.retryAfterSeconds = options.retryAfterSeconds;
  }

  /** The part that is stored, where this ends a Step or an attempt. */
  get summary(): { code: ErrorCode; detail: string } {
    return { code: this.code, detail: this.message };
  }

  get body(): ProblemBody {
    const body = { status: ERROR_STATUS[this.code], code: this.code, detail: this.message };
    const { issues, current } = this;
    return { ...body, ...(issues.length > 0 && { issues: [...issues] }), ...(current && { current }) };
  }
}

export function pointer(...segments: readonly PropertyKey[]): string {
  return segments.map((segment) => `/${String(segment).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

/** The same issues, as seen from a document that holds their input at `prefix`. */
export function under(prefix: string, issues: readonly Issue[]): Issue[] {
  return issues.map((issue) => ({ ...issue, path: prefix + issue.path }));
}

export function invalidInput(issues: readonly Issue[]): Problem {
  const [first] = issues;
  const fault = first ? `${first.path || "The input"}: ${first.message}` : "The input is not valid.";
  const rest = issues.length > 1 ? ` There are ${issues.length} faults in all, listed in "issues".` : "";
  return new Problem("invalid_input", `${fault}${rest} Nothing was changed. Correct it and try again.`, { issues });
}
