import { type Call, CredentialRefused, type SendResult } from "@/lib/connectors/connector";
import { recordId } from "@/lib/contract/records/target";
import { Problem } from "@/lib/platform/errors";
import { type AppAnswer, isSuccess } from "@/lib/upstream/messages";
import { retryAfterSeconds } from "@/lib/upstream/read-answer";
import type { Exchange } from "@/lib/upstream/upstream";
import { errorMessage, unwrapRecord, unwrapResult } from "./answer";

/** What an answer that is no success means for the caller. */
export function problemOf({ resource, operation }: Call, answer: AppAnswer): Problem {
  const { status } = answer;
  const message = errorMessage(resource, operation, answer);
  const said = `The App answered ${status}${message ? `: ${message.replace(/\.$/, "")}` : ""}.`;
  const options = { retryAfterSeconds: retryAfterSeconds(answer) ?? (status === 429 ? 1 : undefined) };
  if (status === 404) return new Problem("not_found", `${said} Check "id" and "parent".`);
  if (status === 401)
    return new CredentialRefused("app_rejected", `${said} An owner must check the Connection's secret.`);
  if (status === 403) return new Problem("app_rejected", `${said} The App does not let this user do that.`);
  if (status === 429) return new Problem("app_rejected", `${said} Wait, then try again.`, options);
  if (status >= 500) return new Problem("app_error", `${said} Try again later.`, options);
  if (status >= 400) return new Problem("app_rejected", `${said} Correct the request before you try again.`);
  const cure = "If the record was renamed or moved, find it again with data_query.";
  return new Problem("app_error", `The App answered ${status}, a redirect, which the gateway never follows. ${cure}`);
}

export function classifyRefusal(status: number, isConditional = true): Pick<SendResult, "outcome" | "mayBeBusy"> {
  if (status === 429) return { outcome: "throttled" };
  if (status === 412 && isConditional) return { outcome: "conflict" };
  // An App answers 409 to an idempotency key whose first request is still running.
  return status === 409 ? { outcome: "refused", mayBeBusy: true } : { outcome: "refused" };
}

/** What became of a write. */
export function outcomeOf(call: Call, exchange: Exchange): SendResult {
  if (exchange.kind !== "answered") return { outcome: exchange.kind, error: exchange.problem.summary };
  const { resource, operation } = call;
  const { answer } = exchange;
  const { status } = answer;
  if (isSuccess(answer)) {
    const record = unwrapRecord(resource, operation, answer);
    const id = (record && recordId(resource, record)) ?? undefined;
    return { outcome: "accepted", status, result: unwrapResult(resource, operation, answer), recordId: id };
  }
  const evidence = { status, error: problemOf(call, answer).summary, retryAfterSeconds: retryAfterSeconds(answer) };
  // 302 and 303 are how many Apps answer a write that they did carry out.
  const isAmbiguous = status >= 500 || status === 302 || status === 303;
  return { ...evidence, ...(isAmbiguous ? { outcome: "ambiguous" } : classifyRefusal(status, operation.ifMatch)) };
}
