import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { APPROVER, EDITOR } from "@/tests/support/notes";
import { carryOut, create, follow, memberWith, proposeBatch, reviewOf, revise, undoOf, update } from "./helpers";

test("a replacement cancels the old Plan, has no votes, and shows what changed", async ({ tenant, notes }) => {
  await tenant.apply({ rules: [{ name: "two", outcome: "review", approvals: 2 }] });
  const titles = (...ids) => ids.map((id) => update(id, { title: "A" }));
  const first = await proposeBatch(notes, titles(1, 2, 3, 4), { dedupe_key: "job" });
  const old = await revise(tenant.owner, first, [{ index: 1, excluded: true }]);
  await tenant.approve(old);

  const items = [update(1, { title: "B" }), ...titles(2, 3), create({ title: "New" })];
  const replace = () => proposeBatch(notes, items, { replaces: old.id, dedupe_key: "job" });
  const [plan, twin] = await Promise.all([replace(), replace()]);
  expect([twin.id, (await replace()).id]).toEqual([plan.id, plan.id]);
  expect(await reviewOf(tenant.owner, old)).toMatchObject({ approval: "cancelled", replaced_by: plan.id });
  await expect(tenant.approve(old, await tenant.join(APPROVER))).rejects.toMatchObject({ code: "already_decided" });
  expect(await reviewOf(tenant.owner, plan)).toMatchObject({
    approval: "awaiting",
    decisions: [],
    replaces: {
      plan_id: old.id,
      amendments: [
        { kind: "changed", id: "1", changes: [{ field: "title", before: "A", after: "B" }] },
        { kind: "put_back", id: "2" },
        { kind: "added", index: 3 },
        { kind: "dropped", id: "4" },
      ],
    },
  });
  await expect(notes.proposeUpdate(1, { title: "C" }, { replaces: old.id })).rejects.toMatchObject({
    code: "already_decided",
    detail: expect.stringContaining(plan.id),
  });
  await expect(follow(tenant, old, "repropose")).rejects.toMatchObject({ code: "unsupported_operation" });
  expect(notes.app.writes()).toEqual([]);
});

test("only the caller's own awaiting Plan is replaced, and only by a sound proposal", async ({ tenant, notes }) => {
  const old = await notes.proposeUpdate(1, { title: "A" });
  const refusal = (id, replaces) => notes.proposeUpdate(id, { title: "B" }, { replaces }).catch(({ code }) => code);
  const stranger = { agent: await tenant.agent("assistant", { principal: EDITOR }) };
  await expect(proposeBatch(stranger, [create({ title: "B" })], { replaces: old.id })).rejects.toMatchObject({
    status: 404,
  });
  expect(await refusal(999, old.id)).toBe("not_found");

  const same = await notes.proposeUpdate(1, { title: "A" }, { replaces: old.id, reason: "A better reason." });
  expect((await reviewOf(tenant.owner, same)).replaces).toMatchObject({ plan_id: old.id, amendments: [] });
  await carryOut(tenant, notes, same);
  expect(await refusal(1, same.id)).toBe("already_decided");
  const undo = await undoOf(tenant, same);
  expect(await refusal(1, undo.id)).toBe("forbidden");
  expect((await reviewOf(tenant.owner, undo)).approval).toBe("awaiting");
});

test("of an approval and a replacement that cross, one wins", async ({ tenant, notes }) => {
  for (const id of [1, 2, 3]) {
    const old = await notes.proposeUpdate(id, { title: "A" });
    const both = [tenant.approve(old), notes.proposeUpdate(id, { title: "B" }, { replaces: old.id })];
    const lost = (await Promise.allSettled(both)).filter(({ status }) => status === "rejected");
    expect(lost).toMatchObject([{ reason: { code: "already_decided" } }]);
  }
});

test("the replacement of a private Plan is private, though the rule has gone", async ({ tenant, notes }) => {
  await memberWith(tenant, "hr", ["approvals.decide", "notes.*.read"]);
  await tenant.apply({
    rules: [{ name: "personnel", outcome: "review", approvers: { roles: ["hr"] }, private: true }],
  });
  const old = await notes.proposeUpdate(1, { title: "Salary, first" });
  await tenant.apply({ rules: [] });
  const plan = await notes.proposeUpdate(1, { title: "Salary, second" }, { replaces: old.id });

  const review = await reviewOf(tenant.owner, plan);
  expect(review).toMatchObject({ private: true, replaces: { amendments: null } });
  expect(JSON.stringify(review)).not.toContain("Salary");
});
