import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { NOTES_TOKEN } from "@/tests/support/notes";
import {
  carryOut,
  comment,
  create,
  follow,
  proposeBatch,
  reviewOf,
  revise,
  statusesOf,
  update,
  warningsOf,
} from "./helpers";

test("the rest is proposed again as it stands now, with the results of what has run", async ({ tenant, notes }) => {
  const plan = await proposeBatch(notes, [
    create({ title: "New" }),
    update(1, { title: "A" }),
    comment({ $step: 0, path: "/id" }, "On the new one."),
    update(2, { title: "Left out" }),
  ]);
  const revised = await revise(tenant.owner, plan, [{ index: 3, excluded: true }]);
  await expect(follow(tenant, plan, "repropose")).rejects.toMatchObject({ status: 409 });
  await notes.direct.send("PATCH", "/notes/1", { title: "Changed meanwhile" });
  const ended = await carryOut(tenant, notes, revised);
  expect(statusesOf(ended)).toEqual(["succeeded", "stale", "skipped", "excluded"]);
  expect((await tenant.owner.get("/plans/counts")).attention).toBe(1);

  const { plan: again } = await follow(tenant, plan, "repropose");
  expect(again).toMatchObject({
    origin: "reproposal",
    source_plan_id: plan.id,
    steps: [
      { changes: [{ field: "title", before: "Changed meanwhile", after: "A" }] },
      { operation: "comment.create", parent: { note: String(ended.steps[0].result.id) } },
    ],
  });
  expect((await follow(tenant, plan, "repropose")).plan.id).toBe(again.id);
  expect((await reviewOf(tenant.owner, plan)).follow_ups).toMatchObject([{ id: again.id, origin: "reproposal" }]);
  expect((await tenant.owner.get("/plans/counts")).attention).toBe(0);
  expect((await carryOut(tenant, notes, again)).status).toBe("completed");
});

test("an unknown Step is neither proposed again nor undone, and nor is what depends on it", async ({
  tenant,
  notes,
}) => {
  const plan = await proposeBatch(notes, [
    update(3, { title: "C" }),
    update(1, { title: "A" }),
    update(1, { tags: [] }),
    update(2, { title: "B" }),
  ]);
  notes.app.intercept({ method: "PATCH", path: /\/1$/ }, ({ reset }) => reset());
  expect(statusesOf(await carryOut(tenant, notes, plan))).toEqual(["succeeded", "unknown", "skipped", "skipped"]);
  const unsettled = { index: 1, reason: expect.stringContaining("Settle it first") };
  expect(await follow(tenant, plan, "repropose")).toMatchObject({
    plan: { steps: [{ id: "2" }] },
    left_out: [unsettled, { index: 2, reason: expect.stringContaining("depends on Step 2") }],
  });
  expect(await follow(tenant, plan, "undo")).toMatchObject({ plan: { steps: [{ id: "3" }] }, not_undone: [unsettled] });
});

test("undo puts back the before-values, last first, and says what it cannot", async ({ tenant, notes }) => {
  const { data: before } = await notes.direct.get("/notes/1");
  const plan = await proposeBatch(notes, [
    update(1, { title: "A", tags: ["a"] }),
    update(1, { title: "B" }),
    create({ title: "New" }),
    comment("2", "For good."),
    { resource: "notes.note", operation: "delete", id: "3" },
    { resource: "notes.note", action: "submit", id: "2" },
  ]);
  const created = (await carryOut(tenant, notes, plan)).steps[2].result.id;

  const { plan: undoing, not_undone } = await follow(tenant, plan, "undo");
  expect(not_undone).toEqual([
    { index: 3, reason: expect.stringContaining("comment.delete") },
    { index: 4, reason: "A deleted record cannot be brought back." },
    { index: 5, reason: "No operation of the App can put back status." },
  ]);
  expect(undoing.steps.map((step) => step.operation)).toEqual(["note.delete", "note.update", "note.update"]);
  expect((await carryOut(tenant, notes, undoing)).status).toBe("completed");
  expect((await notes.direct.get("/notes/1")).data).toMatchObject({ title: before.title, tags: before.tags });
  expect((await notes.direct.send("GET", `/notes/${created}`)).status).toBe(404);
});

test("a follow-up needs a person even under a standing approval, and adds no authority", async ({ tenant, notes }) => {
  await tenant.apply({ rules: [{ name: "pass", connections: [tenant.crn("notes")], outcome: "approve" }] });
  const plan = await notes.agent.ended(await notes.proposeUpdate(1, { title: "A" }));
  const { plan: undoing } = await follow(tenant, plan, "undo");
  expect(undoing).toMatchObject({ origin: "undo", approval: "awaiting" });
  await tenant.decide("reject", undoing);
  expect((await follow(tenant, undoing, "repropose")).plan.approval).toBe("awaiting");
  await expect(follow(tenant, plan, "repropose")).rejects.toMatchObject({ code: "unsupported_operation" });

  const later = await notes.agent.ended(await notes.proposeUpdate(2, { title: "B" }));
  await tenant.apply({ roles: [{ name: "note-taker", permissions: ["agent.data.read", "notes.*"] }] });
  await expect(follow(tenant, later, "undo")).rejects.toMatchObject({
    detail: expect.stringContaining("agent.data.write"),
  });
});

test("what a later Plan has taken up is not offered again, by any way round", async ({ tenant, notes }) => {
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), create({ title: "Once" })]);
  notes.app.intercept({ method: "PATCH" }, ({ reset }) => reset());
  expect(statusesOf(await carryOut(tenant, notes, plan))).toEqual(["unknown", "skipped"]);
  const rejected = await tenant.decide("reject", (await follow(tenant, plan, "repropose")).plan);
  const created = await carryOut(tenant, notes, (await follow(tenant, plan, "repropose")).plan);
  const taken = expect.stringContaining("already taken it up");
  await expect(follow(tenant, rejected, "repropose")).rejects.toMatchObject({ detail: taken });

  await tenant.owner.post(`/plans/${plan.id}/steps/0/settle`, { outcome: "not_applied" });
  expect(await follow(tenant, plan, "repropose")).toMatchObject({
    plan: { steps: [{ operation: "note.update" }] },
    left_out: [{ index: 1, reason: taken }],
  });
  await carryOut(tenant, notes, (await follow(tenant, created, "undo")).plan);
  await expect(follow(tenant, created, "undo")).rejects.toMatchObject({ detail: taken });
});

test("a follow-up puts nothing in the place of a value that it does not have", async ({ tenant, notes }) => {
  await notes.direct.send("PATCH", "/notes/1", { body: `The key is ${NOTES_TOKEN}` });
  const plan = await proposeBatch(notes, [
    update(1, { body: "Removed." }),
    create({ title: "New" }),
    update(2, { title: { $step: 1, path: "/subtitle" } }),
  ]);
  expect(statusesOf(await carryOut(tenant, notes, plan))).toEqual(["succeeded", "succeeded", "failed"]);
  await expect(follow(tenant, plan, "repropose")).rejects.toMatchObject({
    issues: [{ path: "/steps/2", message: "It uses a value that the result of Step 2 does not hold." }],
  });
  expect((await follow(tenant, plan, "undo")).not_undone).toEqual([
    { index: 0, reason: expect.stringContaining("the Connection's secret") },
  ]);
});

test("a stale Step that is proposed again is marked, through an edit and a second try", async ({ tenant, notes }) => {
  const { title } = (await notes.direct.get("/notes/1")).data;
  const first = await notes.proposeUpdate(1, { title: "A" });
  await notes.direct.send("PATCH", "/notes/1", { title: "A person's" });
  const { plan } = await follow(tenant, await carryOut(tenant, notes, first), "repropose");
  const marked = [{ index: 0, drift: [], changed_since: [{ field: "title", before: title, after: "A person's" }] }];
  expect(statusesOf(plan)).toEqual(["pending"]);
  expect(await warningsOf(tenant, plan)).toMatchObject(marked);

  const edited = await revise(tenant.owner, plan, [{ index: 0, input: { title: "A", tags: ["b"] } }]);
  expect(await warningsOf(tenant, edited)).toMatchObject(marked);
  const second = await follow(tenant, await tenant.decide("reject", edited), "repropose");
  expect(await warningsOf(tenant, second.plan)).toMatchObject(marked);
});

test("what a Plan's own Steps changed is no mark on the rest of it", async ({ tenant, notes }) => {
  const plan = await proposeBatch(notes, [
    update(1, { title: "A" }),
    update(2, { title: "X" }),
    update(1, { title: "B" }),
  ]);
  notes.app.intercept({ method: "PATCH", path: /\/2$/, times: 1 }, ({ respond }) => respond({ status: 422 }));
  expect(statusesOf(await carryOut(tenant, notes, plan))).toEqual(["succeeded", "failed", "skipped"]);
  expect(await warningsOf(tenant, (await follow(tenant, plan, "repropose")).plan)).toEqual([]);
});

test("a stale Step needs attention again whenever nothing comes of proposing it again", async ({ tenant, notes }) => {
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), update(2, { title: "B" })]);
  await notes.direct.send("PATCH", "/notes/1", { title: "A person's" });
  await carryOut(tenant, notes, plan);
  const listed = async () => (await tenant.owner.get("/attention")).steps.map((step) => step.plan_id);
  const endings = [
    (again) => tenant.decide("reject", again),
    (again) => notes.agent.call("plan_cancel", { plan_id: again.id }),
    async (again) => carryOut(tenant, notes, await revise(tenant.owner, again, [{ index: 0, excluded: true }])),
  ];
  let source = plan;
  for (const end of endings) {
    source = (await follow(tenant, source, "repropose")).plan;
    expect(await listed()).toEqual([]);
    await end(source);
    expect(await listed()).toEqual([plan.id]);
  }
  const { events } = await tenant.owner.get(`/audit?plan_id=${plan.id}`);
  const moves = events.map(({ type }) => type).filter((type) => /taken_up|returned/.test(type));
  expect(moves).toEqual(endings.flatMap(() => ["step.returned", "step.taken_up"]));

  await tenant.owner.post(`/plans/${plan.id}/steps/0/dismiss`);
  await tenant.decide("reject", (await follow(tenant, plan, "repropose")).plan);
  expect(await listed()).toEqual([]);
});
