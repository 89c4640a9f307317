import { v5 as uuidv5 } from "uuid";
import type { Run } from "@/lib/bindings/run";
import type { BoundResource } from "@/lib/calls/resolve";
import { buildRequest } from "@/lib/connectors/http/request";
import type { Change, Resource, Target } from "@/lib/contract/catalog";
import { fieldReader } from "@/lib/contract/records/fields";
import { visibleRecord } from "@/lib/contract/records/record";
import { recordKey } from "@/lib/contract/records/target";
import { collect } from "@/lib/contract/values";
import type { StepRow } from "@/lib/platform/database/rows";
import type { ErrorCode } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import { type Json, type JsonObject, parseJson, stringifyJson } from "@/lib/platform/json";
import type { HttpRequest } from "@/lib/upstream/messages";
import type { StepRef } from "./item";

/** What an approval covers. It is stored as text, and the Plan's hash is taken over that text. */
export type StepContent = {
  id: string | StepRef | null;
  /** All parent parameters, those that the Connection fixes included. */
  parent: Record<string, string | StepRef>;
  context: JsonObject;
  input: JsonObject;
  after: number[];
  /** Sent as it stands, unless it waits for the results of earlier Steps. */
  request: HttpRequest;
  changes: Change[];
  /** Each field that the request writes, with the value that it should then hold. */
  written: JsonObject;
  /** The record's fields that earlier Steps will change, or true for all. Rules cannot know these yet. */
  unsettled: string[] | true;
};

export type StepError = { code: ErrorCode | "stale" | "unknown" | "skipped"; detail: string };

/** What is kept of an App's answer, with secrets and hidden fields already gone. */
export type Evidence = {
  status?: number;
  result?: Json;
  recordId?: string;
  error?: StepError;
  retryAfterSeconds?: number;
};

export function encode(value: Json): string;
export function encode(value: Json | undefined): string | undefined;
export function encode(value: Json | undefined): string | undefined {
  return value === undefined ? undefined : stringifyJson(value);
}

/** For columns that only `encode` writes. */
export function decode<Value extends Json>(text: string): Value;
export function decode<Value extends Json>(text: string | null): Value | null;
export function decode<Value extends Json>(text: string | null): Value | null {
  return text === null ? null : (parseJson(text) as Value);
}

export function contentOf(step: Pick<StepRow, "content">): StepContent {
  return decode<StepContent>(step.content);
}

/** A Step's idempotency key and marker. It is derived, so every attempt on every instance uses the same. */
export function markerOf(planId: string, index: number): string {
  return uuidv5(String(index), planId);
}

/** The Resource that a Step was proposed for. It is always there, because the Run pins the Contract. */
export function resourceOfStep(
  run: Run,
  step: Pick<StepRow, "binding" | "operation">,
): BoundResource & { key: string } {
  const [resourceKey = "", key = ""] = step.operation.split(".");
  const binding = run.bindings.get(step.binding);
  const resource = binding?.app.resources.get(resourceKey);
  if (!binding || !resource) throw new Error(`Run ${run.id} has no ${step.operation}`);
  return { name: `${binding.name}.${resource.key}`, binding, resource, key };
}

/** Names a record by its address, so that two Connections to one App agree on it. */
export function recordKeyOf(baseUrl: string, resource: Resource, target: Target): string {
  const { detail } = resource.operations;
  const place = detail.supported ? buildRequest(resource, detail, target).path : recordKey(resource, target);
  return sha256(baseUrl.replace(/\/+$/, "") + place);
}

/** A record's visible fields, each in the form in which it is written. */
export function snapshotOf(resource: Resource, raw: JsonObject): JsonObject {
  const visible = visibleRecord(resource, raw);
  return { ...visible, ...collect([...Object.keys(visible), ...resource.fields.keys()], fieldReader(resource, raw)) };
}
