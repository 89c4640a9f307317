import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { EDITOR } from "@/tests/support/notes";
import { carryOut, comment, proposeBatch, update } from "./helpers";

test("the queue names its Plans, and filters, searches and pages them", async ({ tenant, notes, gateway }) => {
  const done = await notes.proposeUpdate(1, { title: "A" }, { reason: "100% sure" });
  await carryOut(tenant, notes, done);
  const batch = await proposeBatch(notes, [update(2, { title: "B" }), update(3, { title: "C" })]);
  const editor = await tenant.agent("assistant", { principal: EDITOR });
  const mixed = await proposeBatch({ agent: editor }, [update(4, { title: "D" }), comment("4", "Seen.")]);
  const list = (query) => tenant.owner.get(`/plans?${new URLSearchParams(query)}`);
  const ids = async (query) => (await list(query)).plans.map((plan) => plan.id);

  expect((await list({})).plans.map((plan) => plan.title)).toEqual([
    "Update note “Office move logistics” and 1 more Step",
    "Update note, 2 records",
    "Update note “Checkout outage review”",
  ]);
  expect(await tenant.owner.get("/plans/counts")).toEqual({ awaiting: 2, running: 0, attention: 0 });
  expect(await ids({ approval: "awaiting" })).toEqual([mixed.id, batch.id]);
  expect(await ids({ status: "completed,partial", agent: "assistant" })).toEqual([done.id]);
  expect(await ids({ principal: EDITOR })).toEqual([mixed.id]);
  expect(await ids({ agent: "nobody" })).toEqual([]);
  expect(await ids({ search: "BACKLOG" })).toEqual([batch.id]);
  expect(await ids({ search: "comment.create" })).toEqual([mixed.id]);
  expect(await ids({ search: "%" })).toEqual([done.id]);
  expect(await ids({ search: batch.id })).toEqual([batch.id]);
  await expect(list({ cursor: "zz" })).rejects.toMatchObject({ code: "invalid_input", issues: [{ path: "/cursor" }] });
  expect(await list({ limit: 2, cursor: (await list({ limit: 2 })).next_cursor })).toMatchObject({
    plans: [{ id: done.id }],
    next_cursor: null,
  });

  // Copies of the newest Plan, which sort just after it: more than one page of a search looks through.
  await gateway.services.database.unsafe.$executeRaw`
    INSERT INTO "Plan" SELECT (jsonb_populate_record(p, jsonb_build_object('id', p.id || n))).*
    FROM "Plan" p, generate_series(1, 2100) n WHERE p.id = ${mixed.id}`;
  const first = await list({ search: "sure" });
  expect(first.plans).toEqual([]);
  expect(await list({ search: "sure", cursor: first.next_cursor })).toMatchObject({
    plans: [{ id: done.id }],
    next_cursor: null,
  });
  expect((await tenant.owner.get("/plans/counts")).awaiting).toBe(1000);
});

test("a reviewer is warned of a record that has changed, is gone, or is in another open Plan", async ({
  tenant,
  notes,
}) => {
  const plan = await proposeBatch(
    notes,
    [1, 2, 3, 4].map((id) => update(id, { title: "A" })),
  );
  await notes.direct.send("PATCH", "/notes/1", { title: "Changed meanwhile" });
  await notes.direct.delete("/notes/2");
  const other = await notes.proposeUpdate(3, { tags: [] });
  await notes.direct.send("PATCH", "/notes/4", { body: "A field that the Step does not write." });
  expect((await tenant.owner.get(`/plans/${plan.id}/warnings`)).warnings).toMatchObject([
    { index: 0, drift: [{ field: "title", before: "Checkout outage review", after: "Changed meanwhile" }] },
    { index: 1, gone: true },
    { index: 2, drift: [], other_plans: [{ id: other.id }] },
  ]);
});
