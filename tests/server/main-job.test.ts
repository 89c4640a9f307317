import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { APPROVER, WRITER } from "@/tests/support/notes";
import { OWNER } from "@/tests/support/tenant";

test("a write waits for approval, and is then sent once", async ({ tenant, notes }) => {
  const { data: before } = await notes.direct.get("/notes/1");
  const plan = await notes.proposeUpdate(1, { title: "A new title" });
  expect(plan).toMatchObject({ status: "pending", approval: "awaiting" });
  expect(plan.steps[0].changes).toEqual([{ field: "title", before: before.title, after: "A new title" }]);
  expect(notes.app.writes()).toEqual([]);

  await tenant.approve(plan);

  expect(await notes.agent.ended(plan)).toMatchObject({ status: "completed", approval: "approved" });
  expect(notes.app.writes()).toMatchObject([
    { method: "PATCH", path: "/api/le_main/notes/1", body: { title: "A new title" } },
  ]);
  expect((await notes.direct.get("/notes/1")).data.title).toBe("A new title");
});

test("a rejected write is never sent, and the agent learns why", async ({ tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "A worse title" });

  await tenant.decide("reject", plan, tenant.owner, "Keep the old one.");

  expect(await notes.agent.ended(plan)).toMatchObject({
    status: "failed",
    approval: "rejected",
    decisions: [{ verdict: "reject", comment: "Keep the old one." }],
  });
  expect(notes.app.writes()).toEqual([]);
});

test("the audit log names who configured, called, proposed and decided", async ({ tenant, notes }) => {
  const approver = await tenant.join(APPROVER);
  await notes.agent.call("data_detail", { resource: "notes.note", id: "2" });
  const plan = await notes.proposeUpdate(1, { title: "A new title" });
  await notes.agent.ended(await tenant.approve(plan, approver));

  const byAssistant = { actor: { kind: "agent", name: "assistant" }, principal: WRITER };
  const expected = [
    { type: "config.changed", actor: { kind: "member", name: OWNER } },
    { type: "call", ...byAssistant, operation: "note.detail", record_id: "2" },
    { type: "plan.proposed", ...byAssistant, plan_id: plan.id },
    { type: "plan.decided", actor: { kind: "member", name: APPROVER }, plan_id: plan.id },
    { type: "step.ended", plan_id: plan.id, outcome: "succeeded" },
  ];
  await expect
    .poll(async () => (await tenant.owner.get("/audit")).events)
    .toEqual(expect.arrayContaining(expected.map((event) => expect.objectContaining(event))));
});

test("broken JSON is refused as a problem, and changes nothing", async ({ notes }) => {
  const cutShort = '{"resource": "notes.note", "operation": "delete", "id": "1"';

  const { headers, body } = await notes.agent.send("POST", "/tools/data_mutate", cutShort);

  expect(headers.get("content-type")).toBe("application/problem+json");
  expect(body).toMatchObject({ status: 400, code: "malformed_request" });
  expect((await notes.agent.call("plan_list")).plans).toEqual([]);
});
