import { z } from "zod";
import type { Contract } from "@/lib/contract/schema/contract";
import { filterKeys } from "@/lib/contract/values";
import { isObject, type Json, type JsonObject, own } from "@/lib/platform/json";
import { jsonSchema } from "@/lib/platform/schemas";
import type { Credential } from "./hints";

export const correctionSchema = z.object({
  resource: z.string(),
  message: z.string(),
  edits: z.array(
    z.object({
      path: z.array(z.string()).describe("Keys within the Resource's declaration."),
      value: jsonSchema.optional().describe("Left out: what is there is removed."),
    }),
  ),
});
export type Correction = z.output<typeof correctionSchema>;
export type Edit = Correction["edits"][number];

function edited(holder: Json | undefined, [key = "", ...rest]: readonly string[], value: Json | undefined): Json {
  if (Array.isArray(holder)) return holder.map((item, at) => (`${at}` === key ? edited(item, rest, value) : item));
  const object = isObject(holder) ? holder : {};
  if (value === undefined && (rest.length === 0 || own(object, key) === undefined))
    return filterKeys(object, (each) => each !== key);
  return { ...object, [key]: rest.length === 0 ? (value ?? null) : edited(own(object, key), rest, value) };
}

/** For an App whose PUT leaves alone what it is not sent. No document says so, and no read can show it. */
export function mergingPuts({ resources = [] }: Contract): Correction[] {
  const edits = [{ path: ["operations", "update", "replaces"], value: false }];
  return resources
    .filter(({ operations }) => operations?.update?.replaces)
    .map(({ key }) => ({ resource: key, message: "Its PUT changes only the fields that it is sent.", edits }));
}

export function describeCorrected({ prefix = "Bearer" }: Credential): string {
  return `The App takes the token only after the word "${prefix.trim()}", so it is sent that way.`;
}

export function applyCorrections(contract: Contract, corrections: readonly Correction[]): Contract {
  const resources = contract.resources?.map((resource) =>
    corrections
      .flatMap((each) => (each.resource === resource.key ? each.edits : []))
      .reduce<Json>((result, { path, value }) => edited(result, path, value), resource as JsonObject),
  );
  return { ...contract, resources } as Contract;
}
