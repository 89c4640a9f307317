import { validInput } from "@/lib/calls/validate";
import { buildRequest } from "@/lib/connectors/http/request";
import type { Target } from "@/lib/contract/catalog";
import { writtenValues } from "@/lib/contract/records/written-values";
import { propertiesOf } from "@/lib/contract/schema/json-schema";
import { filterKeys, textOf } from "@/lib/contract/values";
import type { StepRef } from "@/lib/plans/item";
import { decode, markerOf, recordKeyOf, type StepContent } from "@/lib/plans/step";
import { findRefs, isStepRef, replaceRefs, valueOfRef } from "@/lib/plans/step-refs";
import { Problem } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import type { HttpRequest } from "@/lib/upstream/messages";
import type { Cleared } from "./clearance";
import type { StepContext } from "./turn";

/** A cleared Step, with the results of earlier Steps in place of its references. */
export interface Work extends Cleared {
  readonly content: StepContent;
  readonly target: Target;
  readonly input: JsonObject;
  readonly marker: string;
  /** Null where the Step acts on no existing record. */
  readonly recordKey: string | null;
  readonly usesResults: boolean;
}

function noValue(ref: StepRef): never {
  const detail = `The result of Step ${ref.$step} has no usable value at "${ref.path}". Read the record, and propose this Step with the value.`;
  throw new Problem("invalid_input", detail);
}

export async function workOf({ db, plan, step }: StepContext, content: StepContent, cleared: Cleared): Promise<Work> {
  const refs = findRefs([content.id, content.parent, content.input, content.written]);
  const index = { in: refs.map(({ ref }) => ref.$step) };
  const sources = refs.length > 0 ? await db.step.findMany({ where: { planId: plan.id, index } }) : [];
  const sourceOf = (ref: StepRef) => sources.find((source) => source.index === ref.$step);
  const valueFor = (ref: StepRef): Json => {
    const value = valueOfRef(ref, decode(sourceOf(ref)?.result ?? null));
    return value === undefined ? noValue(ref) : value;
  };
  const { id } = content;
  const parent = Object.entries(content.parent).map(([name, value]) => [
    name,
    isStepRef(value) ? (textOf(valueFor(value)) ?? noValue(value)) : value,
  ]);
  const target = {
    context: content.context,
    parent: Object.fromEntries(parent),
    id: isStepRef(id) ? (sourceOf(id)?.recordId ?? noValue(id)) : id,
  };
  const { resource, operation, reader } = cleared;
  // What an earlier Step wrote and a replacing update must keep.
  const carried = operation.replaces
    ? filterKeys(content.written, (name) => propertiesOf(operation.inputSchema).includes(name))
    : {};
  const own = refs.length > 0 ? validInput(cleared, replaceRefs(content.input, valueFor)) : content.input;
  return {
    ...cleared,
    content,
    target,
    input: refs.length > 0 ? { ...replaceRefs(carried, valueFor), ...own } : { ...carried, ...own },
    marker: markerOf(plan.id, step.index),
    recordKey: step.recordKey ?? (operation.onRecord ? recordKeyOf(reader.endpoint.baseUrl, resource, target) : null),
    usesResults: refs.length > 0,
  };
}

/** The stored request, byte for byte, unless it had to wait for results. */
export function requestOf(work: Work, current: JsonObject | null): HttpRequest {
  if (!work.usesResults) return work.content.request;
  const { resource, operation, target, input, marker } = work;
  return buildRequest(resource, operation, target, { input, marker, current: current ?? undefined });
}

export function writtenOf(work: Work): JsonObject {
  if (!work.usesResults) return work.content.written;
  return writtenValues(work.resource, { ...work.operation, replaces: false }, work.input, null);
}
