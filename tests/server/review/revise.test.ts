import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { carryOut, comment, create, proposeBatch, reviewOf, revise, statusesOf, update } from "./helpers";

test("what is sent is the edited input, and the agent sees the edit and the comment", async ({ tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "Teh review", private: true });
  const edited = await revise(tenant.owner, plan, [{ index: 0, input: { title: "The review" }, comment: "A typo." }]);
  expect(edited.steps[0].request).toEqual({
    method: "PATCH",
    path: "/api/le_main/notes/1",
    body: '{"title":"The review"}',
  });
  expect((await carryOut(tenant, notes, edited)).steps).toMatchObject([
    { status: "succeeded", edited: true, comment: "A typo." },
  ]);
  expect(notes.app.writes().map(({ body }) => body)).toEqual([{ title: "The review" }]);
  await expect(revise(tenant.owner, edited, [{ index: 0, input: { title: "Late" } }])).rejects.toMatchObject({
    code: "already_decided",
  });
});

test("a revision that is refused changes nothing, and points at its fault", async ({ tenant, notes }) => {
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), update(2, { title: "B" })]);
  const faults = [
    [
      "/steps/1/input/title",
      [
        { index: 0, excluded: true },
        { index: 1, input: { title: "" } },
      ],
    ],
    ["/steps/0/input/share_secret", [{ index: 1, input: { title: "B", share_secret: "x" } }]],
    ["/steps/0/index", [{ index: 2, excluded: true }]],
    [
      "/steps/1/index",
      [
        { index: 0, excluded: true },
        { index: 0, excluded: false },
      ],
    ],
    [
      "/steps",
      [
        { index: 0, excluded: true },
        { index: 1, excluded: true },
      ],
    ],
  ];
  for (const [path, steps] of faults) {
    await expect(revise(tenant.owner, plan, steps)).rejects.toMatchObject({
      code: "invalid_input",
      issues: [{ path }],
    });
  }
  expect(await reviewOf(tenant.owner, plan)).toMatchObject({ hash: plan.hash, counts: { pending: 2 } });
});

test("excluding a Step excludes those that depend on it, and the rest completes", async ({ tenant, notes }) => {
  const plan = await proposeBatch(notes, [
    create({ title: "New" }),
    comment({ $step: 0, path: "/id" }, "On the new one."),
    update(1, { title: "A" }, { after: [1] }),
    update(1, { tags: [] }),
    update(2, { title: "B" }),
  ]);
  const ended = await carryOut(tenant, notes, await revise(tenant.owner, plan, [{ index: 0, excluded: true }]));
  expect([ended.status, ...statusesOf(ended)]).toEqual([
    "completed",
    "excluded",
    "excluded",
    "excluded",
    "excluded",
    "succeeded",
  ]);
  expect(notes.app.writes()).toMatchObject([{ path: "/api/le_main/notes/2" }]);
});

test("a Step that is taken back in loses the reason why it was out", async ({ tenant, notes }) => {
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), update(2, { title: "B" })]);
  const without = await revise(tenant.owner, plan, [{ index: 0, excluded: true, comment: "Wrong note." }]);
  const { steps } = await revise(tenant.owner, without, [{ index: 0, excluded: false }]);
  expect(steps[0]).toMatchObject({ status: "pending", comment: null });
});

test("an edit moves the before-values of later Steps on its record, and of no other", async ({ tenant, notes }) => {
  const plan = await proposeBatch(notes, [
    update(1, { title: "A" }),
    update(1, { title: "B" }),
    update(2, { title: "C" }),
  ]);
  await notes.direct.send("PATCH", "/notes/2", { title: "Changed meanwhile" });
  const edited = await revise(tenant.owner, plan, [{ index: 0, input: { title: "Edited" } }]);
  expect(edited.steps.map((step) => step.changes[0].before)).toEqual([
    "Checkout outage review",
    "Edited",
    "Pricing page rewrite",
  ]);
  expect(statusesOf(await carryOut(tenant, notes, edited))).toEqual(["succeeded", "succeeded", "stale"]);
});

test("of two edits that cross, one is told that the Plan has changed", async ({ tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "A" });
  const slow = notes.app.hold({ method: "GET" });
  const first = revise(tenant.owner, plan, [{ index: 0, input: { title: "First" } }]).catch((error) => error);
  await slow.arrived;
  await revise(tenant.owner, plan, [{ index: 0, input: { title: "Second" } }]);
  slow.release();
  expect(await first).toMatchObject({ code: "plan_changed" });
  expect((await reviewOf(tenant.owner, plan)).steps[0].input).toEqual({ title: "Second" });
});

const drafts = (count) => Array.from({ length: count }, (_, at) => create({ title: `Draft ${at}` }));

test("of a large Plan the agent gets counts, the Steps that need attention, and a cursor to all", async ({
  tenant,
  notes,
}) => {
  const plan = await proposeBatch(notes, drafts(60));
  expect(plan).toMatchObject({ counts: { pending: 60 }, steps: [] });
  await revise(tenant.owner, plan, [
    { index: 50, input: { title: "Better" } },
    { index: 7, excluded: true, comment: "A duplicate." },
  ]);

  const status = async (cursor?: string) => (await notes.agent.call("plan_status", { plan_id: plan.id, cursor })).plan;
  let page = await status();
  expect(page.steps).toMatchObject([
    { index: 7, status: "excluded", comment: "A duplicate." },
    { index: 50, edited: true, input: { title: "Better" } },
  ]);
  const indexes = [];
  while (page.next_cursor) {
    page = await status(page.next_cursor);
    indexes.push(...page.steps.map((step) => step.index));
  }
  expect(indexes).toEqual([...Array(60).keys()]);
});

test("when too many Steps need attention, the agent is told so, and gets those that went wrong", async ({
  tenant,
  notes,
}) => {
  const plan = await proposeBatch(notes, [...drafts(120), update(1, { title: "A" })]);
  const revised = await revise(
    tenant.owner,
    plan,
    [...Array(120).keys()].map((index) => ({ index, excluded: true })),
  );
  await notes.direct.send("PATCH", "/notes/1", { title: "Changed meanwhile" });
  const { steps, next, counts } = await carryOut(tenant, notes, revised);
  expect([steps.length, steps.at(-1).status, counts]).toEqual([100, "stale", { excluded: 120, stale: 1 }]);
  expect(next).toContain("More Steps need attention");
});
