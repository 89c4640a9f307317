import { errorWords, flatten, visibleResult } from "@/lib/connectors/shared/answer";
import type { Operation, Resource } from "@/lib/contract/catalog";
import { dropHidden } from "@/lib/contract/hidden";
import { visibleRecord } from "@/lib/contract/records/record";
import { recordId } from "@/lib/contract/records/target";
import { valueAt } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { AppAnswer } from "@/lib/upstream/messages";

const PAGE_START = /^\s*<(!doctype|html)/i;

/** The raw records of an answer that should hold a list of them at `at`. */
export function unwrapRecords(operation: Operation, at: string, { body }: AppAnswer): JsonObject[] {
  const found = valueAt(body, at);
  // Some Apps answer an empty list with null, or leave its key out of an otherwise empty object.
  if (found === null || (at !== "" && isObject(body) && Object.keys(body).length === 0)) return [];
  if (Array.isArray(found) && found.every(isObject)) return found.map((record) => flatten(operation.http, record));
  const fault = `The App's answer for ${operation.name} holds no list of records at "${at}".`;
  throw new Problem("app_error", `${fault} Ask the App's author to check records_at in the Contract.`);
}

/** The raw record of an answer. A write may answer `{"ok": true}`, so there only an object with an id counts. */
export function unwrapRecord(resource: Resource, operation: Operation, answer: AppAnswer): JsonObject | null {
  const found = valueAt(answer.body, operation.http.record_at);
  if (!isObject(found) || Object.keys(found).length === 0) return null;
  const record = flatten(operation.http, found);
  if (operation.kind === "detail" || recordId(resource, record) !== null) return record;
  return operation.kind !== "action" && resource.idParams.length === 0 ? record : null;
}

/** Whether an answer that holds its record in a list, as at `/Tasks/0`, holds none. */
export function isEmptyList({ http: { record_at } }: Operation, { body }: AppAnswer): boolean {
  const list = record_at.endsWith("/0") ? valueAt(body, record_at.slice(0, -2)) : undefined;
  return Array.isArray(list) && list.length === 0;
}

/** What a write, an action or a tool gives back. */
export function unwrapResult(resource: Resource, operation: Operation, answer: AppAnswer): Json {
  const record = unwrapRecord(resource, operation, answer);
  if (record) return visibleRecord(resource, record);
  return visibleResult(resource, operation, valueAt(answer.body, operation.http.record_at) ?? answer.body);
}

/** Whether the answer is meant for a browser. Some frameworks call any text HTML, so it must hold a tag too. */
export function isWebPage({ headers, body }: AppAnswer): boolean {
  if (typeof body !== "string") return false;
  return PAGE_START.test(body) || (/html/i.test(headers["content-type"] ?? "") && /<[a-z!]/i.test(body));
}

/** The App's own words about an error. Empty when it gave none. */
export function errorMessage(resource: Resource, operation: Operation, answer: AppAnswer): string {
  // An error page says no more than its status.
  if (typeof answer.body === "string" && PAGE_START.test(answer.body)) return "";
  return errorWords(dropHidden(resource.dropped, answer.body), operation.http.error_at);
}
