import { expect } from "vitest";
import { NAMED_SECTIONS, WHOLE_SECTIONS } from "@/lib/apply/schema";
import { withValueAt } from "@/lib/contract/values";
import { test } from "@/tests/support/fixtures";
import { notesConfiguration, WRITER } from "@/tests/support/notes";

const UNCALLED = "http://127.0.0.1:4010";

test("of two saves over one version, the second is refused and is told what is stored", async ({ tenant }) => {
  const base = notesConfiguration(tenant, UNCALLED);
  const [app, connection, role, policy, agent] = ["apps", "connections", "roles", "policies", "agents"].map(
    (section) => base[section][0],
  );
  const connections = ["one", "two", "three"].map((name) => ({ ...connection, name }));
  await tenant.apply({ ...base, connections: [connection, ...connections] });
  const signing = (word) => `whsec_${Buffer.from(word.repeat(12)).toString("base64")}`;
  // For each section: its entry with a word in it, where that is shown, and the way to its view.
  const sections = {
    apps: [(name) => ({ ...app, name }), "/apps/notes", (read) => read.app],
    customers: [(name) => ({ key: "globex", name }), "/customers", (read) => read.customers[0]],
    connections: [(word) => ({ ...connection, headers: { word } }), "/connections/notes", (read) => read.connection],
    roles: [(word) => ({ ...role, permissions: [word] }), "/roles", (read) => read.roles.at(-1)],
    members: [(word) => ({ email: WRITER, attributes: { word } }), "/members?search=writer", (read) => read.members[0]],
    policies: [
      (word) => ({ ...policy, statements: [{ effect: "deny", connections: ["*"], operations: [word] }] }),
      "/policies",
      (read) => read.policies[0],
    ],
    agents: [(description) => ({ ...agent, description }), "/agents/assistant", (read) => read.agent],
    assignments: [
      (crn) => ({ key: "shared", scope: "tenant", crn }),
      "/assignments?scope=tenant",
      (read) => read.owners[0].assignments[0],
    ],
    rules: [(name) => ({ name, outcome: "reject" }), "/rules"],
    notifications: [
      (word) => ({ events: ["plan.ended"], webhook: { url: UNCALLED, secret: signing(word) } }),
      "/notifications",
    ],
    single_sign_on: [
      (client_secret) => ({ name: "company", issuer: UNCALLED, client_id: "id", client_secret }),
      "/single-sign-on",
    ],
  };
  // These three are no lists, and are tried with Slack, single sign-on and retention.
  expect([...Object.keys(sections), "slack", "require_single_sign_on", "retention"].sort()).toEqual(
    Object.keys({ ...NAMED_SECTIONS, ...WHOLE_SECTIONS }).sort(),
  );

  for (const [section, [entry, route, viewOf]] of Object.entries(sections)) {
    const read = async () => (viewOf ?? ((whole) => whole))(await tenant.owner.get(route));
    const [path, at] = viewOf ? [`/${section}/0`, `/${section}/0/version`] : [`/${section}`, `/versions/${section}`];
    const save = (word, version) =>
      tenant.owner.send("POST", "/apply", withValueAt({ [section]: [entry(word)] }, at, version));
    await tenant.apply({ [section]: [entry("one")] });
    const { version } = await read();
    const dryRun = await tenant.owner.post("/apply?dry_run=true&versions=true", { [section]: [entry("two")] });
    expect(dryRun.versions).toEqual({ [at]: version });

    const replies = await Promise.all([save("two", version), save("three", version)]);
    expect(replies.map(({ status }) => status).sort(), section).toEqual([200, 409]);
    const { body } = replies.find(({ status }) => status === 409);
    expect(body).toMatchObject({ code: "conflict", issues: [{ path }] });
    const now = await read();
    if (section === "rules") now.rules = now.rules.map(({ definition }) => definition);
    expect(now).toMatchObject(body.current[path]);
    expect((await save("one", body.current[path].version)).status).toBe(200);
  }
});

test("a version keeps a removed entry from returning, and null keeps a new one from replacing", async ({ tenant }) => {
  await tenant.apply({ members: [{ email: WRITER, version: null }] });
  const [{ version }] = (await tenant.owner.get("/members?search=writer")).members;
  await expect(tenant.apply({ members: [{ email: WRITER.toUpperCase(), version: null }] })).rejects.toMatchObject({
    issues: [{ message: "This exists already." }],
  });
  // Another entry's change is no conflict.
  await tenant.apply({ members: [{ email: "other@example.com" }] });
  const removal = { members: [{ email: WRITER, removed: true, version }] };
  expect((await tenant.apply(removal)).changes).toHaveLength(1);
  expect((await tenant.apply(removal)).changes).toEqual([]);

  const late = { customers: [{ key: "globex" }], members: [{ email: WRITER, version }] };
  await expect(tenant.apply(late)).rejects.toMatchObject({ code: "conflict", current: { "/members/0": null } });
  expect((await tenant.owner.get("/customers")).customers).toEqual([]);
});

test("a removal that names its dry run's consequences takes nothing that has come to name it since", async ({
  tenant,
}) => {
  const base = notesConfiguration(tenant, UNCALLED);
  const spare = { ...base.connections[0], name: "spare" };
  await tenant.apply({
    ...base,
    customers: [{ key: "spare" }],
    connections: [...base.connections, spare],
    roles: [...base.roles, { name: "spare", permissions: [] }],
    policies: [...base.policies, { name: "spare", statements: [] }],
  });
  const cases = [
    ["connections", { name: "spare" }, { assignments: [{ key: "shared", scope: "tenant", crn: "spare" }] }],
    ["roles", { name: "spare" }, { members: [{ email: WRITER, roles: ["spare"] }] }],
    ["policies", { name: "spare" }, { agents: [{ name: "late", policies: ["spare"] }] }],
    ["customers", { key: "spare" }, { connections: [{ ...spare, name: "tied", customer: "spare" }] }],
    ["apps", { key: "notes" }, { connections: [{ ...spare, name: "late" }] }],
  ] as const;

  for (const [section, name, meanwhile] of cases) {
    const removal = { [section]: [{ ...name, removed: true }] };
    const dryRun = () => tenant.owner.post("/apply?dry_run=true&versions=true", removal);
    const remove = ({ consequences }) => tenant.owner.post(`/apply?consequences=${consequences}`, removal);
    const first = await dryRun();
    await tenant.apply(meanwhile);
    await expect(remove(first), section).rejects.toMatchObject({ status: 409, code: "conflict" });

    const second = await dryRun();
    expect(second.warnings.length, section).toBe(first.warnings.length + 1);
    await tenant.apply({ customers: [{ key: `unrelated-to-${section}` }] });
    expect((await remove(second)).changes, section).toEqual(second.changes);
    expect((await remove(second)).changes).toEqual([]);
  }
});
