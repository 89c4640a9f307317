import type { Services } from "@/lib/services";
import { deliverNext } from "./deliver";
import { burstEnds, gather } from "./gather";
import { spreadChanges } from "./slack/changes";
import { deliverToUser, SLACK_WORK } from "./slack/deliver";

const MAILS_AT_ONCE = 4;
const WEBHOOKS_AT_ONCE = 64;
const SLACK_AT_ONCE = 32;

/**
 * Sends notices. Each recipient has a worker of its own, so that one which is slow holds up no other. The result
 * waits for the workers, once `stopping` has been aborted.
 */
export async function startNotifier(services: Services): Promise<() => Promise<void>> {
  const { config, database, jobs, log, stopping } = services;
  const onError = (err: unknown): void => log.warn({ err }, "Notices could not be sent. They are tried again");
  const bursts = burstEnds(config.limits);
  const gathering = new Map<string, Promise<void>>();
  const mailing = new Map<string, Promise<void>>();
  const calling = new Map<string, Promise<void>>();
  const messaging = new Map<string, Promise<void>>();

  function startOnce(running: Map<string, Promise<void>>, most: number, key: string, work: () => Promise<void>): void {
    if (stopping.aborted || running.has(key) || running.size >= most) return;
    running.set(
      key,
      work()
        .catch(onError)
        .finally(() => running.delete(key)),
    );
  }

  async function dispatchSlack(tenantId: string): Promise<void> {
    const due = `SELECT DISTINCT "userId" FROM (${SLACK_WORK}) AS work
      WHERE "tenantId" = $1 AND ("userId" IS NULL OR "dueAt" <= $2)`;
    const rows = await database.forTenant(tenantId).unsafeSql<{ userId: string | null }>(due, tenantId, new Date());
    for (const { userId } of rows) {
      const next = (): Promise<boolean> =>
        userId ? deliverToUser(services, tenantId, userId) : spreadChanges(services, tenantId);
      startOnce(messaging, SLACK_AT_ONCE, `${tenantId} ${userId}`, async () => {
        while (!stopping.aborted && (await next()));
      });
    }
  }

  async function dispatch(tenantId: string): Promise<void> {
    const db = database.forTenant(tenantId);
    const isOver = `SELECT 1 FROM (${bursts}) AS bursts WHERE "tenantId" = $1 AND "dueAt" <= $2`;
    if ((await db.unsafeSql(isOver, tenantId, new Date())).length > 0)
      startOnce(gathering, MAILS_AT_ONCE, tenantId, () => gather(services, tenantId));
    const recipients = await db.notice.groupBy({
      by: ["channel", "recipient"],
      where: { dueAt: { lte: new Date() } },
      orderBy: { _min: { dueAt: "asc" } },
    });
    for (const { channel, recipient } of recipients) {
      const [running, most] = channel === "email" ? [mailing, MAILS_AT_ONCE] : [calling, WEBHOOKS_AT_ONCE];
      startOnce(running, most, `${tenantId} ${recipient}`, async () => {
        while (!stopping.aborted && (await deliverNext(services, tenantId, recipient)));
      });
    }
    await dispatchSlack(tenantId);
  }

  const pending = `SELECT "tenantId", "dueAt" FROM "Notice" WHERE "dueAt" IS NOT NULL UNION ALL ${bursts}
    UNION ALL SELECT "tenantId", "dueAt" FROM (${SLACK_WORK}) AS slack`;
  await jobs.work("notify", config.limits.sweep_seconds, { pending, dispatch });
  return async () => {
    await Promise.all([gathering, mailing, calling, messaging].flatMap((running) => [...running.values()]));
  };
}
