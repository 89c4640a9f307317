import { describe, expect } from "vitest";
import { CLERK, type Ledger, statusesOf, write } from "@/tests/ledger/connect";
import { fault, ONE_POST } from "@/tests/ledger/faults";
import { openGateway, openLedger, test } from "@/tests/ledger/fixtures";
import type { Gateway } from "@/tests/support/fixtures";
import type { Tenant } from "@/tests/support/tenant";

const TWO_CHARGES = [write.charge(1), write.charge(2)];

/** Brings times of a Plan forward, with the jobs for them, in place of waiting for days. */
async function reach({ services: { database } }: Gateway, { id }, ...times: ("expiresAt" | "deadline" | "dueAt")[]) {
  const data = Object.fromEntries(times.map((name) => [name, new Date(Date.now() - 1000)]));
  const { tenantId } = await database.unsafe.plan.update({ where: { id }, data });
  await database.forTenant(tenantId).transaction(async (tx) => {
    // Not at once, so that a vote can come first.
    if (data.expiresAt) await tx.enqueue("expire", 1);
    if (data.dueAt) await tx.enqueue("execute");
  });
}

/** Approves two Steps, and does something while the first is in flight. */
async function duringFirstStep(tenant: Tenant, ledger: Ledger, act: (plan) => Promise<unknown>) {
  const first = ledger.wire.hold({ method: "POST" });
  const plan = await tenant.approve(await ledger.propose(TWO_CHARGES));
  await first.arrived;
  await act(plan);
  first.release();
  return plan;
}

async function endOf({ owner }: Tenant, { id }) {
  const read = async () => (await owner.get(`/plans/${id}`)).plan;
  await expect.poll(async () => (await read()).ended_at).not.toBeNull();
  return read();
}

function disabling({ configuration }: Ledger, section: string, disabled = true) {
  return { [section]: [{ ...configuration[section][0], disabled }] };
}

describe("every Plan ends", () => {
  test("one that nobody decides expires unasked, and its key is free again", async ({ gateway, tenant, ledger }) => {
    const plan = await ledger.propose(TWO_CHARGES, { dedupe_key: "fees" });
    await reach(gateway, plan, "expiresAt");
    await expect.poll(async () => (await tenant.owner.get("/audit?type=plan.expired")).events).toHaveLength(1);

    const expired = await ledger.read(plan);
    expect([expired.approval, expired.status, ...statusesOf(expired)]).toEqual([
      "expired",
      "failed",
      "skipped",
      "skipped",
    ]);
    expect((await ledger.propose(write.charge(3), { dedupe_key: "fees" })).approval).toBe("awaiting");
    expect(ledger.wire.writes()).toEqual([]);
  });

  test("a vote that comes after the time for review approves nothing", async ({ gateway, tenant, ledger }) => {
    const plan = await ledger.propose(TWO_CHARGES);
    await reach(gateway, plan, "expiresAt");
    await expect(tenant.approve(plan)).rejects.toMatchObject({ code: "already_decided" });
    expect(await ledger.agent.ended(plan)).toMatchObject({ approval: "expired" });
  });

  test("a cancellation during the stale check stops the mark", async ({ tenant, ledger }) => {
    const plan = await ledger.propose(TWO_CHARGES);
    const check = ledger.wire.hold({ method: "GET" });
    await tenant.approve(plan);
    await check.arrived;
    const cancelled = await ledger.agent.call("plan_cancel", { plan_id: plan.id });
    expect(cancelled.plan).toMatchObject({ approval: "cancelled", status: "failed" });
    check.release();

    expect(await ledger.run(write.charge(1, "later"))).toMatchObject({ status: "completed" });
    expect(ledger.wire.writes()).toMatchObject([{ body: { memo: "later" } }]);
  });

  test("the sweep rescues a Plan whose job was lost", async () => {
    const { services, tenant } = await openGateway({ env: { COUNTERSIGN_LIMIT_SWEEP_SECONDS: "1" } });
    const { database } = services;
    const ledger = await openLedger(tenant);
    ledger.wire.intercept(ONE_POST, fault.answer(429, { "retry-after": "3600" }));
    const plan = await tenant.approve(await ledger.propose(write.credit(1)));
    await expect.poll(async () => (await ledger.read(plan)).steps[0].error?.detail).toContain("Not now");
    await database.unsafeSql("DELETE FROM pgboss.job");

    await database.unsafe.plan.update({ where: { id: plan.id }, data: { dueAt: new Date(0) } });
    expect(await ledger.agent.ended(plan)).toMatchObject({ status: "completed" });
  });

  test("at the deadline an unsent Step is skipped, and one that may have arrived is unknown", async ({
    gateway,
    tenant,
    ledger,
  }) => {
    const plans = [];
    for (const [id, status] of [429, 503].entries()) {
      ledger.wire.intercept(ONE_POST, fault.answer(status, { "retry-after": "600" }));
      const plan = await tenant.approve(await ledger.propose([write.credit(id + 1), write.charge(3)]));
      await expect.poll(async () => (await ledger.read(plan)).steps[0].error?.detail).toContain("Not now");
      plans.push(plan);
    }
    // A worker reads an approved Plan's deadline once for each version of the configuration.
    for (const plan of plans) await reach(gateway, plan, "deadline");
    await tenant.apply({ roles: [{ name: "unused", permissions: [] }] });
    for (const plan of plans) await reach(gateway, plan, "dueAt");

    const ended = await Promise.all(plans.map((plan) => ledger.agent.ended(plan)));
    expect(ended.map((plan) => [plan.status, ...statusesOf(plan)])).toEqual([
      ["failed", "skipped", "skipped"],
      ["partial", "unknown", "skipped"],
    ]);
    expect(ledger.wire.writes()).toHaveLength(2);
  });
});

describe("authority is checked before each Step", () => {
  const denyAll = { effect: "deny", connections: ["*"], operations: ["*"] };

  test.for([
    ["a role's permission", { roles: [{ name: "clerk", permissions: ["agent.data.read", "ledger.*"] }] }],
    ["a member's role", { members: [{ email: CLERK, roles: [] }] }],
    ["a member", { members: [{ email: CLERK, removed: true }] }],
    ["a Policy", { policies: [{ name: "ledger-access", statements: [denyAll] }] }],
    ["an agent", { agents: [{ name: "bookkeeper", removed: true }] }],
  ])("losing %s stops the next Step", async ([, change], { tenant, ledger }) => {
    const plan = await duringFirstStep(tenant, ledger, () => tenant.apply(change));
    expect(statusesOf(await endOf(tenant, plan))).toEqual(["succeeded", "failed"]);
    expect(ledger.wire.writes()).toHaveLength(1);
  });

  test("revoking the token cancels the rest", async ({ tenant, ledger }) => {
    const plan = await duringFirstStep(tenant, ledger, () => tenant.owner.delete(`/tokens/${ledger.agent.tokenId}`));
    const ended = await endOf(tenant, plan);
    expect([ended.approval, ...statusesOf(ended)]).toEqual(["cancelled", "succeeded", "skipped"]);
    expect(ledger.wire.writes()).toHaveLength(1);
  });

  test("a revocation during the stale check stops the mark", async ({ tenant, ledger }) => {
    const plan = await ledger.propose(write.charge(1));
    ledger.wire.intercept({ method: "GET", times: 1 }, () => tenant.apply({ members: [{ email: CLERK, roles: [] }] }));
    await tenant.approve(plan);
    expect(statusesOf(await endOf(tenant, plan))).toEqual(["failed"]);
    expect(ledger.wire.writes()).toEqual([]);
  });

  test.for(["connections", "apps", "agents"])(
    "something disabled only holds the next Step: %s",
    async (section, { tenant, ledger }) => {
      const plan = await duringFirstStep(tenant, ledger, () => tenant.apply(disabling(ledger, section)));
      const next = async () => (await tenant.owner.get(`/plans/${plan.id}`)).plan.steps[1];
      await expect.poll(next).toMatchObject({ status: "pending", error: { code: "unavailable" } });
      expect(ledger.wire.writes()).toHaveLength(1);

      await tenant.apply(disabling(ledger, section, false));
      expect(await endOf(tenant, plan)).toMatchObject({ status: "completed" });
    },
  );
});
