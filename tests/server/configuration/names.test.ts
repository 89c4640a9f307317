import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { notesConfiguration, WRITER } from "@/tests/support/notes";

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
  await tenant.apply({ ...base, roles: [...base.roles, ...roles], rules: [rule("lead")], single_sign_on });
  const removal = { roles: [{ name: "lead", removed: true }], policies: [{ name: "notes-access", removed: true }] };
  await expect(tenant.apply(removal)).rejects.toMatchObject({ issues: [saying("/roles/0", 'The rule "leads" needs')] });

  await tenant.apply({ rules: [rule("lead", "approver")] });
  expect((await tenant.apply(removal)).warnings).toEqual([
    saying("/roles/0", 'The rule "leads"'),
    saying("/roles/0", 'The group "leads"'),
    saying("/policies/0", 'The agent "assistant"'),
  ]);
  await tenant.apply({ roles, policies: base.policies });
  expect(await tenant.owner.get("/configuration")).toMatchObject({
    agents: [{ policies: [] }],
    rules: [rule("approver")],
    single_sign_on: [{ groups: [] }],
  });
});

test("removing a Connection or an App says what still names it", async ({ tenant }) => {
  await tenant.apply(notesConfiguration(tenant, UNCALLED));
  const warningsOf = async (document: object) => (await tenant.owner.post("/apply?dry_run=true", document)).warnings;
  expect(await warningsOf({ connections: [{ name: "notes", removed: true }] })).toEqual([
    saying("/connections/0", 'The Policy "notes-access"'),
    saying("/connections/0", 'The agent "assistant"'),
  ]);
  expect(await warningsOf({ apps: [{ key: "notes", removed: true }] })).toEqual([
    saying("/apps/0", 'The Connection "notes"'),
    saying("/apps/0", 'The agent "assistant"'),
  ]);
});
