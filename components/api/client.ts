import type { Current, ErrorCode, Issue, ProblemBody } from "@/lib/platform/errors";

/** The API's refusal. Its `message` is the `detail`, which is written to be shown. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: ErrorCode;
  readonly issues: readonly Issue[];
  readonly current: Current;

  constructor(problem: ProblemBody) {
    super(problem.detail);
    this.name = "ApiError";
    this.status = problem.status;
    this.code = problem.code;
    this.issues = problem.issues ?? [];
    this.current = problem.current ?? {};
  }
}

export function hasCode(error: unknown, code: ErrorCode): boolean {
  return error instanceof ApiError && error.code === code;
}

/** Whether asking again would get the same answer. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && error.status < 500 && error.code !== "rate_limited";
}

/** What the API said about the part of the input at this JSON Pointer, for a Field's `error`. */
export function issueAt(error: unknown, path: string): string | undefined {
  if (!(error instanceof ApiError)) return undefined;
  return error.issues.find((issue) => issue.path === path || issue.path.startsWith(`${path}/`))?.message;
}

export type QueryParameters = Readonly<Record<string, string | number | boolean | null | undefined>>;

/** Leaves out the parameters that are empty. */
export function withQuery(path: string, parameters: QueryParameters): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value !== undefined && value !== null && value !== "") query.set(name, String(value));
  }
  return query.size > 0 ? `${path}?${query}` : path;
}
