import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { APPROVER } from "@/tests/support/notes";
import { OWNER } from "@/tests/support/tenant";
import { carryOut, memberWith, proposeBatch, reviewOf, undoOf, update } from "./helpers";

const stop = (member) => member.post("/agents/assistant/stop");
const writesFor = (member, query = {}) => member.get(`/agents/assistant/writes?${new URLSearchParams(query)}`);
const idsOf = ({ plans }) => plans.map(({ id }) => id);

test("stopping an agent disables it and cancels its open Plans, but for an Undo", async ({ tenant, notes }) => {
  const undo = await undoOf(tenant, await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "A" })));
  const [awaiting, approved] = [
    await notes.proposeUpdate(2, { title: "B" }),
    await notes.proposeUpdate(3, { title: "C" }),
  ];
  await tenant.apply({ connections: [{ ...notes.configuration.connections[0], disabled: true }] });
  await tenant.approve(approved);

  await expect(stop(await tenant.join(APPROVER))).rejects.toMatchObject({ status: 403 });
  expect([await stop(tenant.owner), await stop(tenant.owner)]).toEqual([{ cancelled: 2 }, { cancelled: 0 }]);
  expect((await tenant.owner.get("/agents/assistant")).agent).toMatchObject({ disabled: true, deployment: 1 });
  const plans = await Promise.all([awaiting, approved, undo].map((plan) => reviewOf(tenant.owner, plan)));
  expect(plans.map(({ approval }) => approval)).toEqual(["cancelled", "cancelled", "awaiting"]);
  expect(notes.app.writes()).toHaveLength(1);
});

test("a proposal that is under way when its agent is stopped makes no Plan", async ({ tenant, notes }) => {
  notes.app.intercept({ method: "GET", times: 1 }, async ({ forward, respond }) => {
    await stop(tenant.owner);
    respond(await forward());
  });
  await expect(notes.proposeUpdate(1, { title: "A" })).rejects.toMatchObject({ code: "unavailable" });
  expect((await tenant.owner.get("/plans")).plans).toEqual([]);
});

test("an agent's writes are listed since a time, by rule or by vote, with what stays", async ({ tenant, notes }) => {
  await tenant.apply({
    rules: [{ name: "edits", connections: ["*"], operations: ["note.update"], outcome: "approve" }],
  });
  const earlier = await notes.agent.ended(await notes.proposeUpdate(1, { body: "Good" }));
  const byRule = await notes.agent.ended(
    await proposeBatch(
      notes,
      [1, 2].map((id) => update(id, { title: "Bad" })),
    ),
  );
  const deleting = { resource: "notes.note", operation: "delete", id: "4" };
  const byVote = await carryOut(tenant, notes, await proposeBatch(notes, [update(3, { title: "Bad" }), deleting]));
  await proposeBatch(notes, [{ ...deleting, id: "3" }]);
  await notes.direct.send("PATCH", "/notes/2", { title: "A person's" });

  const since = new Date(Date.parse(earlier.ended_at) + 1).toISOString();
  const deleted = [{ index: 1, reason: "A deleted record cannot be brought back." }];
  expect(await writesFor(tenant.owner, { since })).toMatchObject({
    total: { plans: 2, steps: 4 },
    plans: [
      { id: byVote.id, approved_by: [OWNER], approved_by_rules: ["edits"], undoable: 1, not_undone: deleted },
      { id: byRule.id, approved_by: [], approved_by_rules: ["edits"], undoable: 2, not_undone: [], undo: null },
    ],
  });

  const stateOfRule = async () => (await writesFor(tenant.owner, { since })).plans[1];
  await tenant.decide("reject", await undoOf(tenant, byRule));
  expect(await stateOfRule()).toMatchObject({ undo: null, undoable: 2 });
  const undo = await carryOut(tenant, notes, await undoOf(tenant, byRule));
  const spared = [{ index: 1, reason: expect.stringContaining("changed since") }];
  expect(await stateOfRule()).toMatchObject({ undo: { id: undo.id }, undone: 1, undoable: 0, not_undone: spared });

  const page = await writesFor(tenant.owner, { limit: 2 });
  const rest = await writesFor(tenant.owner, { cursor: page.next_cursor });
  expect([idsOf(page), idsOf(rest)]).toEqual([[byVote.id, byRule.id], [earlier.id]]);

  const [auditor, stranger] = [
    await memberWith(tenant, "auditor", ["plans.read"]),
    await memberWith(tenant, "stranger", []),
  ];
  expect((await writesFor(auditor)).plans[0]).toMatchObject({
    undoable: 0,
    why_not: expect.stringContaining("approvals.decide"),
  });
  await expect(writesFor(stranger)).rejects.toMatchObject({ status: 403 });
});
