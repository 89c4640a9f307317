import { expect } from "vitest";
import { readNote } from "@/tests/support/bindings";
import { test } from "@/tests/support/fixtures";
import { APPROVER, notesConfiguration, WRITER } from "@/tests/support/notes";

const UNCALLED = "http://127.0.0.1:4010";
const saying = (path: string, words: string) => ({ path, message: expect.stringContaining(words) });
const policy = (...statements: object[]) => ({ policies: [{ name: "notes-access", statements }] });

test("a Connection's name serves wherever its CRN does", async ({ tenant, notes }) => {
  const rule = { name: "edits-pass", connections: ["notes"], outcome: "approve" };
  const answer = await tenant.apply({
    ...policy({ effect: "allow", connections: ["not*"], operations: ["*"] }),
    agents: [{ ...notes.configuration.agents[0], bindings: { notes: { crn: "notes" } } }],
    assignments: [{ key: "shared", scope: "tenant", crn: "notes" }],
    rules: [rule],
  });
  expect(answer).toMatchObject({
    changes: [{ kind: "policy" }, { kind: "assignment" }, { kind: "rules" }],
    warnings: [],
  });
  expect(await tenant.owner.post("/rules/check", { rule })).toMatchObject({ issues: [], warnings: [] });
  expect((await notes.proposeUpdate(1, { title: "By name" })).approval).toBe("approved");
  const { id } = await notes.agent.post("/runs");
  const call = { resource: "notes", operation: "note.detail", arguments: { id: "2" } };
  const byCrn = await notes.agent.post(`/runs/${id}/invoke`, { ...call, resource: tenant.crn("notes") });
  expect(await notes.agent.post(`/runs/${id}/invoke`, call)).toEqual(byCrn);
});

test("a bare name that was stored earlier takes effect only when it is saved again", async ({ gateway, tenant }) => {
  await tenant.apply(notesConfiguration(tenant, UNCALLED));
  const statements = [{ effect: "allow", connections: ["notes"], operations: ["*"] }];
  const { unsafe } = gateway.services.database;
  const { id } = await unsafe.tenant.findFirst({ where: { slug: tenant.slug } });
  await unsafe.policy.updateMany({ where: { tenantId: id }, data: { statements } });
  const why = () => tenant.owner.get(`/agents/assistant/why?principal=${WRITER}&binding=notes&operation=note.list`);
  expect(await why()).toMatchObject({ allowed: false });
  const { warnings } = await tenant.apply(policy(...statements));
  expect(warnings).toEqual([saying("/policies/0/statements/0/connections/0", "matched nothing")]);
  expect(await why()).toMatchObject({ allowed: true });
});

test("a name that matches nothing is accepted with a warning, and the nearest match", async ({ tenant }) => {
  expect((await tenant.apply(notesConfiguration(tenant, UNCALLED))).warnings).toEqual([]);
  const { warnings } = await tenant.apply({
    roles: [{ name: "lead", permissions: ["aprovals.decide", "notes.note.*"] }],
    ...policy({ effect: "deny", connections: ["notes", tenant.crn("nots")], operations: ["notes.delete"] }),
    rules: [{ name: "reads", operations: ["note.list"], outcome: "reject" }],
  });
  expect(warnings).toEqual([
    saying("/roles/0/permissions/0", 'Did you mean "approvals.decide"?'),
    saying("/policies/0/statements/0/connections/1", 'Did you mean "notes"?'),
    saying("/policies/0/statements/0/operations/0", 'Did you mean "note.delete"?'),
    saying("/rules/0/operations/0", "matches no write"),
  ]);
});

test("a later role or Policy of the same name does not fall to the old one's users", async ({ tenant }) => {
  const base = notesConfiguration(tenant, UNCALLED);
  const roles = [{ name: "lead", permissions: ["approvals.decide"] }];
  const rule = (...names: string[]) => ({ name: "leads", outcome: "review", approvers: { roles: names } });
  const groups = [{ group: "leads", roles: ["lead"] }];
  const single_sign_on = [{ name: "company", issuer: UNCALLED, client_id: "id", client_secret: null, groups }];
  await tenant.apply({
    ...base,
    roles: [...base.roles, ...roles],
    rules: [{ ...rule("lead"), private: true }],
    single_sign_on,
  });
  const removal = { roles: [{ name: "lead", removed: true }], policies: [{ name: "notes-access", removed: true }] };
  await expect(tenant.apply(removal)).rejects.toMatchObject({ issues: [saying("/roles/0", 'rule "leads" needs')] });

  await tenant.apply({ rules: [rule("lead", "approver"), { ...rule("lead"), name: "only" }] });
  expect((await tenant.apply(removal)).warnings).toEqual([
    saying("/roles/0", 'The rule "leads"'),
    saying("/roles/0", 'The rule "only"'),
    saying("/roles/0", 'Owners approve under the rule "only"'),
    saying("/roles/0", 'The group "leads"'),
    saying("/policies/0", 'The agent "assistant"'),
  ]);
  await tenant.apply({ roles, policies: base.policies });
  expect(await tenant.owner.get("/configuration")).toMatchObject({
    agents: [{ policies: [] }],
    rules: [rule("approver"), { ...rule("owner"), name: "only" }],
    single_sign_on: [{ groups: [] }],
  });
});

test("a document that was written before a removal still applies, and brings no name back", async ({ tenant }) => {
  const base = notesConfiguration(tenant, UNCALLED);
  const groups = [{ group: "leads", roles: ["lead"] }];
  const agent = { ...base.agents[0], bindings: { ...base.agents[0].bindings, old: { crn: tenant.crn("old") } } };
  const naming = {
    agents: [agent],
    rules: [{ name: "leads", outcome: "review", approvers: { roles: ["lead"] } }],
    single_sign_on: [{ name: "company", issuer: UNCALLED, client_id: "id", client_secret: null, groups }],
  };
  const connections = [...base.connections, { ...base.connections[0], name: "old" }];
  await tenant.apply({ ...base, connections, roles: [...base.roles, { name: "lead", permissions: [] }], ...naming });
  const removal = {
    connections: [{ name: "old", removed: true }],
    roles: [{ name: "lead", removed: true }],
    policies: [{ name: "notes-access", removed: true }],
  };
  await tenant.apply({ ...removal, ...naming });
  for (const again of [{ ...removal, ...naming }, naming]) {
    const { changes, warnings } = await tenant.apply(again);
    expect(changes).toEqual([]);
    for (const path of ["/agents/0", "/rules/0", "/single_sign_on/0"])
      expect(warnings).toContainEqual(saying(path, "earlier removal"));
  }
  await tenant.apply({ agents: [{ ...agent, disabled: true }] });
  expect((await tenant.owner.get("/configuration")).agents).toMatchObject([{ disabled: true, policies: [] }]);

  // Neither a new agent nor a misspelt name is let through.
  for (const other of [{ name: "new" }, { policies: ["notes-acess"] }])
    await expect(tenant.apply({ agents: [{ ...agent, ...other }] })).rejects.toMatchObject({
      issues: expect.arrayContaining([saying("/agents/0/policies/0", "There is no Policy")]),
    });
});

test("a later role of the same name does not see the old one's private Plans", async ({ tenant, notes }) => {
  const roles = [{ name: "lead", permissions: ["approvals.decide", "*.read"] }];
  const lead = { roles, members: [{ email: APPROVER, roles: ["lead"] }] };
  const approvers = { roles: ["lead"], principal: true };
  await tenant.apply({ ...lead, rules: [{ name: "secret", outcome: "review", private: true, approvers }] });
  const { id } = await notes.proposeUpdate(1, { title: "For leads only" });
  const member = await tenant.join(APPROVER);
  const sees = async () => JSON.stringify((await member.send("GET", `/plans/${id}`)).body).includes("For leads only");
  expect(await sees()).toBe(true);
  await tenant.apply({ roles: [{ name: "lead", removed: true }] });
  await tenant.apply(lead);
  expect(await sees()).toBe(false);
});

test.for([
  ["a Connection", { connections: [{ name: "theirs", removed: true }] }],
  ["its customer", { customers: [{ key: "globex", removed: true }] }],
])("removing %s takes it out of all that names it, and no more", async ([, removal], { tenant }) => {
  const base = notesConfiguration(tenant, UNCALLED);
  const statement = (effect, ...connections) => ({ effect, connections, operations: ["*"] });
  const rule = (name, ...connections) => ({ name, connections, outcome: "reject" });
  const need = (binding) => ({ binding, kind: "service", ops: ["note.list"] });
  const tool = { name: "find", version: "1", max_effect: "read-only", needs: [need("notes"), need("other")] };
  await tenant.apply({
    ...base,
    customers: [{ key: "globex" }],
    connections: [...base.connections, { ...base.connections[0], name: "theirs", customer: "globex" }],
    ...policy(statement("allow", "notes", "theirs", "*s"), statement("deny", "theirs")),
    agents: [{ ...base.agents[0], bindings: { notes: { crn: "notes" }, other: { crn: "theirs" } }, tools: [tool] }],
    assignments: [{ key: "shared", scope: "tenant", crn: "theirs" }],
    rules: [rule("only", "theirs"), rule("both", "notes", "theirs")],
  });
  await tenant.apply({ apps: [{ ...base.apps[0], name: "Minutes" }] });

  const { warnings } = await tenant.owner.post("/apply?dry_run=true", removal);
  expect(warnings.map(({ message }) => message)).toEqual([
    ...(removal.customers ? ['The Connection "theirs" is removed too, and its credential is erased.'] : []),
    'The Policy "notes-access" no longer names the Connection "theirs".',
    'The rule "only" no longer names the Connection "theirs".',
    'The rule "only" names no other, so it is removed.',
    'The rule "both" no longer names the Connection "theirs".',
    'The agent "assistant" loses its binding "other".',
    'The Assignment "shared" for the tenant is revoked.',
  ]);
  expect((await tenant.apply(removal)).warnings).toEqual(warnings);
  const left = await tenant.owner.get("/configuration");
  expect(JSON.stringify(left)).not.toContain("theirs");
  expect(left).toMatchObject({
    ...policy(statement("allow", "notes", "*s")),
    agents: [{ bindings: { notes: { crn: "notes" } }, tools: [{ needs: [need("notes")] }], keep_contracts: true }],
    rules: [rule("both", "notes")],
  });
  expect(await tenant.apply(left)).toEqual({ changes: [], warnings: [] });
});

test("a later App of the same key inherits nothing, and the old file still sets it up", async ({ tenant, notes }) => {
  const run = { "countersign-run": (await notes.agent.post("/runs")).id };
  expect((await tenant.apply({ apps: [{ key: "notes", removed: true }] })).warnings).toEqual(
    ['The Connection "notes"', 'The Policy "notes-access"', 'The agent "assistant"', 'The role "note-taker"'].map(
      (words) => saying("/apps/0", words),
    ),
  );
  await tenant.apply({ apps: notes.configuration.apps });
  expect(await tenant.owner.get("/configuration")).toMatchObject({
    connections: [],
    roles: [{ permissions: ["agent.data.read", "agent.data.write"] }],
    policies: [{ statements: [] }],
  });
  expect((await tenant.owner.get("/apps/notes")).app.agents).toEqual([]);

  await tenant.apply(notes.configuration);
  expect((await readNote(notes.agent)).record.id).toBe(1);
  await expect(readNote(notes.agent, "1", run)).rejects.toMatchObject({ detail: expect.stringContaining("has ended") });
});
