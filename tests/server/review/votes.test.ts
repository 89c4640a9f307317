import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { APPROVER, WRITER } from "@/tests/support/notes";
import { OWNER } from "@/tests/support/tenant";
import { demoteApprover, memberWith, reviewOf, revise } from "./helpers";

const TWO = { name: "two", outcome: "review", approvals: 2 };

test("a decision must name the hash that was shown, and comes from no agent", async ({ tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "A" });
  const other = await notes.proposeUpdate(2, { title: "B" });
  await expect(tenant.approve({ ...plan, hash: other.hash })).rejects.toMatchObject({ code: "plan_changed" });
  const vote = { verdict: "approve", hash: plan.hash };
  expect((await notes.agent.send("POST", `${tenant.owner.base}/plans/${plan.id}/decision`, vote)).status).toBe(401);
  expect(await reviewOf(tenant.owner, plan)).toMatchObject({ approval: "awaiting", decisions: [] });
});

test("a Plan that needs two approvals counts a member once, and says who can still decide", async ({
  tenant,
  notes,
}) => {
  await tenant.apply({ rules: [TWO] });
  const approver = await tenant.join(APPROVER);
  const plan = await notes.proposeUpdate(1, { title: "A" });

  expect(await tenant.approve(plan)).toMatchObject({
    approval: "awaiting",
    approved_by: [OWNER],
    requirements: [{ rule: "two", approvals: 2, received: 1, deciders: [APPROVER] }],
    viewer: { may_vote: false },
  });
  await expect(tenant.approve(plan)).rejects.toMatchObject({ status: 409, code: "already_decided" });
  expect((await approver.get("/plans")).plans[0].approved_by).toEqual([OWNER]);
  expect(notes.app.writes()).toEqual([]);

  await tenant.approve(plan, approver);
  expect(await notes.agent.ended(plan)).toMatchObject({
    status: "completed",
    decisions: [{ by: OWNER }, { by: APPROVER }],
  });
});

test("one rejection ends a Plan whatever approvals it has, and the agent reads the comment", async ({
  tenant,
  notes,
}) => {
  await tenant.apply({ rules: [TWO] });
  const plan = await notes.proposeUpdate(1, { title: "A" });
  await tenant.approve(plan);
  await tenant.decide("reject", plan, await tenant.join(APPROVER), "The title is fine.");

  expect(await notes.agent.ended(plan)).toMatchObject({
    approval: "rejected",
    status: "failed",
    decisions: [{ verdict: "approve" }, { verdict: "reject", comment: "The title is fine." }],
    steps: [{ status: "skipped" }],
  });
  await expect(tenant.approve(plan)).rejects.toMatchObject({ code: "already_decided" });
  expect(notes.app.writes()).toEqual([]);
});

test("of two votes that cross, exactly one decides", async ({ tenant, notes }) => {
  const approver = await tenant.join(APPROVER);
  for (const id of [1, 2, 3, 4]) {
    const plan = await notes.proposeUpdate(id, { title: "A" });
    const [yes, no] = await Promise.allSettled([tenant.approve(plan), tenant.decide("reject", plan, approver)]);
    expect([yes.status, no.status].sort()).toEqual(["fulfilled", "rejected"]);
    const { status, decisions } = await notes.agent.ended(plan);
    expect([status, decisions.length]).toEqual([yes.status === "fulfilled" ? "completed" : "failed", 1]);
  }
});

test("an edit clears earlier votes, even when it is taken back", async ({ tenant, notes }) => {
  await tenant.apply({ rules: [TWO] });
  const approver = await tenant.join(APPROVER);
  const plan = await notes.proposeUpdate(1, { title: "A" });
  await tenant.approve(plan);
  const edited = await revise(approver, plan, [{ index: 0, input: { title: "B" } }]);
  const restored = await revise(approver, edited, [{ index: 0, input: { title: "A" } }]);

  expect(new Set([plan.hash, edited.hash, restored.hash]).size).toBe(3);
  expect(restored).toMatchObject({ decisions: [], approved_by: [], revisions: [{ by: APPROVER }, { by: APPROVER }] });
  await expect(tenant.approve(plan, approver)).rejects.toMatchObject({ code: "plan_changed" });
  expect((await tenant.approve(restored, approver)).approval).toBe("awaiting");
  expect((await tenant.approve(restored)).approval).toBe("approved");
});

test("a vote stops counting when its member loses the right to cast it", async ({ tenant, notes }) => {
  await tenant.apply({ rules: [TWO] });
  const plan = await notes.proposeUpdate(1, { title: "A" });
  await tenant.approve(plan, await tenant.join(APPROVER));
  await demoteApprover(tenant);
  expect(await tenant.approve(plan)).toMatchObject({ approval: "awaiting", requirements: [{ received: 1 }] });
});

test("a Plan whose rule has been eased can be finished by the member who has voted", async ({ tenant, notes }) => {
  await tenant.apply({ rules: [TWO] });
  const plan = await notes.proposeUpdate(1, { title: "A" });
  await tenant.approve(plan);
  await tenant.apply({ rules: [] });
  expect((await reviewOf(tenant.owner, plan)).viewer.may_vote).toBe(true);
  expect(await tenant.approve(plan)).toMatchObject({ approval: "approved", decisions: [{ by: OWNER }] });
});

test("the principal may decide, unless a rule excludes them or names other roles", async ({ tenant, notes }) => {
  await tenant.apply({
    members: [{ email: WRITER, roles: ["note-taker", "approver"], attributes: { login: "writer" } }],
  });
  const writer = await tenant.join(WRITER);
  expect((await tenant.approve(await notes.proposeUpdate(1, { title: "A" }), writer)).approval).toBe("approved");

  const plan = await notes.proposeUpdate(2, { title: "B" });
  await tenant.apply({ rules: [{ name: "four-eyes", outcome: "review", exclude_principal: true }] });
  await expect(tenant.approve(plan, writer)).rejects.toMatchObject({
    status: 403,
    detail: expect.stringContaining("other than its principal"),
  });
  await expect(revise(writer, plan, [{ index: 0, input: { title: "C" } }])).rejects.toMatchObject({ status: 403 });
  await tenant.apply({ rules: [{ name: "owners", outcome: "review", approvers: { roles: ["owner"] } }] });
  await expect(tenant.approve(plan, writer)).rejects.toMatchObject({
    status: 403,
    detail: expect.stringContaining("role owner"),
  });
  expect((await tenant.approve(plan)).approval).toBe("approved");
});

test("a voter must be able to read every Resource of the Plan", async ({ tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "A" });
  const blind = await memberWith(tenant, "blind", ["approvals.decide", "plans.read"]);
  await expect(tenant.approve(plan, blind)).rejects.toMatchObject({
    status: 403,
    detail: expect.stringContaining("notes.note.read"),
  });
});
