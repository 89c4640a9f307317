import { timingSafeEqual } from "node:crypto";
import { Gauge, Registry } from "prom-client";
import type { HttpRequest } from "@/lib/http/message";
import { noInput, route } from "@/lib/http/route";
import { Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import type { Services } from "@/lib/services";

/** The state of the whole database, so every instance gives the same figures. */
const GAUGES = {
  plans_awaiting: ["Plans that wait for review.", `SELECT count(*) FROM "Plan" WHERE "approval" = 'awaiting'`],
  oldest_awaiting_plan_age_seconds: [
    "How long the oldest of them has waited.",
    `SELECT extract(epoch FROM now() - min("createdAt")) FROM "Plan" WHERE "approval" = 'awaiting'`,
  ],
  queue_depth: ["Approved Plans that have not ended.", `SELECT count(*) FROM "Plan" WHERE "dueAt" IS NOT NULL`],
  oldest_queued_plan_age_seconds: [
    "How long ago the oldest of them was approved.",
    `SELECT extract(epoch FROM now() - min("decidedAt")) FROM "Plan" WHERE "dueAt" IS NOT NULL`,
  ],
  unknown_steps: [
    "Steps whose outcome a person must settle.",
    `SELECT sum((SELECT count(*) FROM "Step" WHERE "tenantId" = t."id" AND "status" = 'unknown')) FROM "Tenant" t`,
  ],
} as const;

const READ_GAUGES = `SELECT ${Object.entries(GAUGES)
  .map(([name, [, sql]]) => `coalesce((${sql}), 0)::float8 AS ${name}`)
  .join(", ")}`;

async function gaugesOf({ database }: Services): Promise<Registry> {
  const registry = new Registry();
  const set = (name: string, help: string, value = 0): void =>
    new Gauge({ name: `countersign_${name}`, help, registers: [registry] }).set(value);
  // The other metrics matter most when the database is down.
  const [row] = await database.unsafeSql<Record<string, number>>(READ_GAUGES).catch(() => []);
  set("database_up", "Whether this instance reaches its database.", row ? 1 : 0);
  if (row) for (const [name, [help]] of Object.entries(GAUGES)) set(name, help, row[name]);
  return registry;
}

function requireMetricsToken({ config }: Services, { headers }: HttpRequest): void {
  if (config.metricsToken === null)
    throw new Problem("not_found", "Metrics are off. The operator turns them on by setting COUNTERSIGN_METRICS_TOKEN.");
  const given = headers.authorization?.replace(/^Bearer +/i, "") ?? "";
  if (timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(config.metricsToken)))) return;
  throw new Problem("unauthenticated", 'Send "Authorization: Bearer <COUNTERSIGN_METRICS_TOKEN>".');
}

export const metricsRoutes = [
  route({
    method: "GET",
    path: "/api/metrics",
    summary: "Metrics for Prometheus, with COUNTERSIGN_METRICS_TOKEN as the bearer token",
    permission: "public",
    input: noInput,
    output: "reply",
    async handle(services, _, { request }) {
      requireMetricsToken(services, request);
      const registry = Registry.merge([await gaugesOf(services), services.metrics.registry]);
      return { status: 200, headers: { "content-type": registry.contentType }, body: await registry.metrics() };
    },
  }),
] as const;
