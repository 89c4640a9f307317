import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { unwrapRecords } from "@/lib/connectors/http/answer";
import type { Operation } from "@/lib/contract/catalog";
import { findDrift, takeBaseline } from "@/lib/contract/records/diff";
import { canonicalText } from "@/lib/contract/values";
import { lookAtRecord, lookForTraces, probeOf } from "@/lib/executor/look";
import { valuesOf } from "@/lib/executor/observe";
import { mismatchesOf, showsApplied } from "@/lib/executor/read-back";
import type { Work } from "@/lib/executor/work";
import { encode } from "@/lib/plans/step";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { Sent, TestCopy } from "./test-copy";

const PROBE_EVERY_MS = 500;

/** What the gateway takes on trust about an operation. "non-idempotent" promises nothing. */
export function claimsOf({ kind, effect, ifMatch }: Operation): string[] {
  const isClaim = effect !== "non-idempotent" && kind !== "list" && kind !== "detail";
  return [...(ifMatch ? ["if_match"] : []), ...(isClaim ? [effect] : [])];
}

async function recordOf(work: Work, id = work.target.id): Promise<JsonObject | undefined> {
  const sight = await lookAtRecord(work, { ...work.target, id });
  if (sight.kind === "error") throw sight.problem;
  return sight.kind === "record" ? sight.record.raw : undefined;
}

function changedFields({ resource, operation }: Work, before?: JsonObject, after?: JsonObject): string {
  if (!before || !after) return "";
  // The baseline of an action that declares nothing is every steady field.
  const whole = takeBaseline(resource, { ...operation, kind: "action", sets: null, replaces: false }, {}, before);
  return findDrift(resource, whole, after)
    .map(({ field }) => field)
    .join(", ");
}

function accepted(sent: Sent): Sent {
  if (sent.outcome === "accepted") return sent;
  throw new Problem("app_rejected", sent.error?.detail ?? "");
}

/** Each gives why the claim is false, or null. It throws where the sample itself does not go through. */
type Check = (copy: TestCopy, work: Work, before: JsonObject | undefined) => Promise<string | null>;

const readOnly: Check = async (copy, work, before) => {
  accepted(await copy.send(work, before));
  const fields = changedFields(work, before, await recordOf(work));
  return fields ? `Calling it changed the record (${fields}).` : null;
};

const idempotent: Check = async (copy, work, before) => {
  const first = accepted(await copy.send(work, before));
  const id = work.operation.kind === "create" ? (first.recordId ?? null) : work.target.id;
  const between = await recordOf(work, id);
  const second = await copy.send(work, before);
  const fields = changedFields(work, between, await recordOf(work, id));
  if (fields) return `The repeat under the same key changed the record again (${fields}).`;
  if (second.outcome !== "accepted")
    return `The repeat under the same key did not get the first answer. ${second.error?.detail}`;
  if (first.recordId !== second.recordId) return `One key made two records: ${first.recordId} and ${second.recordId}.`;
  const isSame =
    first.recordId !== undefined || canonicalText(first.result ?? null) === canonicalText(second.result ?? null);
  return isSame ? null : "The repeat under the same key got another answer than the first.";
};

/** A probe reads one page, so where the App ignores its filter, a marker on a later page would pass for absent. */
async function ignoresFilter(work: Work): Promise<boolean> {
  const { reader, resource, operation } = work;
  const probe = probeOf({ ...work, marker: randomUUID() });
  if (!probe?.conclusive || !operation.probe) return false;
  const answer = await reader.fetch(resource, operation, probe.request).catch(() => null);
  return answer !== null && unwrapRecords(operation, operation.probe.recordsAt, answer).length > 0;
}

const reconcilable: Check = async (copy, work, record) => {
  const before = { before: record ? encode(valuesOf(work.resource, record)) : null };
  const ahead = await lookForTraces(work);
  if (ahead.kind === "error") return `The probe does not work. ${ahead.problem.message}`;
  if (showsApplied(work, before, ahead))
    throw new Problem("invalid_input", "The record is already as the sample would leave it.");
  accepted(await copy.send(work, record));
  const seconds = probeOf(work)?.settleSeconds ?? 0;
  const until = performance.now() + seconds * 1000;
  for (;;) {
    const isLast = performance.now() >= until;
    const sight = await lookForTraces(work);
    if (sight.kind === "error") return `The probe does not work. ${sight.problem.message}`;
    if (showsApplied(work, before, sight)) break;
    const fields = mismatchesOf(work, sight)
      ?.map(({ field }) => field)
      .join(", ");
    if (isLast && probeOf(work))
      return `The App accepted the write, and the probe did not find its marker in ${seconds} s.`;
    if (isLast) return `The App accepted the write, and its record does not show it${fields ? ` (${fields})` : ""}.`;
    await sleep(PROBE_EVERY_MS);
  }
  return (await ignoresFilter(work))
    ? "The probe is not conclusive: the App ignores its filter, and gives other records."
    : null;
};

const ifMatch: Check = async (copy, work, before) => {
  const sight = await lookAtRecord(work, work.target);
  const etag = sight.kind === "record" ? sight.record.etag : null;
  if (!etag || etag.startsWith("W/")) return "The record comes without a strong ETag, so If-Match is never sent.";
  const sent = await copy.send(work, before, `"${randomUUID()}"`);
  if (sent.status === 412) return null;
  return `With a wrong If-Match, the App answered ${accepted(sent).status} and not 412.`;
};

const CHECKS: Record<string, Check> = { if_match: ifMatch, "read-only": readOnly, idempotent, reconcilable };

/** Why a claim is false, or null if nothing spoke against it. */
export async function checkClaim(copy: TestCopy, work: Work, claim: string): Promise<string | null> {
  return (await CHECKS[claim]?.(copy, work, await recordOf(work))) ?? null;
}
