import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { APPROVER, WRITER } from "@/tests/support/notes";
import { OWNER } from "@/tests/support/tenant";
import {
  carryOut,
  comment,
  create,
  demoteApprover,
  memberWith,
  proposeBatch,
  reviewOf,
  revise,
  statusesOf,
  update,
} from "./helpers";

const standing = (tenant, more = {}) => ({
  name: "pass",
  connections: [tenant.crn("notes")],
  outcome: "approve",
  ...more,
});

test("a standing approval runs a Plan at once, in the name of the rule's author", async ({ tenant, notes }) => {
  await tenant.apply({ rules: [standing(tenant, { operations: ["comment.create"] })] });
  const plan = await proposeBatch(notes, [comment("1", "Seen.")]);
  expect(await notes.agent.ended(plan)).toMatchObject({
    status: "completed",
    decisions: [{ verdict: "approve", by: OWNER, rule: "pass" }],
  });
  const { events } = await tenant.owner.get(`/audit?plan_id=${plan.id}&type=plan.approved`);
  expect(events).toMatchObject([{ actor: { kind: "rule", name: "pass" } }]);
});

test("a Plan must satisfy the rules of all its Steps, and for each the first match counts", async ({
  tenant,
  notes,
}) => {
  const rules = [
    standing(tenant, { operations: ["comment.*"] }),
    { name: "owners", operations: ["note.create"], outcome: "review", approvers: { roles: ["owner"] } },
    { name: "approvers", operations: ["note.*"], outcome: "review", approvers: { roles: ["approver"] } },
    { name: "never", outcome: "reject" },
  ];
  await tenant.apply({ rules });
  const plan = await proposeBatch(notes, [comment("1", "Seen."), create({ title: "New" }), update(2, { title: "B" })]);
  const shown = await tenant.approve(plan);
  expect(shown.steps.map((step) => step.rule)).toEqual(["pass", "owners", "approvers"]);
  expect(shown).toMatchObject({
    approval: "awaiting",
    requirements: [
      { rule: "owners", received: 1 },
      { rule: "approvers", received: 0 },
    ],
  });
  expect((await tenant.approve(plan, await tenant.join(APPROVER))).approval).toBe("approved");
});

test("a condition reads the input, the record, the caller and the Plan", async ({ tenant, notes: _ }) => {
  await tenant.apply({ customers: [{ key: "globex", name: "Globex", attributes: { tier: 2 } }] });
  const agent = await tenant.agent("assistant", { principal: WRITER, customer: "globex" });
  const conditions = {
    "input.title.lowerAscii() == 'a' && record.status == 'draft' && record.id == 1": true,
    "'incident' in record.tags && size(record.attendees) > 2": true,
    "principal.attributes.login == 'writer' && 'note-taker' in principal.roles": true,
    "customer.key == 'globex' && customer.attributes.tier >= 2 && agent.name == 'assistant'": true,
    "plan.steps == 1 && plan.deletes == 0": true,
    "input.title.matches('^[0-9]+$')": false,
    "has(record.share_secret)": false,
    "has(input.private) && input.private": false,
  };
  for (const [when, holds] of Object.entries(conditions)) {
    await tenant.apply({ rules: [{ name: "no", when, outcome: "reject" }] });
    const plan = await proposeBatch({ agent }, [update(1, { title: "A" })], { dedupe_key: when });
    expect([when, plan.approval]).toEqual([when, holds ? "rejected" : "awaiting"]);
  }
});

test("a condition that errors never approves, and counts as matched in any other rule", async ({ tenant, notes }) => {
  for (const when of [
    "input.missing == 1",
    "1 / 0 == 1",
    "input.title",
    "!(record.title > 1)",
    "customer.key != 'x'",
  ]) {
    const approvalUnder = async (rule) => {
      await tenant.apply({ rules: [{ ...rule, when }] });
      return reviewOf(
        tenant.owner,
        await notes.proposeUpdate(1, { title: "A" }, { dedupe_key: `${rule.outcome} ${when}` }),
      );
    };
    expect(await approvalUnder(standing(tenant))).toMatchObject({
      approval: "awaiting",
      requirements: [{ rule: null }],
    });
    expect((await approvalUnder({ name: "no", outcome: "reject" })).approval).toBe("rejected");
    expect((await approvalUnder({ name: "two", outcome: "review", approvals: 2 })).requirements).toMatchObject([
      { rule: "two", doubted: true },
    ]);
  }
  expect(notes.app.writes()).toEqual([]);
});

test("a condition that reads a value not yet known never approves", async ({ tenant, notes }) => {
  const approvalOf = async (when, items) => {
    await tenant.apply({
      rules: [standing(tenant, { name: "creates", operations: ["*.create"] }), standing(tenant, { when })],
    });
    const plan = await proposeBatch(notes, items, { dedupe_key: when });
    if (plan.approval === "approved") await notes.agent.ended(plan);
    return plan.approval;
  };
  const copied = [create({ title: "Forbidden" }), update(1, { title: { $step: 0, path: "/title" } })];
  expect(await approvalOf("input.title != 'Forbidden'", copied)).toBe("awaiting");
  expect(await approvalOf("input.all(key, input[key] != 'Forbidden')", copied)).toBe("awaiting");
  const hiddenFirst = [update(2, { private: true }), update(2, { title: "B" })];
  expect(await approvalOf("!record.private", hiddenFirst)).toBe("awaiting");
  expect(await approvalOf("record.status == 'draft'", hiddenFirst)).toBe("approved");
});

test("a field that a rule read joins the stale check", async ({ tenant, notes }) => {
  await tenant.apply({ rules: [{ name: "two", when: "record.private", outcome: "review", approvals: 2 }] });
  const plan = await notes.proposeUpdate(1, { title: "A" });
  await notes.direct.send("PATCH", "/notes/1", { private: true });
  expect(statusesOf(await carryOut(tenant, notes, plan))).toEqual(["stale"]);
  expect(notes.app.writes()).toEqual([]);
});

test("an edited Plan needs a person, and meets the rules again", async ({ tenant, notes }) => {
  const never = { name: "never", operations: ["note.update"], when: "input.title == 'Never'", outcome: "reject" };
  await tenant.apply({ rules: [never, standing(tenant, { operations: ["comment.create"] })] });
  const mixed = await proposeBatch(notes, [comment("1", "Seen."), update(2, { title: "B" })]);
  expect(await revise(tenant.owner, mixed, [{ index: 1, excluded: true }])).toMatchObject({
    approval: "awaiting",
    requirements: [{ rule: null }],
  });
  const plan = await notes.proposeUpdate(1, { title: "A" });
  await expect(revise(tenant.owner, plan, [{ index: 0, input: { title: "Never" } }])).rejects.toMatchObject({
    detail: expect.stringContaining('The rule "never" would then reject Step 1'),
  });
  expect(await tenant.approve(plan)).toMatchObject({ approval: "approved" });
});

test("a standing approval names its Connections, needs the right to decide, and lapses with it", async ({
  tenant,
  notes,
}) => {
  await expect(tenant.apply({ rules: [{ name: "pass", outcome: "approve" }] })).rejects.toMatchObject({
    issues: [{ path: "/rules/0/connections" }],
  });
  const admin = await memberWith(tenant, "admin", ["config.apply", "*.read"]);
  const rules = [standing(tenant)];
  await expect(admin.post("/apply", { rules })).rejects.toMatchObject({ status: 403 });

  const setRights = (permissions) => tenant.apply({ roles: [{ name: "admin", permissions }] });
  await setRights(["config.apply", "*.read", "approvals.decide"]);
  await admin.post("/apply", { rules });
  await setRights(["config.apply", "*.read"]);
  expect((await notes.proposeUpdate(1, { title: "A" })).approval).toBe("awaiting");
  expect((await admin.get("/rules")).rules).toEqual([
    { definition: rules[0], author: "admin@example.com", lapsed: true, troubles: [] },
  ]);

  await tenant.apply({ rules });
  expect((await notes.proposeUpdate(2, { title: "B" })).decisions).toMatchObject([{ by: OWNER }]);
});

test.for([
  ["its approver loses the right to decide", demoteApprover],
  [
    "a rule asks for another approval",
    (tenant) => tenant.apply({ rules: [{ name: "two", outcome: "review", approvals: 2 }] }),
  ],
  ["a rule rejects it", (tenant) => tenant.apply({ rules: [{ name: "no", outcome: "reject" }] })],
])("a running Plan stops before its next Step when %s", async ([, change], { tenant, notes }) => {
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), update(2, { title: "B" })]);
  const first = notes.app.hold({ method: "PATCH" });
  await tenant.approve(plan, await tenant.join(APPROVER));
  await first.arrived;
  await change(tenant);
  first.release();
  expect(statusesOf(await notes.agent.ended(plan))).toEqual(["succeeded", "failed"]);
  expect(notes.app.writes()).toHaveLength(1);
});

test("a Plan expires after the shortest time among its rules, and then takes no vote", async ({ tenant, notes }) => {
  const within = (operation, expires_after_seconds) => ({
    name: operation,
    operations: [`note.${operation}`],
    outcome: "review",
    expires_after_seconds,
  });
  await tenant.apply({ rules: [within("create", 3600), within("update", 1)] });
  const plan = await proposeBatch(notes, [create({ title: "New" }), update(1, { title: "A" })]);
  expect(Date.parse(plan.expires_at) - Date.parse(plan.created_at)).toBe(1000);
  expect(await notes.agent.ended(plan)).toMatchObject({ approval: "expired", status: "failed" });
  await expect(tenant.approve(plan)).rejects.toMatchObject({ code: "already_decided" });
});

test("an edit that brings a Plan under a rule with less time shortens its review", async ({ tenant, notes }) => {
  const hurry = { name: "hurry", when: "input.title == 'Urgent'", outcome: "review", expires_after_seconds: 60 };
  await tenant.apply({ rules: [hurry] });
  const plan = await notes.proposeUpdate(1, { title: "A" });
  const { expires_at, revisions } = await revise(tenant.owner, plan, [{ index: 0, input: { title: "Urgent" } }]);
  expect((Date.parse(expires_at) - Date.parse(revisions[0].at)) / 60_000).toBeCloseTo(1, 0);
});
