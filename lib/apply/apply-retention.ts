import { Problem } from "@/lib/platform/errors";
import { secondsAfter } from "@/lib/platform/time";
import { plural } from "@/lib/platform/words";
import { KEEPS_EVERYTHING } from "@/lib/retention/erase-plan";
import { loadRetention, type Retention } from "@/lib/retention/setting";
import { type Applying, noteChange, noteWarning } from "./applying";

const PATH = "/retention/plan_values_days";
const DAY_SECONDS = 24 * 60 * 60;

async function warnOfLosses(applying: Applying, days: number): Promise<void> {
  const endedAt = { lte: secondsAfter(applying.now, -days * DAY_SECONDS) };
  const due = await applying.tx.plan.count({ where: { hasValues: true, endedAt, NOT: KEEPS_EVERYTHING } });
  if (due > 0) noteWarning(applying, PATH, `This erases the values of ${plural(due, "Plan")} at once, for good.`);
  if (days < 1)
    noteWarning(
      applying,
      PATH,
      "With less than a day, an agent may miss its result, and there is little time to undo.",
    );
}

export async function applyRetention(applying: Applying, retention: Retention): Promise<void> {
  const { tx, member } = applying;
  const days = retention.plan_values_days;
  if (days === (await loadRetention(tx)).plan_values_days) return;
  if (member.customers.length > 0)
    throw new Problem("forbidden", "Retention holds for all customers. Ask a member who is not limited to some.");
  if (days !== null) await warnOfLosses(applying, days);
  await tx.unsafeShared.tenant.update({ where: { id: tx.tenantId }, data: { planValuesDays: days } });
  noteChange(applying, "retention", "retention", true, retention);
}
