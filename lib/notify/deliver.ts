import { secondsAfter } from "@/lib/platform/time";
import type { Services } from "@/lib/services";
import type { NoticeRow, Outcome } from "./notice";
import { sendMail } from "./send-mail";
import { callWebhook } from "./send-webhook";

const MOST_ATTEMPTS = 9;
const LONGEST_WAIT_SECONDS = 12 * 60 * 60;
/** Longer than an attempt takes. A notice whose instance died is due again after it. */
const LEASE_SECONDS = 90;

async function attempt(services: Services, notice: NoticeRow): Promise<Outcome> {
  try {
    const telling = { ...services, ...(await services.database.freshScope(notice.tenantId)) };
    if (notice.channel === "email") return await sendMail(telling, notice);
    return await callWebhook(telling, services.upstream.transport, notice);
  } catch (err) {
    services.log.error({ err, notice: notice.id }, "A notice could not be made");
    return { status: "retry", result: "The gateway had an error. Its log says more." };
  }
}

/** Sends the recipient's next notice that is due, and says whether there was one. */
export async function deliverNext(services: Services, tenantId: string, recipient: string): Promise<boolean> {
  const db = services.database.forTenant(tenantId);
  const notice = await db.notice.findFirst({
    where: { recipient, dueAt: { lte: new Date() } },
    orderBy: [{ dueAt: "asc" }, { id: "asc" }],
  });
  if (!notice) return false;
  const { id, dueAt } = notice;
  const attempts = notice.attempts + 1;
  const lease = { attempts, dueAt: secondsAfter(new Date(), LEASE_SECONDS) };
  // Of the instances that read it as due, one changes it.
  if ((await db.notice.updateMany({ where: { id, dueAt, attempts: notice.attempts }, data: lease })).count === 0)
    return true;

  const { status, result, waitSeconds = 0 } = await attempt(services, notice);
  const backoff = services.config.limits.notice_retry_seconds * 4 ** notice.attempts;
  const seconds = Math.min(Math.max(backoff, waitSeconds), LONGEST_WAIT_SECONDS);
  const next =
    status === "retry" && attempts < MOST_ATTEMPTS
      ? { dueAt: secondsAfter(new Date(), seconds) }
      : { dueAt: null, secret: null, status: status === "retry" ? "failed" : status };
  await db.transaction(async (tx) => {
    await tx.notice.updateMany({ where: { id, ...lease }, data: { ...next, result } });
    if (next.dueAt) await tx.enqueue("notify", seconds);
  });
  return true;
}
