import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { SendResult } from "@/lib/connectors/connector";
import type { Operation } from "@/lib/contract/catalog";
import { comparedValues, findDrift, takeBaseline } from "@/lib/contract/records/diff";
import { canonicalText } from "@/lib/contract/values";
import type { PreparedStep } from "@/lib/executor/prepare-step";
import { mismatchesOf, readRecord, readTraces, showsApplied } from "@/lib/executor/read-back";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { TestCopy } from "./test-copy";

const PROBE_EVERY_MS = 500;

/** What the gateway takes on trust about an operation. "non-idempotent" promises nothing. */
export function claimsOf({ kind, effect, ifMatch }: Operation): string[] {
  const isClaim = effect !== "non-idempotent" && kind !== "list" && kind !== "detail";
  return [...(ifMatch ? ["if_match"] : []), ...(isClaim ? [effect] : [])];
}

async function recordOf(sample: PreparedStep, id = sample.target.id): Promise<JsonObject | undefined> {
  const read = await readRecord(sample, id);
  if (read.kind === "error") throw read.problem;
  return read.kind === "record" ? read.record.raw : undefined;
}

function changedFields({ resource, operation }: PreparedStep, before?: JsonObject, after?: JsonObject): string {
  if (!before || !after) return "";
  // The baseline of an action that declares nothing is every steady field.
  const whole = takeBaseline(resource, { ...operation, kind: "action", sets: null, replaces: false }, {}, before);
  return findDrift(resource, whole, after)
    .map(({ field }) => field)
    .join(", ");
}

function accepted(sent: SendResult): SendResult {
  if (sent.outcome === "accepted" || sent.outcome === "pending") return sent;
  throw new Problem("app_rejected", sent.error?.detail ?? "");
}

/** Each gives why the claim is false, or null. It throws where the sample itself does not go through. */
type Check = (copy: TestCopy, sample: PreparedStep, before: JsonObject | undefined) => Promise<string | null>;

const readOnly: Check = async (copy, sample, before) => {
  accepted(await copy.send(sample, before));
  const fields = changedFields(sample, before, await recordOf(sample));
  return fields ? `Calling it changed the record (${fields}).` : null;
};

const idempotent: Check = async (copy, sample, before) => {
  const first = accepted(await copy.send(sample, before));
  const id = sample.operation.kind === "create" ? (first.recordId ?? null) : sample.target.id;
  const between = await recordOf(sample, id);
  const second = await copy.send(sample, before);
  const fields = changedFields(sample, between, await recordOf(sample, id));
  if (fields) return `The repeat under the same key changed the record again (${fields}).`;
  if (second.outcome !== first.outcome)
    return `The repeat under the same key did not get the first answer. ${second.error?.detail}`;
  if (first.recordId !== second.recordId) return `One key made two records: ${first.recordId} and ${second.recordId}.`;
  const isSame =
    first.recordId !== undefined || canonicalText(first.result ?? null) === canonicalText(second.result ?? null);
  return isSame ? null : "The repeat under the same key got another answer than the first.";
};

/** A probe reads one page, so where the App ignores its filter, a marker on a later page would pass for absent. */
async function ignoresFilter(sample: PreparedStep): Promise<boolean> {
  if (!sample.operation.probe?.conclusive) return false;
  const found = await sample.reader.connector.probe({ ...sample, marker: randomUUID() }).catch(() => null);
  return (found?.others ?? 0) > 0;
}

const reconcilable: Check = async (copy, sample, record) => {
  const before = record ? comparedValues(sample.resource, record) : {};
  const ahead = await readTraces(sample);
  if (ahead.kind === "error") return `The probe does not work. ${ahead.problem.message}`;
  if (showsApplied(sample, before, ahead))
    throw new Problem("invalid_input", "The record is already as the sample would leave it.");
  accepted(await copy.send(sample, record));
  const seconds = sample.operation.probe?.settleSeconds ?? 0;
  const until = performance.now() + seconds * 1000;
  for (;;) {
    const isLast = performance.now() >= until;
    const read = await readTraces(sample);
    if (read.kind === "error") return `The probe does not work. ${read.problem.message}`;
    if (showsApplied(sample, before, read)) break;
    const fields = mismatchesOf(sample, read)
      ?.map(({ field }) => field)
      .join(", ");
    if (isLast && sample.operation.probe)
      return `The App accepted the write, and the probe did not find its marker in ${seconds} s.`;
    if (isLast) return `The App accepted the write, and its record does not show it${fields ? ` (${fields})` : ""}.`;
    await sleep(PROBE_EVERY_MS);
  }
  return (await ignoresFilter(sample))
    ? "The probe is not conclusive: the App ignores its filter, and gives other records."
    : null;
};

const ifMatch: Check = async (copy, sample, before) => {
  const read = await readRecord(sample);
  const etag = read.kind === "record" ? read.record.version : null;
  if (!etag || (etag.startsWith("W/") && sample.operation.ifMatch !== "weak"))
    return "The record comes without a strong ETag, so If-Match is never sent.";
  const sent = await copy.send(sample, before, `"${randomUUID()}"`);
  if (sent.outcome === "conflict") return null;
  return `With a wrong If-Match, the App answered ${accepted(sent).status} and not 412.`;
};

const CHECKS: Record<string, Check> = { if_match: ifMatch, "read-only": readOnly, idempotent, reconcilable };

/** Why a claim is false, or null if nothing spoke against it. */
export async function checkClaim(copy: TestCopy, sample: PreparedStep, claim: string): Promise<string | null> {
  return (await CHECKS[claim]?.(copy, sample, await recordOf(sample))) ?? null;
}
