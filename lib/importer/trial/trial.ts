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
import { mostTelling } from "./same-record";
import { tryFields } from "./try-fields";
import type { Trying } from "./trying";

const resultSchema = z.object({
  resource: z.string(),
  outcome: z.enum(["read", "empty", "failed", "skipped"]),
  message: z.string().nullable().describe("Why it failed or was skipped, or what is wrong with a list that was read."),
  records: z.array(z.object({ id: z.string().nullable(), label: z.string().nullable() })).describe("The first few."),
  corrections: z.array(correctionSchema),
});
export type Result = z.output<typeof resultSchema>;

export const trialSchema = z.object({
  results: z.array(resultSchema),
  credential: credentialSchema.nullable().describe("How the App takes the token, where that is not as it was given."),
});
export type Trial = z.output<typeof trialSchema>;

/** How a trial reads by one protocol. A read corrects the Contract where it can, and throws a Problem where it cannot. */
export interface TrialReader<Own extends Trying> {
  begin(contract: Contract, key: string): Own;
  list(trying: Own, target: Target): Promise<JsonObject[]>;
  /** `listed` is null where the Resource has a single record, or the target names one. */
  detail(trying: Own, target: Target, listed: JsonObject | null): Promise<JsonObject>;
}

type Place = Pick<Target, "parent" | "parentRecords">;

const MOST_SHOWN = 3;
/** The first parents may well have no children. */
const MOST_PARENTS_TRIED = 8;

function placeBelow(resource: Resource, above: Place, record: JsonObject): Place {
  const ids = resource.idFields.map((param) => [
    param.name,
    textOf(valueOfField(record, fieldFor(param, record))) ?? "",
  ]);
  return {
    parent: { ...above.parent, ...Object.fromEntries(ids) },
    parentRecords: { ...above.parentRecords, ...Object.fromEntries(resource.idParams.map((name) => [name, record])) },
  };
}

/** `below` is given the places in which nested Resources can be tried. */
async function tryResource<Own extends Trying>(
  reader: TrialReader<Own>,
  trying: Own,
  targets: readonly Target[],
  below: Place[],
): Promise<Pick<Result, "outcome" | "records" | "message">> {
  const { list, detail } = trying.resource.operations;
  for (const target of targets) {
    const listed = list.supported ? await reader.list(trying, target) : [await reader.detail(trying, target, null)];
    const record = mostTelling(listed);
    if (!record) continue;
    const whole =
      list.supported && detail.supported && !detail.inList ? [await reader.detail(trying, target, record)] : [];
    tryFields(trying, whole, listed);
    const { resource } = trying;
    below.push(...listed.map((each) => placeBelow(resource, target, each)));
    const records = listed
      .slice(0, MOST_SHOWN)
      .map((each) => ({ id: recordId(resource, each), label: recordLabel(resource, each) }));
    return { outcome: "read", records, message: trying.warning };
  }
  return { outcome: "empty", records: [], message: null };
}

function whySkipped(
  { operations, idParams, parentParams, parent }: Resource,
  targets: readonly Target[],
  id: string | null,
): string | null {
  if (!operations.list.supported && (!operations.detail.supported || (idParams.length > 0 && id === null)))
    return "It has no list in which to find a record.";
  if (targets.length > 0) return null;
  return parent
    ? `No ${parent.key} was found to read it under.`
    : `Give a value for ${parentParams.join(" and ")} to read it.`;
}

/**
 * Reads each Resource from the real App, parents first, and compares what it answers with the Contract.
 * `ids` names a record of each Resource that has no list.
 */
export async function tryContract<Own extends Trying>(
  given: Contract,
  context: JsonObject,
  reader: TrialReader<Own>,
  ids: Readonly<Record<string, string>> = {},
): Promise<Result[]> {
  const fixed = Object.fromEntries(
    Object.entries(context).flatMap(([name, value]) => (textOf(value) ? [[name, String(value)]] : [])),
  );
  const found = new Map<string, Place[]>();
  const results: Result[] = [];
  let contract = given;
  for (const { key, parent, model, permissions } of given.resources ?? []) {
    if (!model || !permissions) continue;
    const trying = reader.begin(contract, key);
    const id = (!trying.resource.operations.list.supported && own(ids, key)) || null;
    const candidates = [...(found.get(parent ?? "") ?? []), { parent: {} }];
    const targets = candidates
      .map((place): Target => ({ ...place, context, parent: { ...place.parent, ...fixed }, id }))
      .filter((target) => trying.resource.parentParams.every((name) => own(target.parent, name)))
      .slice(0, MOST_PARENTS_TRIED);
    const below: Place[] = [];
    const skipped = whySkipped(trying.resource, targets, id);
    const result = skipped
      ? { outcome: "skipped" as const, message: skipped }
      : await tryResource(reader, trying, targets, below).catch((error) => {
          if (!(error instanceof Problem)) throw error;
          return { outcome: "failed" as const, message: error.message };
        });
    results.push({ resource: key, records: [], ...result, corrections: trying.corrections });
    found.set(key, below);
    contract = applyCorrections(contract, trying.corrections);
  }
  return results;
}
