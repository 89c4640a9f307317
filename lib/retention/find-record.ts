import { z } from "zod";
import { loadApp } from "@/lib/bindings/contracts";
import { unique } from "@/lib/contract/values";
import { knownParentOf, recordKeysOf } from "@/lib/plans/step";
import { findRefs } from "@/lib/plans/step-refs";
import { stored } from "@/lib/plans/stored-step";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { Prisma, StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { invalidInput } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import { nameSchema, text } from "@/lib/platform/schemas";
import { type Reaching, reachingSameRecords, sharedOrOwnedLike } from "./same-records";

export const recordSchema = z.strictObject({
  connection: nameSchema,
  resource: text(100).describe('Its key in the Contract, such as "note".'),
  id: text(2_000).min(1),
  parent: z.record(z.string(), text(2_000)).optional().describe("Left out: the records of this id under any parent."),
});
type RecordAddress = z.output<typeof recordSchema>;

type Found = Pick<StepRow, "planId" | "index" | "recordKey">;
const FOUND = { planId: true, index: true, recordKey: true } as const;

/** Prisma hands a text to LIKE as it is. */
function literally(text: string): string {
  return text.replace(/[\\%_]/g, "\\$&");
}

export function operationsOn(resource: string): Prisma.StringFilter {
  return { startsWith: literally(`${resource}.`) };
}

/** Those that lead to the record. A Connection that was removed counts, and so does each that has had the name. */
export async function findConnections(
  db: Tables,
  { connection: name, resource, parent = {} }: RecordAddress,
  within: Prisma.ConnectionWhereInput,
): Promise<Reaching[]> {
  const fault = (key: string, message: string): Error => invalidInput([{ path: `/record/${key}`, message }]);
  const rows = await db.connection.findMany({ where: { name, ...within }, include: { app: true } });
  if (rows.length === 0) throw fault("connection", `There is no Connection ${quote(name)}, and never was.`);
  const connections = await reachingSameRecords(db, rows);
  const apps = await Promise.all(rows.map(({ app }) => loadApp(db, app)));
  const resources = apps.flatMap((app) => [...app.resources.values()]);
  const described = resources.filter(({ key }) => key === resource);
  if (described.length === 0) {
    // The Contract may have lost the Resource since.
    const where = { connectionId: { in: connections.map(({ id }) => id) }, operation: operationsOn(resource) };
    if ((await db.step.count({ where, take: 1 })) > 0) return connections;
    const advice = adviseChoices(resource, unique(resources.map(({ key }) => key)));
    throw fault("resource", `Its App has no Resource ${quote(resource)}. ${advice}`);
  }
  const params = unique(described.flatMap(({ parentParams }) => parentParams));
  const stray = Object.keys(parent).find((param) => !params.includes(param));
  if (stray === undefined) return connections;
  const advice = params.length > 0 ? adviseChoices(stray, params) : "Leave it out.";
  throw fault("parent", `That Resource has no parent parameter ${quote(stray)}. ${advice}`);
}

/** Those of the Steps that are not known to lie under another parent. */
async function findUnder(db: Tables, where: Prisma.StepWhereInput, parent: RecordAddress["parent"]): Promise<Found[]> {
  if (!parent || Object.keys(parent).length === 0) return db.step.findMany({ where, select: FOUND });
  const steps = await db.step.findMany({ where, select: { ...FOUND, content: true } });
  return steps.filter((step) => {
    const known = knownParentOf(stored.content(step));
    return Object.entries(parent).every(([param, id]) => (own(known, param) ?? id) === id);
  });
}

/** The Steps that name the record by `$step`, or take a value from its result. */
async function findUsing(db: Tables, sources: readonly Found[]): Promise<Found[]> {
  const using: Found[] = [];
  for (const planId of unique(sources.map((source) => source.planId))) {
    const indexes = sources.filter((source) => source.planId === planId).map(({ index }) => index);
    const where = { planId, dependsOn: { hasSome: indexes } };
    for (const step of await db.step.findMany({ where, select: { ...FOUND, content: true } })) {
      const { id, input } = stored.content(step);
      if (findRefs([id, input]).some(({ ref }) => indexes.includes(ref.$step))) using.push(step);
    }
  }
  return using;
}

/** By Plan: the Steps that write a record, and those that keep its name, a side effect on it or a part of its result. */
export async function findStepsOfRecord(
  db: Tables,
  { resource, id, parent }: RecordAddress,
  connections: readonly Reaching[],
): Promise<Map<string, number[]>> {
  const connectionId = { in: connections.map((connection) => connection.id) };
  const named = await findUnder(db, { connectionId, operation: operationsOn(resource), recordId: id }, parent);
  const keys = recordKeysOf(named);
  const connection = sharedOrOwnedLike(connections);
  const writing = await db.step.findMany({ where: { recordKey: { in: keys }, connection }, select: FOUND });
  const observed = keys.map((key) => ({ observed: { contains: key } }));
  const observing = await db.step.findMany({ where: { OR: observed, connection }, select: FOUND });
  const names = { contains: literally(`${JSON.stringify({ resource, id }).slice(0, -1)},`) };
  const naming = await findUnder(db, { connectionId, OR: [{ names }, { revisions: { some: { names } } }] }, parent);

  const steps = new Map<string, number[]>();
  for (const { planId, index } of [...named, ...writing, ...observing, ...naming, ...(await findUsing(db, writing))])
    steps.set(planId, [...(steps.get(planId) ?? []), index]);
  return steps;
}
