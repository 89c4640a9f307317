import { cureFor } from "@/lib/platform/certificates";
import type { ProblemBody } from "@/lib/platform/errors";
import { type Json, parseJson, stringifyJson } from "@/lib/platform/json";
import { CommandError, EXIT } from "./exit";

/** The server said no. */
export class Refusal extends CommandError {
  readonly problem: ProblemBody;

  constructor(problem: ProblemBody) {
    super(problem.detail);
    this.problem = problem;
  }
}

export type Api = <Answer>(method: "GET" | "POST" | "DELETE", path: string, body?: Json) => Promise<Answer>;

/** Commands are clients of the same API as everything else. `path` is below /api/v1. */
export function apiClient(url: string, token?: string): Api {
  return async (method, path, body) => {
    const response = await fetch(`${url.replace(/\/+$/, "")}/api/v1${path}`, {
      method,
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token.trim()}` }) },
      body: body === undefined ? undefined : stringifyJson(body),
      // A redirect would take the body, secrets and all, to wherever it points.
      redirect: "manual",
    }).catch((error) => {
      const cause = error.cause?.code ?? error.cause?.message ?? "not a valid address or token";
      const cure = cureFor(String(cause), "Start the server, or correct --url.");
      throw new CommandError(`Cannot reach ${url} (${cause}). ${cure}`, EXIT.unreachable);
    });
    if (response.status === 204) return undefined as never;
    if (!response.headers.get("content-type")?.includes("json")) {
      throw new CommandError(
        `${url} answered ${response.status}, and not as Countersign does. Correct --url.`,
        EXIT.unreachable,
      );
    }
    const answer = parseJson(await response.text());
    if (!response.ok) throw new Refusal(answer as unknown as ProblemBody);
    return answer as never;
  };
}
