import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { APPROVER, EDITOR, WRITER } from "@/tests/support/notes";
import { comment, memberWith, proposeBatch, reviewOf, revise, update } from "./helpers";

const DECIDER = ["approvals.decide", "notes.*.read"];
const PERSONNEL = { name: "personnel", outcome: "review", approvers: { roles: ["hr"] }, private: true };

/** What a member gets of a Plan. The list, which is a query, must agree with the Plan's own page. */
async function sightOf(member, plan) {
  const { status, body } = await member.send("GET", `/plans/${plan.id}`);
  const sight = status === 404 ? "nothing" : body.plan.steps.some((step) => step.values_hidden) ? "outline" : "values";
  const found = async (query) => (await member.get(`/plans?${query}`)).plans.some(({ id }) => id === plan.id);
  expect([await found(""), await found("search=Checkout")]).toEqual([sight !== "nothing", sight === "values"]);
  return sight;
}
const sightsOf = (members, plan) => Promise.all(members.map((member) => sightOf(member, plan)));

test("an App's own tool takes a permission of that App", async ({ tenant, notes }) => {
  const app = structuredClone(notes.configuration.apps[0]);
  const input_schema = { type: "object", properties: { text: { type: "string" } } };
  app.tools.push({
    key: "announce",
    description: "Tells everyone.",
    permission: "notes.tool.announce",
    method: "POST",
    path: "/announce",
    input_schema,
  });
  await tenant.apply({ apps: [app], agents: notes.configuration.agents });
  const items = [{ resource: "notes.tool", action: "announce", input: { text: "Layoffs" } }];
  const plan = await proposeBatch(notes, items, { reason: "Layoffs" });

  const other = await memberWith(tenant, "other", ["approvals.decide"]);
  const mayVoteWith = async (...permissions) => {
    await tenant.apply({ roles: [{ name: "other", permissions: ["approvals.decide", ...permissions] }] });
    const { body } = await other.send("GET", `/plans/${plan.id}`);
    const mayVote = body.plan?.viewer.may_vote ?? false;
    expect(JSON.stringify([body, await other.get("/plans")]).includes("Layoffs")).toBe(mayVote);
    return mayVote;
  };
  for (const permission of ["notes.note.read", "notes.tool.announce", "notes.*.read", "*.read", "*.announce", "*"])
    expect(await mayVoteWith(permission), permission).toBe(true);
  for (const permission of ["crm.contact.read", "crm.*", "notes2.note.read", "*.contact.read", "plans.read"])
    expect(await mayVoteWith(permission), permission).toBe(false);
  await expect(tenant.approve(plan, other)).rejects.toMatchObject({
    status: 403,
    detail: expect.stringContaining('a permission of the App "notes"'),
  });
  expect(notes.app.writes()).toEqual([]);
  expect((await tenant.approve(plan, await tenant.join(APPROVER))).approval).toBe("approved");
});

test("a Plan in review is visible to those whom the rules now give it, and afterwards to those who had it", async ({
  tenant,
  notes,
}) => {
  const members = [await memberWith(tenant, "hr", DECIDER), await memberWith(tenant, "legal", DECIDER), tenant.owner];
  const giveTo = (role, when?) =>
    tenant.apply({ rules: [{ name: role, when, outcome: "review", approvers: { roles: [role] } }] });
  const plan = await notes.proposeUpdate(1, { title: "A" });
  expect(await sightsOf(members, plan)).toEqual(["values", "values", "values"]);
  await giveTo("legal", "principal.attributes.login == 'editor'");
  expect(await sightsOf(members, plan)).toEqual(["values", "values", "values"]);
  await tenant.apply({ members: [{ email: WRITER, roles: ["note-taker"], attributes: { login: "editor" } }] });
  expect(await sightsOf(members, plan)).toEqual(["nothing", "values", "values"]);
  await giveTo("hr");
  expect(await sightsOf(members, plan)).toEqual(["values", "nothing", "values"]);

  await tenant.decide("reject", plan, members[0]);
  await giveTo("legal");
  expect(await sightsOf(members, plan)).toEqual(["values", "nothing", "values"]);
});

test("a private Plan outlives its rule, and passes to its follow-ups", async ({ tenant, notes }) => {
  const hr = await memberWith(tenant, "hr", DECIDER);
  const members = [await tenant.join(WRITER), hr, tenant.owner, await memberWith(tenant, "legal", DECIDER)];
  const PRIVATE = ["values", "values", "outline", "nothing"];
  const plan = await notes.proposeUpdate(1, { body: "A" });
  await tenant.apply({ rules: [PERSONNEL] });
  await tenant.apply({ rules: [] });
  expect(await sightsOf(members, plan)).toEqual(PRIVATE);
  await expect(tenant.approve(plan)).rejects.toMatchObject({ status: 403, detail: expect.stringContaining("private") });
  expect((await reviewOf(hr, plan)).requirements).toMatchObject([{ deciders: ["hr@example.com"] }]);

  await hr.post(`/plans/${plan.id}/cancel`);
  const again = (await hr.post(`/plans/${plan.id}/repropose`)).plan;
  await notes.agent.ended(await tenant.approve(again, hr));
  const undone = (await hr.post(`/plans/${again.id}/undo`)).plan;
  for (const each of [again, undone]) expect(await sightsOf(members, each)).toEqual(PRIVATE);
});

test("nobody else learns which record a private Plan touches", async ({ tenant, notes }) => {
  const hr = await memberWith(tenant, "hr", ["*"]);
  await tenant.apply({ rules: [{ ...PERSONNEL, when: "has(input.body)" }] });
  const hidden = await proposeBatch(notes, [update(3, { body: "A" }), comment("3", "Seen.")]);
  const open = await notes.proposeUpdate(3, { title: "B" });
  const othersFor = async (member) => (await member.get(`/plans/${open.id}/warnings`)).warnings.length;
  expect([await othersFor(tenant.owner), await othersFor(hr)]).toEqual([0, 1]);
  await notes.agent.ended(await tenant.approve(hidden, hr));

  const cluesFor = async (member) => [
    (await reviewOf(member, hidden)).steps.some(({ id, parent }) => id === "3" || parent.note === "3"),
    (await member.get("/plans?search=3")).plans.some(({ id }) => id === hidden.id),
    (await member.get(`/audit?plan_id=${hidden.id}`)).events.some(({ record_id }) => record_id),
    (await member.get("/audit?record_id=3")).events.some(({ plan_id }) => plan_id !== open.id),
    (await member.get("/audit/export")).includes('"record_id":"3"'),
  ];
  expect(await cluesFor(tenant.owner)).toEqual(Array(5).fill(false));
  expect(await cluesFor(hr)).toEqual(Array(5).fill(true));
});

test("a Plan under two private rules shows only to approvers of both, even with a Step left out", async ({
  tenant,
  notes,
}) => {
  const members = [
    await memberWith(tenant, "hr", DECIDER),
    await memberWith(tenant, "legal", DECIDER),
    await memberWith(tenant, "both", DECIDER, { roles: ["hr", "legal"] }),
  ];
  const legal = { ...PERSONNEL, name: "legal", operations: ["comment.*"], approvers: { roles: ["legal"] } };
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), comment("2", "Seen.")]);
  await revise(tenant.owner, plan, [{ index: 1, excluded: true }]);
  await tenant.apply({ rules: [legal, PERSONNEL] });
  expect(await sightsOf(members, plan)).toEqual(["nothing", "nothing", "values"]);
});

test("a private rule that approves or rejects keeps the Plan private, also where its condition fails", async ({
  tenant,
  notes,
}) => {
  const hr = await memberWith(tenant, "hr", DECIDER);
  const approving = { ...PERSONNEL, connections: [tenant.crn("notes")], outcome: "approve" };
  const cases = [
    [approving, "approved"],
    [{ ...PERSONNEL, outcome: "reject" }, "rejected"],
    [{ ...approving, when: "input.missing" }, "awaiting"],
  ];
  for (const [rule, approval] of cases) {
    await tenant.apply({ rules: [rule] });
    const plan = await notes.proposeUpdate(1, { body: approval });
    if (approval === "approved") await notes.agent.ended(plan);
    expect([plan.approval, await sightsOf([hr, tenant.owner], plan)]).toEqual([approval, ["values", "outline"]]);
  }
  expect(notes.app.writes()).toHaveLength(1);
});

test("a rule can let the principal approve, but only the Steps that it matches", async ({ tenant, notes }) => {
  const own = { name: "own", operations: ["note.update"], outcome: "review", approvers: { principal: true } };
  const admin = await memberWith(tenant, "admin", ["config.apply"]);
  await expect(admin.post("/apply", { rules: [own] })).rejects.toMatchObject({ status: 403 });
  await tenant.apply({ rules: [own] });
  const [writer, editor] = [await tenant.join(WRITER), await tenant.join(EDITOR)];

  const plan = await notes.proposeUpdate(1, { title: "A" });
  await expect(tenant.approve(plan, editor)).rejects.toMatchObject({ status: 403 });
  await expect(tenant.approve(plan)).rejects.toMatchObject({ detail: expect.stringContaining("by its principal") });
  await tenant.approve(await revise(writer, plan, [{ index: 0, input: { title: "B" } }]), writer);
  expect((await notes.agent.ended(plan)).status).toBe("completed");

  const mixed = await proposeBatch(notes, [update(2, { title: "C" }), comment("2", "Seen.")]);
  expect((await tenant.approve(mixed, writer)).approval).toBe("awaiting");
  const unmatched = await proposeBatch(notes, [comment("3", "Seen.")]);
  await expect(tenant.approve(unmatched, writer)).rejects.toMatchObject({ status: 403 });

  const unread = await notes.proposeUpdate(3, { title: "D" });
  await tenant.apply({ roles: [{ name: "note-taker", permissions: ["notes.note.update"] }] });
  await expect(tenant.approve(unread, writer)).rejects.toMatchObject({
    detail: expect.stringContaining("notes.note.read"),
  });
});

test.for([
  [{ approvers: {} }, "/approvers"],
  [{ approvers: { principal: true }, exclude_principal: true }, "/exclude_principal"],
  [{ approvers: { principal: true }, approvals: 2 }, "/approvals"],
  [{ outcome: "reject", approvers: { roles: ["owner"] } }, "/outcome"],
  [{ budget: { steps: 5, per_seconds: 60 } }, "/budget"],
])("a rule that cannot mean what it says is refused: %j", async ([keys, path], { tenant }) => {
  const { issues } = await tenant.owner.post("/rules/check", { rule: { name: "r", outcome: "review", ...keys } });
  expect(issues).toMatchObject([{ path }]);
});
