import { CountersignError } from "./error.js";

/** A GET without a body, and a POST with one. `path` is below /api/v1. */
export type Api = <Answer>(path: string, body?: object, signal?: AbortSignal) => Promise<Answer>;

export function apiAt(url: string, token: string): Api {
  if (!URL.canParse(url)) throw new CountersignError("invalid_input", 'Give "url", such as http://127.0.0.1:3000.');
  if (!/^\s*[!-~]+\s*$/.test(token ?? "")) {
    throw new CountersignError("unauthenticated", 'Give "token": an agent token, which the console issues.');
  }
  const { origin } = new URL(url);
  const headers = { authorization: `Bearer ${token.trim()}`, "content-type": "application/json" };

  return async (path, body, signal) => {
    const request = { method: body ? "POST" : "GET", headers, body: body && JSON.stringify(body), signal };
    let response: Response;
    let text: string;
    try {
      // Following a redirect would send the call to wherever it points.
      response = await fetch(`${origin}/api/v1${path}`, { ...request, redirect: "manual" });
      text = await response.text();
    } catch (cause) {
      signal?.throwIfAborted();
      const detail = `The gateway at ${origin} did not answer. Check "url", or try again; a write needs the same dedupeKey.`;
      throw new CountersignError("service_unavailable", detail, { cause });
    }
    const { ok, status } = response;
    if (!response.headers.get("content-type")?.startsWith(ok ? "application/json" : "application/problem+json")) {
      const detail = `${origin} answered ${status}, and not as the gateway does. Check "url", or try again.`;
      throw new CountersignError("service_unavailable", detail, { status });
    }
    const answer = JSON.parse(text);
    if (ok) return answer;
    const retryAfterSeconds = Number(response.headers.get("retry-after")) || undefined;
    throw new CountersignError(answer.code, answer.detail, { status, issues: answer.issues, retryAfterSeconds });
  };
}
