import { z } from "zod";
import type { Resource, Target } from "@/lib/contract/catalog";
import { recordLabel } from "@/lib/contract/records/label";
import { fieldFor, recordId } from "@/lib/contract/records/target";
import type { Contract } from "@/lib/contract/schema/contract";
import { textOf, valueOfField } from "@/lib/contract/values";
import { applyCorrections, correctionSchema } from "@/lib/importer/correction";
import { credentialSchema } from "@/lib/importer/hints";
import { Problem } from "@/lib/platform/errors";
import { type JsonObject, own } from "@/lib/platform/json";
import { tryDetail } from "./try-detail";
import { tryFields } from "./try-fields";
import { tryList } from "./try-list";
import { type Read, Trying } from "./trying";

const resultSchema = z.object({
  resource: z.string(),
  outcome: z.enum(["read", "empty", "failed", "skipped"]),
  message: z.string().nullable().describe("Why it failed or was skipped."),
  records: z.array(z.object({ id: z.string().nullable(), label: z.string().nullable() })).describe("The first few."),
  corrections: z.array(correctionSchema),
});
type Result = z.output<typeof resultSchema>;

export const trialSchema = z.object({
  results: z.array(resultSchema),
  credential: credentialSchema.nullable().describe("How the App takes the token, where that is not as it was given."),
});
export type Trial = z.output<typeof trialSchema>;

type Params = Target["parent"];

const MOST_SHOWN = 3;
/** The first parents may well have no children. */
const MOST_PARENTS_TRIED = 8;

function paramsBelow(resource: Resource, above: Params, record: JsonObject): Params {
  const ids = resource.idFields.map((param) => [
    param.name,
    textOf(valueOfField(record, fieldFor(param, record))) ?? "",
  ]);
  return { ...above, ...Object.fromEntries(ids) };
}

/** `below` is given the parameters under which nested Resources can be tried. */
async function tryResource(
  trying: Trying,
  targets: readonly Target[],
  below: Params[],
): Promise<Pick<Result, "outcome" | "records">> {
  const hasList = trying.resource.operations.list.supported;
  for (const target of targets) {
    const listed = hasList ? await tryList(trying, target) : [await tryDetail(trying, target, null)];
    // A number and an id often coincide for an App's first record, so one from the middle is read.
    const record = listed[Math.floor(listed.length / 2)];
    if (!record) continue;
    const whole =
      hasList && trying.resource.operations.detail.supported ? [await tryDetail(trying, target, record)] : [];
    tryFields(trying, [...whole, ...listed]);
    const { resource } = trying;
    below.push(...listed.map((each) => paramsBelow(resource, target.parent, each)));
    const records = listed
      .slice(0, MOST_SHOWN)
      .map((each) => ({ id: recordId(resource, each), label: recordLabel(resource, each) }));
    return { outcome: "read", records };
  }
  return { outcome: "empty", records: [] };
}

function whySkipped(
  { operations, idParams, parentParams, parent }: Resource,
  targets: readonly Target[],
): string | null {
  if (!operations.list.supported && (!operations.detail.supported || idParams.length > 0))
    return "It has no list in which to find a record.";
  if (targets.length > 0) return null;
  return parent
    ? `No ${parent.key} was found to read it under.`
    : `Give a value for ${parentParams.join(" and ")} to read it.`;
}

/** Reads each Resource from the real App, parents first, and compares what it answers with the Contract. */
export async function tryContract(given: Contract, context: JsonObject, read: Read): Promise<Result[]> {
  const fixed = Object.fromEntries(
    Object.entries(context).flatMap(([name, value]) => (textOf(value) ? [[name, String(value)]] : [])),
  );
  const found = new Map<string, Params[]>();
  const results: Result[] = [];
  let contract = given;
  for (const { key, parent, model, permissions } of given.resources ?? []) {
    if (!model || !permissions) continue;
    const trying = new Trying(contract, key, read);
    const candidates = [...(found.get(parent ?? "") ?? []), {}].map((params) => ({ ...params, ...fixed }));
    const complete = candidates.filter((params) => trying.resource.parentParams.every((name) => own(params, name)));
    const targets = complete
      .slice(0, MOST_PARENTS_TRIED)
      .map((params): Target => ({ context, parent: params, id: null }));
    const below: Params[] = [];
    const skipped = whySkipped(trying.resource, targets);
    const result = skipped
      ? { outcome: "skipped" as const, message: skipped }
      : await tryResource(trying, targets, below).catch((error) => {
          if (!(error instanceof Problem)) throw error;
          return { outcome: "failed" as const, message: error.message };
        });
    results.push({ resource: key, message: null, records: [], ...result, corrections: trying.corrections });
    found.set(key, below);
    contract = applyCorrections(contract, trying.corrections);
  }
  return results;
}
