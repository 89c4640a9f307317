import { flatten } from "@/lib/connectors/shared/answer";
import { carriesMarker } from "@/lib/connectors/shared/find-record";
import type { Operation, Resource, Target } from "@/lib/contract/catalog";
import { MARKER_PARAM, paramNames } from "@/lib/contract/template";
import { valueAt } from "@/lib/contract/values";
import { isObject, type JsonObject } from "@/lib/platform/json";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { unwrapRecords } from "./answer";
import { buildPath, encodeQuery, fillQuery } from "./encode";

/** The read that looks for a Step's marker. Null where the operation declares none. */
export function buildProbe(
  resource: Resource,
  { probe, http }: Operation,
  target: Target,
  marker: string,
): { request: AppRequest; conclusive: boolean; settleSeconds: number } | null {
  if (!probe) return null;
  const others = { [MARKER_PARAM]: marker };
  const query = encodeQuery(fillQuery(resource, probe.query, target, others), http);
  return {
    request: { method: "GET", path: buildPath(resource, probe.path, target, others), query, body: null },
    conclusive: probe.conclusive,
    settleSeconds: probe.settleSeconds,
  };
}

/**
 * The raw record that carries the marker. An App may ignore the probe's filter, so no other counts. An answer of the
 * wrong shape throws: to take it for "not found" could send a write twice.
 */
export function findMarked(
  resource: Resource,
  operation: Operation,
  answer: AppAnswer,
  marker: string,
): JsonObject | null {
  const { probe, markerField, http } = operation;
  if (!probe || !markerField) return null;
  const carries = (record: JsonObject): boolean => carriesMarker(resource, operation, record, marker);

  const found = valueAt(answer.body, http.record_at);
  const single = isObject(found) ? flatten(http, found) : null;
  // An envelope may echo the filter, so the answer is a single record only where it holds no list.
  const holdsList = Array.isArray(valueAt(answer.body, probe.recordsAt));
  if (single && !holdsList && paramNames(probe.path).includes(MARKER_PARAM) && carries(single)) return single;
  return unwrapRecords(operation, probe.recordsAt, answer).find(carries) ?? null;
}
