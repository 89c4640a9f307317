import type { MemberContext } from "@/lib/access/member";
import { canonicalText, unique } from "@/lib/contract/values";
import type { Plan } from "@/lib/plans/plan";
import { recordKeysOf } from "@/lib/plans/step";
import { stored } from "@/lib/plans/stored-step";
import { readablePlans } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { secondsAfter } from "@/lib/platform/time";

const REMEMBERED_SECONDS = 30 * 24 * 60 * 60;
const MOST_COMPARED = 2000;

type Proposed = Pick<StepRow, "connectionId" | "operation" | "recordKey" | "content">;

function changeOf(step: Proposed): string {
  const { parent, input } = stored.content(step);
  return canonicalText([step.recordKey ?? [step.connectionId, parent], step.operation, input]);
}

/** By Step index: the changes that people have lately turned down, in Plans whose values this member may read. */
export async function rejectedBefore(
  context: MemberContext,
  plan: Plan,
  steps: readonly StepRow[],
): Promise<Map<number, string>> {
  const earlier = {
    ...(await readablePlans(context)),
    id: { lt: plan.id },
    decidedAt: { gt: secondsAfter(plan.createdAt, -REMEMBERED_SECONDS) },
    origin: { not: "undo" as const },
  };
  const rejected = { approval: "rejected", decisions: { some: { verdict: "reject", rule: "" } } } as const;
  const rows = await context.db.step.findMany({
    where: {
      erasedAt: null,
      operation: { in: unique(steps.map(({ operation }) => operation)) },
      AND: [
        {
          OR: [
            { recordKey: { in: recordKeysOf(steps) } },
            ...(steps.some(({ recordKey }) => !recordKey) ? [{ recordKey: null }] : []),
          ],
        },
        { OR: [{ status: "excluded", plan: earlier }, { plan: { AND: [earlier, rejected] } }] },
      ],
    },
    select: {
      planId: true,
      status: true,
      comment: true,
      connectionId: true,
      operation: true,
      recordKey: true,
      content: true,
    },
    orderBy: { planId: "desc" },
    take: MOST_COMPARED,
  });
  if (rows.length === 0) return new Map();

  const indexes = new Map(steps.map((step) => [changeOf(step), step.index]));
  const repeats = rows.flatMap((row) => {
    const index = indexes.get(changeOf(row));
    return index === undefined ? [] : [{ ...row, index }];
  });
  const planId = { in: unique(repeats.map((row) => row.planId)) };
  const sizes = await context.db.step.groupBy({ by: ["planId"], where: { planId }, _count: true });
  // A batch that comes back with a few Steps mended was most likely rejected over those few.
  const mended = sizes.flatMap(({ planId: id, _count: size }) => {
    const repeated = repeats.filter((row) => row.planId === id).length;
    return repeated < size && repeated > Math.max(size, steps.length) / 2 ? [id] : [];
  });
  return new Map(
    repeats.toReversed().flatMap(({ index, status, comment, planId: id }) => {
      if (status !== "excluded" && !comment && mended.includes(id)) return [];
      const fate = status === "excluded" ? "a reviewer left it out" : "that Plan was rejected";
      return [[index, `The same change was proposed before, and ${fate}.`] as const];
    }),
  );
}
