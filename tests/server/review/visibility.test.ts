import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { EDITOR, WRITER } from "@/tests/support/notes";
import { carryOut, memberWith, proposeBatch, reviewOf, revise, update } from "./helpers";

const idsFor = async (member, query = "") => (await member.get(`/plans?${query}`)).plans.map((plan) => plan.id);

test("a Plan exists only for its principal, those who may decide it, and holders of plans.read", async ({
  tenant,
  notes,
}) => {
  const plan = await notes.proposeUpdate(1, { title: "A" });
  expect(await idsFor(await tenant.join(WRITER))).toEqual([plan.id]);
  expect(await idsFor(await memberWith(tenant, "decider", ["approvals.decide", "notes.note.read"]))).toEqual([plan.id]);
  for (const stranger of [await tenant.join(EDITOR), await memberWith(tenant, "blind", ["approvals.decide"])]) {
    expect([await idsFor(stranger), await idsFor(stranger, `search=${plan.id}`)]).toEqual([[], []]);
    expect((await stranger.get("/plans/counts")).awaiting).toBe(0);
    for (const part of ["", "/progress", "/warnings", "/names"])
      expect((await stranger.send("GET", `/plans/${plan.id}${part}`)).status).toBe(404);
  }
});

test("without the read permission no answer holds a value, and no search finds one", async ({ tenant, notes }) => {
  const auditor = await memberWith(tenant, "auditor", ["plans.read", "audit.read"]);
  const items = [
    update(1, { title: "secret input" }, { reason: "secret step" }),
    update(2, { title: "secret 2" }),
    update(3, { title: "secret 3" }),
  ];
  const plan = await proposeBatch(notes, items, { reason: "secret reason", on_error: "continue" });
  const revised = await revise(tenant.owner, plan, [{ index: 0, comment: "secret comment" }]);
  await notes.direct.send("PATCH", "/notes/2", { title: "secret drift" });
  notes.app.intercept({ method: "PATCH", path: /\/3$/ }, ({ respond }) =>
    respond({ status: 422, body: { message: "secret error" } }),
  );
  const paths = ["/plans", `/plans/${plan.id}`, `/plans/${plan.id}/warnings`, "/audit", "/audit/export?format=csv"];
  const seenBy = async (member) => JSON.stringify(await Promise.all(paths.map((path) => member.get(path))));
  const VALUES = /secret (input|step|\d|reason|comment|drift|error|vote)|Checkout outage/g;

  expect((await seenBy(auditor)).match(VALUES)).toBeNull();
  await tenant.decide("approve", revised, tenant.owner, "secret vote");
  await notes.agent.ended(plan);
  expect((await seenBy(auditor)).match(VALUES)).toBeNull();
  expect(new Set((await seenBy(tenant.owner)).match(VALUES)).size).toBe(10);
  for (const search of ["secret reason", "Checkout"]) {
    expect([await idsFor(auditor, `search=${search}`), await idsFor(tenant.owner, `search=${search}`)]).toEqual([
      [],
      [plan.id],
    ]);
  }
});

test("a field that is hidden after the proposal leaves the Plan", async ({ tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "A", body: "Confidential" });
  await carryOut(tenant, notes, plan);
  const app = JSON.parse(JSON.stringify(notes.configuration.apps[0]));
  const { fields, mutation } = app.resources[0].descriptor;
  fields.body = { hidden: true };
  for (const schema of Object.values(mutation)) delete schema.properties.body;
  await tenant.apply({ apps: [app] });
  const shown = await reviewOf(tenant.owner, plan);
  expect(shown.steps[0].changes).toMatchObject([{ field: "title" }]);
  expect(JSON.stringify([shown, await notes.agent.ended(plan)])).not.toMatch(/Confidential|38 minutes/);
  await expect(tenant.owner.post(`/plans/${plan.id}/undo`)).rejects.toMatchObject({
    issues: [{ message: "It wrote a field that has been hidden since." }],
  });
});

test("a read permission that is added after the proposal guards the Plan too", async ({ tenant, notes }) => {
  const reader = await memberWith(tenant, "reader", ["plans.read", "notes.note.read"]);
  const plan = await proposeBatch(notes, [update(1, { title: "A" })], { reason: "secret reason" });
  const seen = async () => [(await reviewOf(reader, plan)).reason, await idsFor(reader, "search=Checkout")];
  expect(await seen()).toEqual(["secret reason", [plan.id]]);
  const app = JSON.parse(JSON.stringify(notes.configuration.apps[0]));
  app.resources[0].permissions.read = "notes.note.view";
  await tenant.apply({ apps: [app] });
  expect(await seen()).toEqual([null, []]);
});

test("which rule matches is told only to those who may read what it tests", async ({ tenant, notes }) => {
  const auditor = await memberWith(tenant, "auditor", ["plans.read"]);
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), update(2, { title: "B" })]);
  await tenant.apply({
    rules: [
      { name: "guess-one", when: "record.title.startsWith('Checkout')", outcome: "review" },
      { name: "guess-two", when: "record.title.startsWith('Pricing')", outcome: "reject" },
    ],
  });
  expect(JSON.stringify(await reviewOf(auditor, plan))).not.toContain("guess");
  expect(await reviewOf(tenant.owner, plan)).toMatchObject({
    steps: [{ rule: "guess-one" }, { rule: "guess-two" }],
    rejecting_rule: "guess-two",
  });
});

test("a member who is limited to a customer sees and decides only that customer's Plans", async ({ tenant, notes }) => {
  await tenant.apply({ customers: ["globex", "initech"].map((key) => ({ key, name: key })) });
  const lead = await memberWith(tenant, "lead", ["approvals.decide", "*.read"], { customers: ["globex"] });
  const planFor = async (customer) =>
    proposeBatch({ agent: await tenant.agent("assistant", { principal: WRITER, customer }) }, [
      update(1, { title: "A" }),
    ]);
  const [own, others, nobodys] = [
    await planFor("globex"),
    await planFor("initech"),
    await notes.proposeUpdate(1, { title: "A" }),
  ];

  expect([await idsFor(lead), await idsFor(lead, "customer=initech")]).toEqual([[own.id], []]);
  for (const plan of [others, nobodys]) await expect(tenant.approve(plan, lead)).rejects.toMatchObject({ status: 404 });
  expect((await reviewOf(tenant.owner, others)).requirements[0].deciders).not.toContain("lead@example.com");
  expect((await lead.get(`/plans/${own.id}/warnings`)).warnings).toEqual([]);
  expect((await tenant.owner.get(`/plans/${own.id}/warnings`)).warnings[0].other_plans).toHaveLength(2);

  await tenant.decide("reject", own, lead);
  await tenant.decide("reject", others);
  const customersIn = async (query) => [
    ...new Set((await lead.get(`/audit?${query}`)).events.map((event) => event.customer)),
  ];
  expect([await customersIn(""), await customersIn("customer=initech")]).toEqual([["globex"], []]);
  expect(await lead.get("/audit/export?format=csv")).not.toContain("initech");
  const rejectedFor = async (member) =>
    (await member.get("/overview/plans")).ended.reduce((sum, { counts }) => sum + (counts.rejected ?? 0), 0);
  expect([await rejectedFor(lead), await rejectedFor(tenant.owner)]).toEqual([1, 2]);
});
