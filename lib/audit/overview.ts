import { z } from "zod";
import type { Tables } from "@/lib/platform/database/tenant";
import { timeSchema } from "@/lib/platform/schemas";

const HOUR_MS = 60 * 60 * 1000;
const INTERVALS = { hour: HOUR_MS, day: 24 * HOUR_MS };
const MOST_INTERVALS = 100;
/** The bounds by which the trigger in the `tally` migration counts decisions. */
const DECIDED_WITHIN = [60, 300, 900, 3600, 14_400, 86_400, null];

export const periodSchema = z
  .strictObject({
    since: z.iso
      .datetime({ offset: true })
      .optional()
      .describe("Where the first interval starts, rounded down to the hour. Left out: seven days ago."),
    interval: z.enum(["hour", "day"]).default("day"),
  })
  .transform(({ since, interval }) => {
    const asked = since ? Date.parse(since) : Date.now() - 7 * INTERVALS.day + HOUR_MS;
    const [start, step] = [asked - (asked % HOUR_MS), INTERVALS[interval]];
    return { start, step, length: Math.floor((Date.now() - start) / step) + 1 };
  })
  .refine(({ length }) => length >= 1 && length <= MOST_INTERVALS, {
    path: ["since"],
    error: `Must be in the past, by at most ${MOST_INTERVALS} intervals.`,
  });
type Period = z.output<typeof periodSchema>;

const seriesSchema = z
  .array(z.object({ at: timeSchema, counts: z.record(z.string(), z.number()) }))
  .describe("For each interval, its start and its counts by outcome.");
export type Series = z.output<typeof seriesSchema>;

export const planOverviewSchema = z.object({
  ended: seriesSchema,
  decided_by_rules: z.number(),
  decided_by_members: z
    .array(z.object({ within_seconds: z.number().nullable(), count: z.number() }))
    .describe("By the time from proposal to decision. The last entry has no bound."),
});
export type PlanOverview = z.output<typeof planOverviewSchema>;

export const appOverviewSchema = z.object({
  apps: z.array(z.object({ app: z.string(), calls: seriesSchema, steps: seriesSchema })),
});
export type AppOverview = z.output<typeof appOverviewSchema>;

type Sum = { interval: number; subject: string; outcome: string; count: number };

/** `customers` is the reader's limit, and empty for none. */
function sumsOf(db: Tables, customers: readonly string[], measure: string, { start, step }: Period): Promise<Sum[]> {
  return db.unsafeSql<Sum>(
    `SELECT floor((extract(epoch FROM "hour")::float8 * 1000 - $4::float8) / $5::float8)::int AS "interval",
       "subject", "outcome", sum("count")::float8 AS "count"
     FROM "Tally"
     WHERE "count" > 0 AND "tenantId" = $1 AND "customer" = ANY($2) AND "measure" = $3 AND "hour" >= to_timestamp($4::float8 / 1000)
     GROUP BY 1, 2, 3`,
    db.tenantId,
    customers.length > 0 ? customers : [""],
    measure,
    start,
    step,
  );
}

function seriesOf({ start, step, length }: Period, sums: readonly Sum[]): Series {
  return Array.from({ length }, (_, interval) => ({
    at: new Date(start + interval * step).toISOString(),
    counts: Object.fromEntries(sums.filter((sum) => sum.interval === interval).map((sum) => [sum.outcome, sum.count])),
  }));
}

function totalOf(sums: readonly Sum[]): number {
  return sums.reduce((total, sum) => total + sum.count, 0);
}

export async function planOverview(db: Tables, customers: readonly string[], period: Period): Promise<PlanOverview> {
  const decisions = await sumsOf(db, customers, "decision", period);
  const byMembers = decisions.filter((sum) => sum.subject === "member");
  return {
    ended: seriesOf(period, await sumsOf(db, customers, "plan", period)),
    decided_by_rules: totalOf(decisions.filter((sum) => sum.subject === "rule")),
    decided_by_members: DECIDED_WITHIN.map((within_seconds) => ({
      within_seconds,
      count: totalOf(byMembers.filter((sum) => sum.outcome === String(within_seconds ?? "later"))),
    })),
  };
}

export async function appOverview(db: Tables, customers: readonly string[], period: Period): Promise<AppOverview> {
  const calls = await sumsOf(db, customers, "call", period);
  const steps = await sumsOf(db, customers, "step", period);
  const apps = [...new Set([...calls, ...steps].map((sum) => sum.subject))].sort().map((app) => {
    const own = (sum: Sum): boolean => sum.subject === app;
    return { app, calls: seriesOf(period, calls.filter(own)), steps: seriesOf(period, steps.filter(own)) };
  });
  return { apps };
}

type Correction = { measure: "plan" | "step"; subject: string; at: Date | null; from: string; to: string };

/** Moves what was counted at the time `at` to the outcome that it has turned out to have. */
export async function recount(
  tx: Tables,
  customer: string | undefined,
  corrections: readonly Correction[],
): Promise<void> {
  for (const { measure, subject, at, from, to } of corrections) {
    if (!at || from === to) continue;
    await tx.unsafeSql(
      `WITH taken AS (
         UPDATE "Tally" SET "count" = "count" - 1
         WHERE "tenantId" = $1 AND "customer" IN ('', $2) AND "measure" = $3 AND "subject" = $4 AND "outcome" = $5
           AND "hour" = date_trunc('hour', $7::timestamptz, 'UTC') AND "count" > 0
         RETURNING "customer", "hour")
       INSERT INTO "Tally" ("tenantId", "customer", "measure", "hour", "subject", "outcome", "count")
       SELECT $1, "customer", $3, "hour", $4, $6, 1 FROM taken
       ON CONFLICT ("tenantId", "customer", "measure", "hour", "subject", "outcome")
       DO UPDATE SET "count" = "Tally"."count" + 1`,
      ...[tx.tenantId, customer ?? "", measure, subject, from, to, at.toISOString()],
    );
  }
}
