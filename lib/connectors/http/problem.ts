import { Barred, type Call, CredentialRefused, Throttled } from "@/lib/connectors/connector";
import { Problem } from "@/lib/platform/errors";
import { type AppAnswer, isSuccess } from "@/lib/upstream/messages";
import { retryAfterSeconds } from "@/lib/upstream/read-answer";
import { errorMessage } from "./answer";

/** A larger number is a time since 1970, in seconds or beyond that in milliseconds. */
const LONGEST_DELAY = 1e9;

/** How long the App asks to be left alone: by `Retry-After`, or until a rate limit that is used up resets. */
export function secondsToWait(answer: AppAnswer): number | undefined {
  const header = (name: string): string | undefined =>
    answer.headers[`x-ratelimit-${name}`] ?? answer.headers[`ratelimit-${name}`];
  const asked = retryAfterSeconds(answer);
  if (asked !== undefined || header("remaining") !== "0") return asked;
  const reset = Number(header("reset") ?? 0) || 0;
  if (reset < LONGEST_DELAY) return Math.max(0, Math.ceil(reset));
  return Math.max(0, Math.ceil((reset < LONGEST_DELAY * 1000 ? reset : reset / 1000) - Date.now() / 1000));
}

export function isThrottled(answer: AppAnswer, declared: readonly number[] = []): boolean {
  const { status } = answer;
  if (status === 429 || (status === 403 && secondsToWait(answer) !== undefined)) return true;
  return declared.includes(status);
}

/** What an answer that is no success means for the caller. */
export function problemOf({ resource, operation }: Pick<Call, "resource" | "operation">, answer: AppAnswer): Problem {
  const words = errorMessage(resource, operation, answer).replace(/\.$/, "");
  if (isSuccess(answer))
    return new Problem("app_rejected", `The App said that the call failed${words && `: ${words}`}.`);
  return problemOfStatus(answer, words, operation);
}

export function problemOfStatus(answer: AppAnswer, words: string, operation?: Call["operation"]): Problem {
  const { status } = answer;
  const said = `The App answered ${status}${words && `: ${words}`}.`;
  const seconds = secondsToWait(answer);
  if (isThrottled(answer, operation?.http.throttle_statuses))
    return new Throttled("app_rejected", `${said} Wait, then try again.`, { retryAfterSeconds: seconds ?? 1 });
  if (status === 404)
    return new Problem("not_found", `${said} Check ${operation?.kind === "list" ? "" : '"id" and '}"parent".`);
  if (status === 401)
    return new CredentialRefused("app_rejected", `${said} An owner must check the Connection's secret.`);
  if (status === 403) return new Barred("app_rejected", `${said} The App does not let this user do that.`);
  if (status >= 500) return new Problem("app_error", `${said} Try again later.`, { retryAfterSeconds: seconds });
  if (status >= 400) return new Problem("app_rejected", `${said} Correct the request before you try again.`);
  const cure = "If the record was renamed or moved, find it again with data_query.";
  return new Problem("app_error", `The App answered ${status}, a redirect, which the gateway never follows. ${cure}`);
}
