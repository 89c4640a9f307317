import { GATEWAY } from "@/lib/audit/event";
import { recordEvent } from "@/lib/audit/record-event";
import { actsForCaller, type Settings } from "@/lib/bindings/connection";
import { loadApp } from "@/lib/bindings/contracts";
import { pausedTools } from "@/lib/contract/pins";
import type { PinnedTool, Tool } from "@/lib/contract/schema/mcp";
import { unique } from "@/lib/contract/values";
import type { TenantDb } from "@/lib/platform/database/tenant";
import { hashOf } from "@/lib/platform/hash";
import { type Json, parseJson, stringifyJson } from "@/lib/platform/json";
import type { Endpoint } from "@/lib/upstream/upstream";

// The connector refuses a changed tool by itself. What is stored here is only for showing and telling.

export function digestOf(tools: Iterable<PinnedTool>): string {
  const pins = [...tools].map(({ name, description, input_schema, hints }) => [
    name,
    [description, input_schema, hints],
  ]);
  return hashOf(Object.fromEntries(pins));
}

/** Stores what a Connection's server has just listed, and records an event for each tool that this newly pauses. */
export async function recordListing(
  db: TenantDb,
  { id: connectionId, baseUrl }: Pick<Endpoint, "id" | "baseUrl">,
  tools: readonly Tool[],
): Promise<void> {
  const listedAt = new Date();
  const digest = digestOf(tools);
  await db.transaction(async (tx) => {
    await tx.lock(`tool listing ${connectionId}`);
    const connection = await tx.connection.findFirst({
      where: { id: connectionId, removedAt: null },
      include: { app: true, customer: true, toolListing: { omit: { tools: true } } },
    });
    // The wizard reads through a Connection that is not stored.
    if (!connection) return;
    const { revision, toolListing: last } = connection;
    const stored = await tx.connectionRevision.findFirstOrThrow({ where: { connectionId, number: revision } });
    const settings = parseJson(stored.settings) as Settings;
    // A Run keeps the address with which it began.
    if (settings.base_url !== baseUrl || (last?.listedAt && last.listedAt > listedAt)) return;

    const app = await loadApp(tx, connection.app);
    const isAsPinned = digest === digestOf(app.pins.values());
    const paused = isAsPinned ? [] : pausedTools(app, tools);
    // A tool that is pinned anew and then changes again is news again.
    const markOf = (name: string): string => hashOf(app.pins.get(name));
    const news = paused.filter((name) => !last?.told.includes(markOf(name)));
    // A server may show each caller other tools, and that must not be announced over and over.
    const told = unique([...(actsForCaller(settings) ? (last?.told ?? []) : []), ...paused.map(markOf)]);
    const data = {
      ...{ baseUrl, digest, told, listedAt, triedAt: listedAt, error: null },
      tools: isAsPinned ? null : stringifyJson([...tools] as Json),
    };
    const where = { tenantId_connectionId: { tenantId: tx.tenantId, connectionId } };
    await tx.toolListing.upsert({ where, create: { connectionId, ...data }, update: data, select: { digest: true } });
    if (news.length === 0) return;
    const about = { connection: connection.name, customer: connection.customer?.key };
    recordEvent(tx, { type: "connection.tools_paused", actor: GATEWAY, ...about, data: { app: app.key, tools: news } });
  });
}

/** What was listed before stays, unless it came from another address. */
export async function recordFailure(
  db: TenantDb,
  { id: connectionId, baseUrl }: Pick<Endpoint, "id" | "baseUrl">,
  error: string,
): Promise<void> {
  await db.transaction(async (tx) => {
    await tx.lock(`tool listing ${connectionId}`);
    await tx.toolListing.deleteMany({ where: { connectionId, baseUrl: { not: baseUrl } } });
    const data = { baseUrl, error: error.replaceAll("\0", "\uFFFD"), triedAt: new Date() };
    const where = { tenantId_connectionId: { tenantId: tx.tenantId, connectionId } };
    await tx.toolListing.upsert({ where, create: { connectionId, ...data }, update: data, select: { digest: true } });
  });
}
