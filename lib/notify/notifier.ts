import { followEvents } from "@/lib/audit/record-event";
import { repeat } from "@/lib/platform/time";
import type { Services } from "@/lib/services";
import { deliverNext, type Lane } from "./deliver";
import { gather, tenantsToGather } from "./gather";
import { queueNotices } from "./queue";

const POLL_MS = 1_000;
const MAILS_AT_ONCE = 4;
const WEBHOOKS_AT_ONCE = 64;

/**
 * Queues and sends notices until the result is called. Each recipient has a lane of its own, so that one which is
 * slow holds up no other.
 */
export function startNotifier(services: Services): () => Promise<void> {
  const { database, log, stopping } = services;
  const onError = (err: unknown): void => log.warn({ err }, "Notices could not be sent. They are tried again");
  const gathering = new Map<string, Promise<void>>();
  const mailing = new Map<string, Promise<void>>();
  const calling = new Map<string, Promise<void>>();

  function startOnce(running: Map<string, Promise<void>>, most: number, key: string, work: () => Promise<void>): void {
    if (running.has(key) || running.size >= most) return;
    running.set(
      key,
      work()
        .catch(onError)
        .finally(() => running.delete(key)),
    );
  }

  async function drain(lane: Lane): Promise<void> {
    while (!stopping.aborted && (await deliverNext(services, lane)));
  }

  async function look(): Promise<void> {
    for (const tenantId of await tenantsToGather(services))
      startOnce(gathering, MAILS_AT_ONCE, tenantId, () => gather(services, tenantId));
    const lanes = await database.unsafe.notice.groupBy({
      by: ["tenantId", "channel", "recipient"],
      where: { dueAt: { lte: new Date() } },
      orderBy: { _min: { dueAt: "asc" } },
    });
    for (const lane of lanes) {
      const [running, most] = lane.channel === "email" ? [mailing, MAILS_AT_ONCE] : [calling, WEBHOOKS_AT_ONCE];
      startOnce(running, most, `${lane.tenantId} ${lane.recipient}`, () => drain(lane));
    }
  }

  followEvents(queueNotices);
  const stopLooking = repeat(POLL_MS, look, onError);
  return async () => {
    await stopLooking();
    await Promise.all([gathering, mailing, calling].flatMap((running) => [...running.values()]));
  };
}
