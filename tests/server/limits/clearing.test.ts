import { v7 as uuidv7 } from "uuid";
import { expect } from "vitest";
import { GATEWAY, rowOf } from "@/lib/audit/event";
import { purgeCalls, purgeChains } from "@/lib/retention/purge-events";
import { testWith } from "@/tests/support/own-gateway";
import { onPostgres } from "@/tests/support/storage";

const test = testWith({ COUNTERSIGN_LIMIT_CLEARING_SECONDS: "1" });

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);

async function tablesOf({ services: { database } }, { slug }) {
  return database.forTenant((await database.unsafe.tenant.findUniqueOrThrow({ where: { slug } })).id);
}

async function drain(chore: AsyncGenerator<number>): Promise<number> {
  let rows = 0;
  for await (const count of chore) rows += count;
  return rows;
}

test("calls are out of sight after 30 days, and are dropped with their day", async ({ gateway, tenant }) => {
  const db = await tablesOf(gateway, tenant);
  const names = { agent: "assistant", principal: "writer@example.com", outcome: "ok", data: "{}" };
  const calls = [29.9, 30.001, 31.1, 40].map(daysAgo).map((at) => ({ ...names, id: uuidv7({ msecs: +at }), at }));
  await db.transaction(async (tx) => {
    await tx.unsafeSql(
      "SELECT add_call_days($1)::text",
      calls.map(({ id }) => id),
    );
    await tx.call.createMany({ data: calls });
  });
  expect((await tenant.owner.get("/audit?type=call")).events).toMatchObject([{ id: calls[0].id }]);
  await expect.poll(() => db.call.count({ where: { at: { lt: daysAgo(31) } } })).toBe(0);
  expect(await db.call.count({ where: { id: calls[0].id } })).toBe(1);
  await expect(db.call.updateMany({ data: { outcome: "forged" } })).rejects.toThrow("append-only");
});

test("the calls that version 0.1.0 logged go after 30 days, and no other event does", async ({ gateway, tenant }) => {
  const db = await tablesOf(gateway, tenant);
  const call = (at: Date) => ({
    ...rowOf(db.tenantId, { type: "call", actor: GATEWAY }),
    id: uuidv7({ msecs: at.getTime() }),
    at,
  });
  const recent = call(daysAgo(29.9));
  await db.auditEvent.createMany({ data: [recent, ...Array.from({ length: 2_500 }, () => call(daysAgo(30.1)))] });
  await expect.poll(() => db.auditEvent.count({ where: { type: "call" } })).toBe(1);
  expect(await db.auditEvent.findFirst({ where: { type: "call" } })).toMatchObject({ id: recent.id });

  await drain(purgeCalls(gateway.services.database, new Date()));
  expect((await tenant.owner.get("/audit")).events.map(({ type }) => type)).toEqual(["tenant.created"]);
});

test("the oldest links of the chain can be cleared, and the rest go on from the last of them", async ({
  gateway,
  tenant,
}) => {
  const db = await tablesOf(gateway, tenant);
  const links = () => db.auditEvent.findMany({ orderBy: { sequence: "asc" } });
  await tenant.apply({ customers: [{ key: "old", name: "Old" }] });
  const old = await links();
  await tenant.apply({ customers: [{ key: "new", name: "New" }] });
  const kept = (await links()).slice(old.length);

  await drain(purgeChains(gateway.services.database, kept[0].at));

  expect(await links()).toEqual(kept);
  expect(await db.auditHead.findFirst()).toMatchObject({ clearedSequence: old.length, clearedHash: old.at(-1).hash });
  await expect(db.auditEvent.deleteMany()).rejects.toThrow("append-only");
});

test("an ended Run goes a day later, unless a Plan refers to it", async ({ gateway, tenant, notes }) => {
  const db = await tablesOf(gateway, tenant);
  const [unused, planned, justEnded] = await Promise.all([1, 2, 3].map(() => notes.agent.post("/runs")));
  const invoke = ({ id }, operation: string, args: object) =>
    notes.agent.post(`/runs/${id}/invoke`, {
      resource: tenant.crn("notes"),
      operation,
      arguments: args,
      durable: true,
    });
  await invoke(unused, "note.detail", { id: "1" });
  await invoke(planned, "note.detail", { id: "1" });
  const { plan } = await invoke(planned, "note.update", { id: "1", title: "A title" });
  await db.run.updateMany({ where: { id: justEnded.id }, data: { expiresAt: daysAgo(0.9) } });
  await db.run.updateMany({ where: { id: { in: [unused.id, planned.id] } }, data: { expiresAt: daysAgo(1.1) } });

  await expect
    .poll(async () => (await db.run.findMany()).map(({ id }) => id).sort())
    .toEqual([planned.id, justEnded.id].sort());
  expect(await db.handle.findMany()).toEqual([]);
  expect((await tenant.owner.get(`/plans/${plan.id}`)).plan.steps[0].changes).toMatchObject([{ after: "A title" }]);
});

test("sessions and counts of wrong passwords go once they have expired", async ({ gateway }) => {
  const { unsafe } = gateway.services.database;
  const { id: accountId } = await unsafe.account.findFirstOrThrow();
  for (const [key, time] of [
    ["over", daysAgo(2)],
    ["live", daysAgo(-1)],
  ] as const) {
    await unsafe.browserSession.create({ data: { id: key, accountId, expiresAt: time } });
    await unsafe.throttle.create({ data: { key, points: 1, expire: time } });
  }
  await expect.poll(() => unsafe.browserSession.findMany()).toMatchObject([{ id: "live" }]);
  await expect
    .poll(() => unsafe.throttle.findMany({ where: { key: { in: ["over", "live"] } } }))
    .toMatchObject([{ key: "live" }]);
});

test("the gateway vacuums the embedded database, and leaves PostgreSQL to its autovacuum", async ({ gateway }) => {
  const { database } = gateway.services;
  await database.unsafe.throttle.createMany({
    data: Array.from({ length: 500 }, (_, at) => ({ key: `old ${at}`, points: 1, expire: daysAgo(2) })),
  });
  await expect.poll(() => database.unsafe.throttle.count({ where: { key: { startsWith: "old" } } })).toBe(0);
  const sql = "SELECT vacuum_count > 0 AS vacuumed FROM pg_stat_user_tables WHERE relname = 'Throttle'";
  await expect.poll(() => database.unsafeSql(sql)).toEqual([{ vacuumed: !onPostgres }]);
});
