import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { WRITER } from "@/tests/support/notes";
import { OWNER } from "@/tests/support/tenant";
import { comment, proposeBatch, reviewOf, update } from "./helpers";

const HOUR = 3600;

const budgeted = (tenant, steps, more = {}) => ({
  name: "comments",
  connections: [tenant.crn("notes")],
  operations: ["comment.create"],
  outcome: "approve",
  budget: { steps, per_seconds: HOUR },
  ...more,
});

let written = 0;
const comments = (count) => Array.from({ length: count }, () => comment("1", `Remark ${written++}`));
const approvalOf = async (notes, items) => (await proposeBatch(notes, items)).approval;
const spentBy = async (tenant) => (await tenant.owner.get("/rules")).rules.map(({ spent }) => spent ?? null);

/** As if that much time had passed. */
async function age(gateway, tenant, seconds) {
  const sql = `UPDATE "BudgetEntry" SET "at" = "at" - make_interval(secs => $2)
    WHERE "tenantId" = (SELECT "id" FROM "Tenant" WHERE "slug" = $1)`;
  await gateway.services.database.unsafeSql(sql, tenant.slug, seconds);
}

test("a Plan that the budget does not cover needs a person, whatever happens later", async ({
  gateway,
  tenant,
  notes,
}) => {
  const rest = { name: "rest", connections: ["*"], outcome: "approve" };
  await tenant.apply({ rules: [budgeted(tenant, 3), rest] });
  expect(await approvalOf(notes, comments(2))).toBe("approved");
  const over = await proposeBatch(notes, comments(2));
  expect([over.approval, await approvalOf(notes, comments(1))]).toEqual(["awaiting", "approved"]);

  await age(gateway, tenant, HOUR);
  await tenant.apply({ rules: [rest, budgeted(tenant, 100)] });
  expect(await reviewOf(tenant.owner, over)).toMatchObject({
    approval: "awaiting",
    over_budget: { rule: "comments", steps: 3, per_seconds: HOUR, spent: 2, needed: 2 },
    requirements: [{ rule: null, approvals: 1 }],
  });
  await tenant.approve(over);
  expect(await notes.agent.ended(over)).toMatchObject({ status: "completed", decisions: [{ by: OWNER, rule: null }] });
  expect(await spentBy(tenant)).toEqual([null, 0]);
});

test("the window slides, and the owner is told once in it", async ({ gateway, tenant, notes }) => {
  await tenant.apply({ rules: [budgeted(tenant, 2)] });
  const told = async () => (await tenant.owner.get("/audit?type=budget.exceeded")).events.length;
  const next = () => approvalOf(notes, comments(1));
  await next();
  await age(gateway, tenant, HOUR / 2);
  expect([await next(), await told(), await next(), await next(), await told()]).toEqual([
    "approved",
    0,
    "awaiting",
    "awaiting",
    1,
  ]);
  await age(gateway, tenant, HOUR / 2);
  expect([await next(), await next(), await told()]).toEqual(["approved", "awaiting", 1]);
  await age(gateway, tenant, HOUR / 2);
  expect([await next(), await next(), await told()]).toEqual(["approved", "awaiting", 2]);
});

test("saving the rules resets nothing, and an export keeps the budget", async ({ tenant, notes }) => {
  const rule = budgeted(tenant, 1);
  await tenant.apply({ rules: [rule] });
  await proposeBatch(notes, comments(1));
  const other = { name: "other", operations: ["*.delete"], outcome: "reject" };
  const renamed = { ...rule, name: "renamed", private: true };
  for (const saves of [[[other, rule]], [[{ ...rule, when: "true" }]], [[], [rule]], [[renamed]]]) {
    for (const rules of saves) await tenant.apply({ rules });
    expect(await approvalOf(notes, comments(1)), JSON.stringify(saves)).toBe("awaiting");
  }
  expect((await tenant.owner.get("/configuration")).rules).toEqual([{ ...renamed, connections: ["notes"] }]);
});

test("a budget is spent once, by the approval, and by all of a Plan's rules or none", async ({ tenant, notes }) => {
  const own = {
    name: "own",
    operations: ["note.update"],
    when: "has(input.title)",
    outcome: "review",
    approvers: { principal: true },
  };
  await tenant.apply({
    rules: [budgeted(tenant, 3), own, budgeted(tenant, 1, { name: "bodies", operations: ["note.update"] })],
  });
  const writer = await tenant.join(WRITER);
  const first = await proposeBatch(notes, [...comments(2), update(2, { title: "A" })]);
  const second = await proposeBatch(notes, [...comments(2), update(3, { title: "B" })]);
  expect(await approvalOf(notes, [...comments(1), update(1, { body: "C" }), update(4, { body: "D" })])).toBe(
    "awaiting",
  );
  expect(await spentBy(tenant)).toEqual([0, null, 0]);

  expect((await notes.agent.ended(await tenant.approve(first, writer))).status).toBe("completed");
  // The principal's vote is for their own Step, and does not stand in for the budget.
  expect(await tenant.approve(second, writer)).toMatchObject({ approval: "awaiting", over_budget: { spent: 2 } });
  expect((await notes.agent.ended(await tenant.approve(second))).status).toBe("completed");
  expect(await spentBy(tenant)).toEqual([2, null, 0]);
});

test("a replay spends a budget in the order of the proposals", async ({ tenant, notes }) => {
  const plans = [];
  for (const count of [2, 2, 1, 1])
    plans.push(await tenant.decide("reject", await proposeBatch(notes, comments(count))));
  expect(await tenant.owner.post("/rules/replay", { rules: [budgeted(tenant, 3)] })).toMatchObject({
    outcomes: { approve: { rejected: 2 }, review: { rejected: 2 } },
    rules: [{ plans: 4, over_budget: 2 }],
    disagreements: [{ plan_id: plans[2].id }, { plan_id: plans[0].id }],
  });
});
