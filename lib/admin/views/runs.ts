import { z } from "zod";
import { type MemberContext, servesWorkOf, workServedBy } from "@/lib/access/member";
import { loadRun } from "@/lib/bindings/run";
import { type Prisma, Scope } from "@/lib/platform/database/rows";
import { Problem } from "@/lib/platform/errors";
import { idPageQuery, nameSchema, pageOf, timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { callersLike, searchQuery } from "./listing";

export const runQuerySchema = z.strictObject({ agent: nameSchema.optional(), ...searchQuery, ...idPageQuery });

export const runViewSchema = z.object({
  id: z.string(),
  agent: z.string(),
  principal: z.string(),
  customer: z.string().nullable(),
  deployment: z.int(),
  created_at: timeSchema,
  expires_at: timeSchema,
});
export type RunView = z.output<typeof runViewSchema>;

const pinSchema = z.object({
  binding: z.string(),
  connection: z.string(),
  connection_revision: z.int(),
  app: z.string(),
  contract: z.string().describe("The hash of the Contract's revision."),
  assignment: z.object({ key: z.string(), scope: z.enum(Scope), owner: z.string(), revision: z.int() }).nullable(),
  stopped: z.string().nullable().describe("Why calls through it are refused now."),
});

export const runDetailSchema = runViewSchema.extend({
  ended: z.string().nullable().describe("Why it has ended for good."),
  pins: z.array(pinSchema),
});
export type RunDetail = z.output<typeof runDetailSchema>;

const INCLUDE = { principal: true, customer: true, deployment: { select: { agent: true } } } as const;

function viewOf(row: Prisma.RunGetPayload<{ include: typeof INCLUDE }>): RunView {
  return {
    id: row.id,
    agent: row.deployment.agent.name,
    principal: row.principal.email,
    customer: row.customer?.key ?? null,
    deployment: row.deploymentNumber,
    created_at: iso(row.createdAt),
    expires_at: iso(row.expiresAt),
  };
}

export async function listRuns(
  { db, member }: MemberContext,
  { agent, search, limit, cursor }: z.output<typeof runQuerySchema>,
): Promise<{ runs: RunView[]; next_cursor: string | null }> {
  const found = await db.run.findMany({
    where: {
      id: { lt: cursor },
      deployment: agent ? { agent: { name: agent } } : undefined,
      ...workServedBy(member),
      OR: callersLike(search),
    },
    include: INCLUDE,
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.id);
  return { runs: rows.map(viewOf), next_cursor };
}

export async function showRun(context: MemberContext, id: string): Promise<RunDetail> {
  const { db, member } = context;
  const row = await db.run.findFirst({ where: { id }, include: INCLUDE });
  if (!row || !servesWorkOf(member, row)) throw new Problem("not_found", "There is no such Run. Check its id.");
  const run = await loadRun(context, id);
  const assignments = await db.assignment.findMany({
    where: { id: { in: Object.values(run.pins).flatMap((pin) => pin.assignmentId ?? []) } },
  });
  const pins = [...run.bindings.values()].flatMap(({ name, connection, app, stop }) => {
    const pin = run.pins[name];
    if (!pin) return [];
    return {
      binding: name,
      connection: connection.name,
      connection_revision: pin.revision,
      app: app.key,
      contract: pin.contract,
      assignment: assignments.find((each) => each.id === pin.assignmentId) ?? null,
      stopped: stop?.detail ?? null,
    };
  });
  return { ...viewOf(row), ended: run.ended?.detail ?? null, pins };
}
