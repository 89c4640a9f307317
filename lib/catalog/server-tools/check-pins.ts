import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { MemberContext } from "@/lib/access/member";
import { findCustomer } from "@/lib/bindings/caller";
import { actsForCaller, type Connection, endpointFor } from "@/lib/bindings/connection";
import type { TemplateValues } from "@/lib/bindings/template";
import { findApp } from "@/lib/catalog/apps";
import { Problem } from "@/lib/platform/errors";
import { secondsAfter } from "@/lib/platform/time";
import type { Services } from "@/lib/services";
import { connectionsOf, notTriedSince } from "./connections";
import { digestOf, recordFailure, recordListing } from "./record-listing";

const AT_ONCE = 16;

async function compare(services: Services, connection: Connection, values: TemplateValues | null): Promise<void> {
  const { config, connectors, database, stopping } = services;
  const db = database.forTenant(connection.tenantId);
  const place = { id: connection.id, baseUrl: connection.settings.base_url };
  try {
    const { tools } = await connectors.readServer(endpointFor(connection, values, config.limits.answer_default_ms));
    await recordListing(db, place, tools);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (!stopping.aborted) await recordFailure(db, place, error.message);
  }
}

/** Asks as the member. Of many Connections, it takes those that were tried longest ago. */
export async function compareNow(context: Services & MemberContext, key: string): Promise<void> {
  const { db, member } = context;
  const connections = await connectionsOf(context, (await findApp(db, key)).id);
  await Promise.all(
    connections.slice(0, AT_ONCE).map(async (connection) => {
      const customer = connection.customer === null ? null : await findCustomer(db, { key: connection.customer });
      await compare(context, connection, { principal: member, customer });
    }),
  );
}

/** Keeps what the connector lists as it works, and asks the servers that it has left alone. The result waits for what is being stored. */
export function startPinChecks(services: Services): () => Promise<void> {
  const { config, connectors, database, jobs, log, stopping } = services;
  const { pin_seconds, pin_sweep_seconds, sweep_seconds } = config.limits;
  const warn = (err: unknown): void => log.warn({ err }, "A server's tools could not be compared with its pins");
  const storing = new Set<Promise<void>>();
  // A server is listed before each write, and mostly says the same.
  const lately = new LRUCache<string, string>({ max: 10_000, ttl: Math.ceil(pin_seconds * 1000) });

  connectors.onToolsRead((endpoint, tools) => {
    const listed = `${endpoint.baseUrl} ${digestOf(tools)}`;
    if (stopping.aborted || lately.get(endpoint.id) === listed) return;
    lately.set(endpoint.id, listed);
    const work: Promise<void> = recordListing(database.forTenant(endpoint.tenantId), endpoint, tools)
      .catch(warn)
      .finally(() => storing.delete(work));
    storing.add(work);
  });
  jobs.every("pins", Math.min(pin_sweep_seconds, sweep_seconds), async () => {
    const due = await notTriedSince(database, secondsAfter(new Date(), -pin_sweep_seconds));
    const limit = pLimit(AT_ONCE);
    const checks = due
      .filter(({ settings }) => !actsForCaller(settings))
      .map((connection) =>
        limit(() => (stopping.aborted ? undefined : compare(services, connection, null).catch(warn))),
      );
    await Promise.all(checks);
  });
  return async () => void (await Promise.all(storing));
}
