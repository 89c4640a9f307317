import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { loadApp, readContract } from "@/lib/bindings/contracts";
import { isStandard } from "@/lib/calls/resolve";
import { type App, type Operation, TOOL_KEY } from "@/lib/contract/catalog";
import type { Contract } from "@/lib/contract/schema/contract";
import { canonicalText, valueAt } from "@/lib/contract/values";
import { parseAttempt, stored } from "@/lib/plans/stored-step";
import { stillVisible } from "@/lib/plans/views/view";
import { readablePlans } from "@/lib/plans/visibility";
import type { AppRow, Prisma } from "@/lib/platform/database/rows";
import { Problem, pointer } from "@/lib/platform/errors";
import { hashOf } from "@/lib/platform/hash";
import { isObject, type Json, type JsonObject, own, stringifyJson } from "@/lib/platform/json";
import { secondsAfter } from "@/lib/platform/time";
import { type Habit, habitsOf, type TroubledStep } from "./habits";
import { contractJsonSchema } from "./revisions";

const MOST_STEPS = 200;
const RECENT_SECONDS = 7 * 24 * 60 * 60;

export const correctionViewSchema = z.object({
  id: z.string(),
  app: z.string().describe("The App's key."),
  app_name: z.string(),
  resource_title: z.string().nullable().describe("Null where it is about the whole App."),
  message: z.string().describe("What the App seems to do, and what the gateway would do about it."),
  steps: z.int().describe("How many recent Steps point to it."),
  plan_id: z.string().describe("The Plan of the newest of those Steps."),
});
export type CorrectionView = z.output<typeof correctionViewSchema>;

export const correctedSchema = z.object({
  contract_json: contractJsonSchema,
  replaces: z.string().describe("The revision that it corrects. Save both with POST …/apps."),
});

type Current = { row: AppRow; app: App; contract: Contract };
/** `keys` are merged into the Contract's object at `path`. */
type Correction = { view: CorrectionView; current: Current; path: string[]; keys: JsonObject };

const WITH_EVIDENCE = {
  attempts: { orderBy: { number: "desc" }, take: 1 },
  connection: { select: { app: true } },
} as const satisfies Prisma.StepInclude;

function merged(value: Json | undefined, change: Json): Json {
  if (!isObject(change)) return change;
  if (Array.isArray(value))
    return value.map((item, at) => (Object.hasOwn(change, at) ? merged(item, change[at] ?? null) : item));
  const base = isObject(value) ? value : {};
  const changed = Object.entries(change).map(([key, member]) => [key, merged(own(base, key), member)]);
  return { ...base, ...Object.fromEntries(changed) };
}

function pathOf(contract: Contract, habit: Habit, resourceKey: string, { kind, key }: Operation): string[] {
  const indexIn = (list: { key: string }[] = [], wanted: string): string =>
    String(list.findIndex((each) => each.key === wanted));
  if (habit.on === "app") return [];
  if (resourceKey === TOOL_KEY) return ["tools", indexIn(contract.tools, key)];
  const resource = ["resources", indexIn(contract.resources, resourceKey)];
  if (habit.on === "field") return [...resource, "descriptor", "fields", habit.field];
  if (kind !== "action") return [...resource, "operations", kind];
  const { descriptor } = contract.resources?.find((each) => each.key === resourceKey) ?? {};
  return [...resource, "descriptor", "actions", indexIn(descriptor?.actions, key)];
}

function troubleOf(app: App, step: Prisma.StepGetPayload<{ include: typeof WITH_EVIDENCE }>): TroubledStep | null {
  const [resourceKey = "", key = ""] = step.operation.split(".");
  const resource = app.resources.get(resourceKey);
  const operation = isStandard(key) ? resource?.operations[key] : resource?.actions.get(key);
  if (!resource || !operation?.supported) return null;
  // To declare one field of a Resource that has none would leave only that one in its lists.
  const mismatches = resource.fields.size > 0 ? stillVisible(resource, stored.mismatches(step) ?? []) : [];
  const [attempt] = step.attention || step.status === "failed" ? step.attempts.map(parseAttempt) : [];
  // A Step that was not read back has no mismatches, not even an empty list of them.
  const observed = step.record !== null && step.mismatches !== null ? (stored.observed(step) ?? []) : [];
  const changed = observed.filter(({ record }) => record === step.recordKey).map(({ field }) => field);
  return { app, resource, operation, content: stored.content(step), mismatches, attempt, changed };
}

/** Worked out against each App's present revision, so a correction is offered only until the Contract has it. */
async function findCorrections(context: MemberContext): Promise<Correction[]> {
  const { db } = context;
  const endedAt = { gt: secondsAfter(new Date(), -RECENT_SECONDS) };
  const plan = await readablePlans(context);
  const newest = (where: Prisma.StepWhereInput) =>
    db.step.findMany({
      where: { ...where, erasedAt: null, plan, connection: { app: { removedAt: null } } },
      include: WITH_EVIDENCE,
      orderBy: [{ planId: "desc" }, { index: "asc" }],
      take: MOST_STEPS,
    });
  const steps = [
    ...(await newest({
      OR: [
        { attention: true, status: { not: "stale" } },
        { status: "failed", endedAt },
      ],
    })),
    // A field that is absent when unset raises no alarm. It only makes Undo refuse.
    ...(await newest({ status: "succeeded", kind: "update", attention: false, endedAt })),
  ];

  const apps = new Map<string, Current>();
  const found = new Map<string, Correction>();
  for (const step of steps) {
    const row = step.connection.app;
    const current = apps.get(row.id) ?? {
      row,
      app: await loadApp(db, row),
      contract: await readContract(db, row.id, row.revision),
    };
    apps.set(row.id, current);
    const trouble = troubleOf(current.app, step);
    if (!trouble) continue;
    const counted = new Set<string>();
    for (const habit of habitsOf(trouble)) {
      const path = pathOf(current.contract, habit, trouble.resource.key, trouble.operation);
      const there = valueAt(current.contract as JsonObject, pointer(...path)) ?? {};
      const id = hashOf([row.key, row.revision, path, habit.keys]);
      if (counted.has(id) || canonicalText(merged(there, habit.keys)) === canonicalText(there)) continue;
      counted.add(id);
      const view = found.get(id)?.view ?? {
        id,
        app: row.key,
        app_name: current.app.name,
        resource_title: habit.on === "app" ? null : trouble.resource.title,
        message: `${current.app.name} ${habit.sentence}`,
        steps: 0,
        plan_id: step.planId,
      };
      found.set(id, { view: { ...view, steps: view.steps + 1 }, current, path, keys: habit.keys });
    }
  }
  return [...found.values()];
}

/** The changes to Contracts that would explain recent mismatches and refusals, the best supported first. */
export async function listCorrections(context: MemberContext): Promise<CorrectionView[]> {
  return (await findCorrections(context)).map(({ view }) => view).sort((a, b) => b.steps - a.steps);
}

export async function previewCorrection(context: MemberContext, id: string): Promise<z.output<typeof correctedSchema>> {
  const correction = (await findCorrections(context)).find(({ view }) => view.id === id);
  if (!correction) {
    throw new Problem(
      "not_found",
      "This correction is not on offer: its Contract or its Steps have changed. Load the list again.",
    );
  }
  const { current, path, keys } = correction;
  const corrected = merged(
    current.contract as JsonObject,
    path.reduceRight<Json>((inner, key) => ({ [key]: inner }), keys),
  );
  return { contract_json: stringifyJson(corrected), replaces: current.row.revision };
}
