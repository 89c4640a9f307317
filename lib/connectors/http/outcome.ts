import { STATUS_CODES } from "node:http";
import type { Call, Clue, SendResult } from "@/lib/connectors/connector";
import { declaredVerdict, usualVerdict } from "@/lib/connectors/shared/verdict";
import { recordId } from "@/lib/contract/records/target";
import { pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { type AppAnswer, isSuccess } from "@/lib/upstream/messages";
import type { Exchange } from "@/lib/upstream/upstream";
import { errorMessage, isWebPage, unwrapRecord, unwrapResult } from "./answer";
import { isThrottled, problemOf, secondsToWait } from "./problem";

/** What a write was made conditional on, and the ETag that it could have been. */
export type Precondition = { ifMatch: string | undefined; etag: string | null };

/** What became of a write. */
export function outcomeOf(call: Call, exchange: Exchange, precondition: Precondition): SendResult {
  if (exchange.kind !== "answered") return { outcome: exchange.kind, error: exchange.problem.summary };
  const { operation } = call;
  const { answer } = exchange;
  const { status } = answer;
  if (isSuccess(answer) && declaredVerdict(operation, answer.body) !== false)
    return { status, ...afterYes(call, answer) };

  const evidence = { status, error: problemOf(call, answer).summary, retryAfterSeconds: secondsToWait(answer) };
  if (isThrottled(answer, operation.http.throttle_statuses)) return { ...evidence, outcome: "throttled" };
  // 302 and 303 are how many Apps answer a write that they did carry out.
  if (status >= 500 || status === 302 || status === 303) return { ...evidence, outcome: "ambiguous" };
  const isConflict = operation.versionField ? status === 409 || status === 412 : status === 412 && precondition.ifMatch;
  if (isConflict) return { ...evidence, outcome: "conflict" };
  return { ...evidence, ...refusal(status), clue: ifMatchClue(status, precondition) };
}

/** An App answers 409 to an idempotency key whose first request is still running. */
function refusal(status: number): Pick<SendResult, "outcome" | "mayBeBusy"> {
  return status === 409 ? { outcome: "refused", mayBeBusy: true } : { outcome: "refused" };
}

/** Attempts of the first stored format kept only the status of a refusal. */
export function classifyFirstFormatRefusal(status: number): Pick<SendResult, "outcome" | "mayBeBusy"> {
  if (status === 429) return { outcome: "throttled" };
  return status === 412 ? { outcome: "conflict" } : refusal(status);
}

function ifMatchClue(status: number, { ifMatch, etag }: Precondition): Clue | undefined {
  if (ifMatch || !etag || (status !== 412 && status !== 428)) return undefined;
  return { key: "if_match", value: etag.startsWith("W/") ? "weak" : true };
}

/** A 2xx proves little: sign-in pages and errors come with one too. So the body must bear it out. */
function afterYes(call: Call, answer: AppAnswer): SendResult {
  const { resource, operation } = call;
  const { status, body } = answer;
  const doubt = (fault: string, clue?: Clue): SendResult => ({
    outcome: "ambiguous",
    error: { code: "app_error", detail: `The App answered ${status}${fault}.` },
    clue,
  });
  if (isWebPage(answer)) return doubt(" with a web page, as it may when the credential is no longer signed in");

  const record = unwrapRecord(resource, operation, answer);
  const id = (record && recordId(resource, record)) ?? undefined;
  const isDeclaredYes = declaredVerdict(operation, body) === true;
  const usual = isDeclaredYes ? null : usualVerdict(resource, body, id !== undefined);
  if (usual?.isYes === false) {
    const words = errorMessage(resource, operation, answer).replace(/\.$/, "");
    return doubt(`, but its answer reads like an error: ${words}`, { key: "success", value: usual.condition });
  }

  const evidence = { result: unwrapResult(resource, operation, answer), recordId: id };
  if (status === 202) return { ...evidence, outcome: "pending", retryAfterSeconds: secondsToWait(answer) };
  // The Contract describes no form for an action's answer, and 201 itself says that something was made.
  const isAsDescribed = record !== null || operation.kind === "action" || status === 201 || saysNothing(answer);
  if (isAsDescribed || isDeclaredYes || usual?.isYes) return { ...evidence, outcome: "accepted" };
  return doubt(`, but not with the ${resource.key} that the Contract describes`, recordClue(call, body));
}

/** Some frameworks send the status's own name where there is nothing to say. */
function saysNothing({ status, body }: AppAnswer): boolean {
  if (typeof body === "string") return body.trim().toLowerCase() === STATUS_CODES[status]?.toLowerCase();
  return body === null || (typeof body === "object" && Object.keys(body).length === 0);
}

/** Where the record is instead, if the answer has just one. */
function recordClue({ resource }: Call, body: Json): Clue | undefined {
  if (!isObject(body)) return undefined;
  const places = [["", body] as const, ...Object.entries(body).map(([key, value]) => [pointer(key), value] as const)];
  // A job or a receipt has an id too, but hardly a second field of the Resource.
  const isRecord = (value: JsonObject): boolean =>
    recordId(resource, value) !== null &&
    Object.keys(value).filter((name) => resource.fields.has(name)).length >= Math.min(2, resource.fields.size);
  const [only, ...others] = places.filter(([, value]) => isObject(value) && isRecord(value));
  return only && others.length === 0 ? { key: "record_at", value: only[0] } : undefined;
}
