import { valueAt } from "@/lib/contract/values";
import type { StepRow } from "@/lib/platform/database/rows";
import { type Issue, pointer } from "@/lib/platform/errors";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import { type StepRef, stepRefSchema } from "./item";
import { stored } from "./stored-step";

export function isStepRef(value: unknown): value is StepRef {
  return isObject(value) && Object.hasOwn(value, "$step");
}

/** Every reference in a value, with a pointer to it. */
export function findRefs(value: Json, path = ""): { path: string; ref: StepRef }[] {
  if (isStepRef(value)) return [{ path, ref: value }];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => findRefs(member, path + pointer(key)));
}

export function refIssues(refs: readonly { path: string; ref: StepRef }[], index: number): Issue[] {
  return refs.flatMap(({ path, ref }) => {
    if (!stepRefSchema.safeParse(ref).success)
      return [{ path, message: 'Must be of the form {"$step": 0, "path": "/id"}.' }];
    return ref.$step < index
      ? []
      : [{ path, message: '"$step" must be the index of an earlier item of the same batch.' }];
  });
}

export function replaceRefs(input: JsonObject, valueFor: (ref: StepRef) => Json): JsonObject {
  const replace = (value: Json): Json => {
    if (isStepRef(value)) return valueFor(value);
    if (Array.isArray(value)) return value.map(replace);
    return isObject(value) ? replaceRefs(value, valueFor) : value;
  };
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [key, replace(value)]));
}

/** Stands in for a value that is not known yet, in the request that a reviewer sees. */
export function placeholderFor({ $step }: StepRef): string {
  return `$step${$step}`;
}

/** The value that a reference names in the result of its Step. */
export function valueOfRef(ref: StepRef, source: Pick<StepRow, "result"> | undefined): Json | undefined {
  return valueAt(source ? stored.result(source) : null, ref.path);
}
