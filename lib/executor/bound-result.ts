import { bytesOf, digestOf, withDigests } from "@/lib/contract/records/digest";
import { placeOf } from "@/lib/contract/records/fields";
import { filterKeys, segmentsOf } from "@/lib/contract/values";
import { findRefs } from "@/lib/plans/step-refs";
import { stored } from "@/lib/plans/stored-step";
import { isObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { PreparedStep } from "./prepare-step";
import type { StepContext } from "./step-context";

type Context = Pick<StepContext, "db" | "config" | "step" | "outline">;

/** The pointers with which later Steps take values from this one's result. */
async function pathsUsedLater({ db, step, outline }: Context): Promise<string[]> {
  const index = { in: outline.filter(({ dependsOn }) => dependsOn.includes(step.index)).map((later) => later.index) };
  if (index.in.length === 0) return [];
  const later = await db.step.findMany({ where: { planId: step.planId, index }, select: { content: true } });
  return later
    .map((row) => stored.content(row))
    .flatMap(({ parent, input }) => findRefs([parent, input]))
    .flatMap(({ ref }) => (ref.$step === step.index ? ref.path : []));
}

/** Where even digests do not fit, the smallest fields stay, and one digest stands for all others. */
function foldRest(result: JsonObject, room: number, needed: ReadonlySet<string>): JsonObject {
  const sizes = Object.entries(filterKeys(result, (name) => !needed.has(name) && name !== "$rest"))
    .map(([name, value]) => ({ name, bytes: bytesOf([name, value]) }))
    .sort((a, b) => a.bytes - b.bytes);
  const rest = new Set<string>();
  let used = 0;
  for (const { name, bytes } of sizes) {
    used += bytes;
    if (used > room) rest.add(name);
  }
  if (rest.size === 0) return result;
  const folded = filterKeys(result, (name) => rest.has(name));
  return { ...filterKeys(result, (name) => !rest.has(name)), $rest: digestOf({}, folded) };
}

/** A result within its Step's share of `plan_result_bytes`. What the Step wrote, and what later ones use, stays whole. */
export async function boundResult(
  context: Context,
  { resource, written }: PreparedStep,
  result: Json | undefined,
): Promise<Json | undefined> {
  const room = context.config.limits.plan_result_bytes / context.outline.length;
  if (result === undefined || bytesOf(result) <= room) return result;
  // An answer cannot be had again, so a database that is away must not cost it.
  const paths = await pathsUsedLater(context).catch(() => [""]);
  if (!isObject(result)) return paths.length > 0 ? result : digestOf({}, result);
  if (paths.includes("")) return result;
  const places = [
    ...paths.map(segmentsOf),
    ...Object.keys(written).flatMap((name) => [[name], placeOf(resource, name)]),
  ];
  const needed = new Set(places.flatMap((place) => place.slice(0, 1)));
  const digested = withDigests(result, room, (name) => (needed.has(name) ? null : {}));
  return foldRest(digested, room, needed);
}
