import type { ErrorCode, Issue, ProblemBody } from "@/lib/platform/errors";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/** The API's refusal. Its `message` is the `detail`, which is written to be shown. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: ErrorCode;
  readonly issues: readonly Issue[];

  constructor(problem: ProblemBody) {
    super(problem.detail);
    this.name = "ApiError";
    this.status = problem.status;
    this.code = problem.code;
    this.issues = problem.issues ?? [];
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

function unreachable(): ApiError {
  const detail = "The server did not answer. Check your connection and try again.";
  return new ApiError({ status: 503, code: "service_unavailable", detail });
}

/** Calls the HTTP API as the member who is signed in. A string is sent as it is, for JSON that is written already. */
export async function api<Answer>(method: Method, path: string, body?: unknown): Promise<Answer> {
  const json = typeof body === "string" ? body : JSON.stringify(body);
  const content = body === undefined ? {} : { headers: { "content-type": "application/json" }, body: json };
  const response = await fetch(path, { method, cache: "no-store", ...content }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response.status === 204 ? (undefined as Answer) : response.json();
  // A proxy in front of the server answers with a page of its own.
  const isProblem = response.headers.get("content-type")?.includes("problem+json");
  throw isProblem ? new ApiError(await response.json()) : unreachable();
}
