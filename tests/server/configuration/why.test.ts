import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { addSupport } from "@/tests/support/bindings";
import { test } from "@/tests/support/fixtures";
import { WRITER } from "@/tests/support/notes";

test('"Why?" agrees with a real call, whichever check refuses it', async ({ tenant, notes }) => {
  const base = { ...notes.configuration, apps: undefined };
  const [agent, connection] = [base.agents[0], base.connections[0]];
  const holding = (...permissions: string[]) => ({ roles: [{ name: "note-taker", permissions }] });
  const policy = (...statements: object[]) => ({ policies: [{ name: "notes-access", statements }] });
  const statement = (effect: string, operation: string) => ({ effect, connections: ["*"], operations: [operation] });
  const needs = [{ binding: "notes", kind: "service", ops: ["note.*"] }];
  const tools = [{ name: "look", version: "1", max_effect: "read-only", needs }];

  // A change of the configuration, and the first check that then fails for a read and for a write.
  for (const [change, read, write, tool] of [
    [{}, null, null],
    [{ agents: [{ ...agent, disabled: true }] }, "caller", "caller"],
    [{ connections: [{ ...connection, disabled: true }] }, "connection", "connection"],
    [{ agents: [{ ...agent, tools }] }, null, "tool", "look"],
    [{ agents: [{ ...agent, tools, tools_only: true }] }, "tool", "tool"],
    [holding("agent.data.read", "notes.*"), null, "agent_permission"],
    [holding("agent.data.*", "notes.note.update"), "readable", "readable"],
    [holding("agent.data.*", "notes.note.read"), null, "operation_permission"],
    [policy(statement("allow", "*"), statement("deny", "note.update")), null, "policy"],
    [policy(statement("allow", "note.list")), "policy", "policy"],
    [{ members: [{ email: WRITER, roles: ["note-taker"] }] }, "templates", "templates"],
  ]) {
    await tenant.apply({ ...base, ...change });
    for (const [operation, failing] of Object.entries({ "note.detail": read, "note.update": write })) {
      const label = `${operation} after ${JSON.stringify(change)}`;
      const question = new URLSearchParams({ principal: WRITER, binding: "notes", operation, ...(tool && { tool }) });
      notes.app.clear();
      const { allowed, checks } = await tenant.owner.get(`/agents/assistant/why?${question}`);
      expect(notes.app.requests).toEqual([]);
      expect(checks.find(({ ok }) => ok === false)?.name ?? null, label).toBe(failing);

      // A new title each time, since an identical proposal is answered with the Plan that is still open.
      const input = operation === "note.update" ? { id: "1", title: randomUUID() } : { id: "1" };
      const call = { resource: tenant.crn("notes"), operation, arguments: input, tool };
      const status = await notes.agent
        .post("/runs")
        .then(({ id }) => notes.agent.post(`/runs/${id}/invoke`, call))
        .then(
          () => 200,
          (refusal) => refusal.status,
        );
      expect(allowed ? [200] : [403, 404, 409], label).toContain(status);
      expect(allowed, label).toBe(failing === null);
    }
  }
});

test('"Why?" gives a missing Assignment in the words that the agent gets', async ({ tenant, notes }) => {
  const support = await addSupport(tenant, notes);
  const question = { principal: WRITER, customer: "globex", binding: "notes", operation: "note.list" };
  const why = (more = {}) => tenant.owner.get(`/agents/support/why?${new URLSearchParams({ ...question, ...more })}`);
  const { detail } = await support.globex.post("/runs").catch((refusal) => refusal);
  expect((await why()).checks.at(-1)).toEqual({ name: "binding", ok: false, detail });

  await support.connect("globex");
  expect(await why()).toMatchObject({ allowed: true });
  for (const [key, value] of Object.entries({
    principal: "who@example.com",
    customer: "x",
    binding: "x",
    operation: "x.list",
  }))
    await expect(why({ [key]: value })).rejects.toMatchObject({ issues: [{ path: `/${key}` }] });
});
