import type { Handle, Plan } from "./types.js";

export type Issue = { path: string; message: string };

/** How a write ended, that the wait for it did, or one of the server's codes. */
export type ErrorCode = "rejected" | "stale" | "unknown" | "erased" | "timeout" | (string & {});

interface Details {
  status?: number;
  issues?: readonly Issue[];
  retryAfterSeconds?: number;
  handle?: Handle;
  plan?: Plan;
  cause?: unknown;
}

/** Its message says what to do next. */
export class CountersignError extends Error {
  override readonly name = "CountersignError";
  readonly code: ErrorCode;
  /** The HTTP status, where the server refused. */
  readonly status: number | undefined;
  readonly issues: readonly Issue[];
  readonly retryAfterSeconds: number | undefined;
  /** Once a write has been proposed, the way back to it. */
  readonly handle: Handle | undefined;
  /** The Plan as it was last seen. */
  readonly plan: Plan | undefined;

  constructor(code: ErrorCode, message: string, details: Details = {}) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.status = details.status;
    this.issues = details.issues ?? [];
    this.retryAfterSeconds = details.retryAfterSeconds;
    this.handle = details.handle;
    this.plan = details.plan;
  }
}
