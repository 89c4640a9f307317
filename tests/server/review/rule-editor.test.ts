import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { carryOut, comment, memberWith, proposeBatch, revise, update } from "./helpers";

test("a rule is checked while it is written", async ({ tenant, notes: _ }) => {
  const check = (more) =>
    tenant.owner.post("/rules/check", { rule: { name: "r", operations: ["note.update"], outcome: "review", ...more } });
  const said = (path, words) => [{ path, message: expect.stringContaining(words) }];

  expect(await check({ when: "has(input.title) && record.tags.exists(t, t.startsWith('a'))" })).toMatchObject({
    issues: [],
    warnings: [],
    fields: { input: expect.arrayContaining(["title"]), record: expect.not.arrayContaining(["share_secret"]) },
  });
  expect((await check({ when: "record.status ==" })).issues).toEqual(said("/when", "line 1, column 15"));
  expect((await check({ when: "recrod.status == 'a'" })).issues).toEqual(said("/when", 'Did you mean "record"?'));
  expect((await check({ approvers: { roles: ["aprover"] } })).issues).toEqual(said("/approvers/roles/0", '"approver"'));
  expect((await check({ when: "record.stauts == 'a'" })).warnings).toEqual(said("/when", 'Did you mean "status"?'));
  expect((await check({ when: "plan.size > 1" })).warnings).toEqual(said("/when", "There is no plan.size"));
  expect((await check({ when: "agent.name.upper() == 'A'" })).warnings).toEqual(said("/when", "no function upper()"));
  expect((await check({ when: "plan.deletes * 2 > plan.steps" })).warnings).toEqual(said("/when", "Write 2.0"));
  expect((await check({ when: "plan.deletes * 2.0 > plan.steps" })).warnings).toEqual([]);
  expect((await check({ when: "input.private" })).warnings).toEqual(said("/when", "has(input.private)"));
  expect((await check({ operations: ["note.*"], when: "record.private" })).warnings).toEqual(
    said("/when", "note.create has no record"),
  );
  expect((await check({ operations: ["note.*"], when: "record != null && record.private" })).warnings).toEqual([]);
  expect((await check({ operations: ["note.updat"] })).warnings).toEqual(said("/operations/0", '"note.update"'));
});

test("a replay counts what a draft would have done, against what people did", async ({ tenant, notes }) => {
  await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "Short" }));
  const rejected = await notes.proposeUpdate(2, { title: "Bad" });
  await tenant.decide("reject", rejected);
  const batch = await proposeBatch(notes, [update(3, { title: "Good" }), update(4, { title: "Wrong" })]);
  await carryOut(tenant, notes, await revise(tenant.owner, batch, [{ index: 1, excluded: true }]));
  await carryOut(tenant, notes, await notes.proposeUpdate(1, { tags: [] }));
  const remark = await proposeBatch(notes, [comment("1", "Seen.")]);
  await carryOut(tenant, notes, remark);
  await notes.proposeUpdate(2, { title: "Open" });

  const rules = [
    { name: "quiet", operations: ["comment.create"], outcome: "reject" },
    { name: "short", connections: [tenant.crn("notes")], when: "size(input.title) < 9", outcome: "approve" },
  ];
  expect(await tenant.owner.post("/rules/replay", { rules })).toMatchObject({
    plans: 5,
    older_than: null,
    outcomes: { approve: { approved: 1, rejected: 1, changed: 1 }, review: { approved: 1 }, reject: { approved: 1 } },
    rules: [
      { name: "quiet", plans: 1, doubted_steps: 0 },
      { name: "short", plans: 3, doubted_steps: 1 },
    ],
    disagreements: [
      { plan_id: remark.id, outcome: "reject", fate: "approved" },
      { plan_id: batch.id, outcome: "approve", fate: "changed", values: { "input.title": "Wrong" } },
      { plan_id: rejected.id, outcome: "approve", fate: "rejected", values: { "input.title": "Bad" } },
    ],
  });
  expect((await tenant.owner.get("/rules")).rules).toEqual([]);
});

test("a replay tells nothing of values that the member may not read, not even by a count", async ({
  tenant,
  notes,
}) => {
  await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "A" }));
  const rules = [{ name: "guess", when: "has(record.author) && record.author == 'writer'", outcome: "reject" }];
  const admin = await memberWith(tenant, "admin", ["config.apply", "plans.read"]);
  expect(await admin.post("/rules/replay", { rules })).toMatchObject({
    plans: 0,
    rules: [{ plans: 0 }],
    disagreements: [],
  });
  expect((await tenant.owner.post("/rules/replay", { rules })).disagreements).toMatchObject([
    { values: { "record.author": "writer" } },
  ]);

  const app = JSON.parse(JSON.stringify(notes.configuration.apps[0]));
  app.resources[0].descriptor.fields.author = { hidden: true };
  await tenant.apply({ apps: [app] });
  expect(await tenant.owner.post("/rules/replay", { rules })).toMatchObject({ plans: 1, rules: [{ plans: 0 }] });
});
