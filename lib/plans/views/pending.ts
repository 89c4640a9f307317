import { z } from "zod";
import type { CallContext } from "@/lib/calls/context";
import { byteSize, roomFor } from "@/lib/calls/page-size";
import type { Read } from "@/lib/calls/read-record";
import { dropHidden } from "@/lib/contract/hidden";
import { recordId } from "@/lib/contract/records/target";
import { OPEN } from "@/lib/plans/plan";
import { stored } from "@/lib/plans/stored-step";
import { Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";

export const pendingSchema = z.object({
  pending: z
    .array(
      z.object({
        plan_id: z.string(),
        step: z.number().describe("The Step's index."),
        operation: z.string(),
        id: z.string().optional(),
        fields: z.array(z.string()).describe("The names in its input."),
      }),
    )
    .optional()
    .describe("The caller's own open Steps on these records, and its creates of this Resource."),
  more_pending: z.literal(true).optional().describe("There are more than fit here. plan_list has their Plans."),
});
export type Pending = z.output<typeof pendingSchema>;

const MOST_PENDING = 1_000;

/** The context for a read whose result may have to make room for `pending`. */
export function leavingRoom(context: CallContext): CallContext {
  return context.hasOpenPlans ? { ...context, resultBytes: context.resultBytes * 0.75 } : context;
}

/** The ids of the records that were read, by the key under which a Step knows each. */
async function idsByKey({
  bound: { resource },
  reader,
  target,
  records,
}: Read<unknown>): Promise<Map<string, string | null>> {
  const located = await reader.locate(resource, target);
  const entries = records.flatMap((raw): [string, string | null][] => {
    const id = recordId(resource, raw) ?? target.id;
    try {
      return [[reader.connector.recordKey(resource, { ...located, id }), id]];
    } catch (error) {
      // No Step can point at a record that has no usable id.
      if (error instanceof Problem) return [];
      throw error;
    }
  });
  return new Map(entries);
}

/** What the caller has proposed on what it has just read, and that is not yet written. */
export async function pendingOn(context: CallContext, read: Read<unknown>): Promise<Pending> {
  if (!context.hasOpenPlans) return {};
  const { binding, resource } = read.bound;
  const ids = await idsByKey(read);
  const steps = await context.db.step.findMany({
    where: {
      plan: { ...context.caller.ids, endedAt: null, NOT: { approval: "awaiting", expiresAt: { lte: new Date() } } },
      status: { in: [...OPEN] },
      operation: { startsWith: `${resource.key}.` },
      OR: [{ recordKey: { in: [...ids.keys()] } }, { kind: "create", connectionId: binding.connection.id }],
    },
    select: { planId: true, index: true, operation: true, kind: true, recordKey: true, content: true },
    // Creates come last, and so are the first to be cut.
    orderBy: [{ recordId: { sort: "asc", nulls: "last" } }, { planId: "asc" }, { index: "asc" }],
    take: MOST_PENDING + 1,
  });
  const found = steps.flatMap((step) => {
    const { parent, input } = stored.content(step);
    const isElsewhere = resource.parentParams.some((name) => own(parent, name) !== own(read.target.parent, name));
    if (step.kind === "create" && isElsewhere) return [];
    const id = ids.get(step.recordKey ?? "") ?? undefined;
    const fields = Object.keys(dropHidden(resource.hidden, input));
    return [{ plan_id: step.planId, step: step.index, operation: step.operation, id, fields }];
  });
  if (found.length === 0) return {};
  const room = Number.isFinite(context.resultBytes) ? context.resultBytes - byteSize(read.result) : context.resultBytes;
  const pending = found.slice(0, MOST_PENDING).filter(roomFor(room));
  pending.sort((a, b) => a.plan_id.localeCompare(b.plan_id) || a.step - b.step);
  return pending.length < found.length ? { pending, more_pending: true } : { pending };
}
