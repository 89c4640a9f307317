import { expect } from "vitest";
import { addSupport, changeConnection, eventsOf, readNote } from "@/tests/support/bindings";
import { test } from "@/tests/support/fixtures";
import { EDITOR, NOTES_TOKEN, notesConfiguration, WRITER } from "@/tests/support/notes";
import { OWNER } from "@/tests/support/tenant";

const UNCALLED = "http://127.0.0.1:4010";

function summary({ changes }) {
  return changes.map(({ action, kind, name }) => `${action} ${kind} ${name}`);
}

async function faultsOf(applying: Promise<unknown>) {
  const refusal = await applying.catch((error) => error);
  expect(refusal).toMatchObject({ status: 422, code: "invalid_input" });
  return Object.fromEntries(refusal.issues.map(({ path, message }) => [path, message]));
}

test("a dry run lists what a real one does, and leaves no trace", async ({ tenant }) => {
  const configuration = notesConfiguration(tenant, UNCALLED);
  const empty = await tenant.owner.get("/configuration");
  const dry = await tenant.owner.post("/apply?dry_run=true", configuration);
  expect(await tenant.owner.get("/configuration")).toEqual(empty);
  expect(await eventsOf(tenant, "config.changed")).toEqual([]);

  expect(await tenant.apply(configuration)).toEqual(dry);
  expect(summary(dry)).toEqual([
    "created app notes",
    "created connection notes",
    "created role note-taker",
    ...configuration.members.map(({ email }) => `created member ${email}`),
    "created policy notes-access",
    "created agent assistant",
  ]);
  const events = await eventsOf(tenant, "config.changed");
  expect(events).toHaveLength(8);
  expect(JSON.stringify([dry, events])).not.toContain(NOTES_TOKEN);
  expect(await tenant.apply(configuration)).toEqual({ changes: [], warnings: [] });
});

test("a fault in a late section undoes the early ones, and all faults come at once", async ({ tenant }) => {
  const empty = await tenant.owner.get("/configuration");
  const faulty = {
    ...notesConfiguration(tenant, UNCALLED),
    members: [{ email: WRITER, roles: ["note-takr"] }],
    agents: [{ name: "assistant", policies: ["none"], bindings: { notes: { crn: tenant.crn("note") } } }],
    assignments: [{ key: "theirs", scope: "tenant", crn: "crn:countersign:another:service/notes" }],
  };
  for (const path of ["/apply", "/apply?dry_run=true"]) {
    expect(await faultsOf(tenant.owner.post(path, faulty))).toEqual({
      "/members/0/roles/0": expect.stringContaining('"note-taker"'),
      "/agents/0/policies/0": expect.stringContaining('no Policy "none"'),
      "/agents/0/bindings/notes/crn": expect.stringContaining('"notes"'),
      "/assignments/0/crn": expect.stringContaining("a CRN of this tenant"),
    });
  }
  expect(await tenant.owner.get("/configuration")).toEqual(empty);
  expect(await eventsOf(tenant, "config.changed")).toEqual([]);
});

test("an unknown key at any depth, and a repeated name, are refused by their paths", async ({ tenant }) => {
  const { apps, connections } = notesConfiguration(tenant, UNCALLED);
  const faults = await faultsOf(
    tenant.apply({
      polices: [],
      apps: [{ ...apps[0], disable: true }],
      connections: [{ ...connections[0], secret: { type: "bearer", token: "a", header: "b" } }],
      customers: [{ key: "globex" }, { key: "initech", removed: true, force: true }],
      members: [{ email: WRITER }, { email: WRITER.toUpperCase() }],
      agents: [{ name: "assistant", bindings: { notes: { crn: tenant.crn("notes"), scopes: "tenant" } } }],
      rules: [{ name: "all", outcome: "review", approval: 2 }],
      notifications: [{ events: ["plan.ended"], email: "principal", to: "x" }],
    }),
  );
  expect(Object.keys(faults)).toEqual([
    "/polices",
    "/apps/0/disable",
    "/customers/1/force",
    "/connections/0/secret/header",
    "/members/1",
    "/agents/0/bindings/notes/scopes",
    "/rules/0/approval",
    "/notifications/0/to",
  ]);
  expect(faults["/polices"]).toContain('"policies"');
});

test("a misspelt dry_run is refused, and is not taken for a real run", async ({ tenant }) => {
  for (const query of ["dryrun=true", "dry-run=true", "dry_run=maybe", "dry_run"])
    await faultsOf(tenant.owner.post(`/apply?${query}`, { customers: [{ key: "globex" }] }));
  expect(await tenant.owner.get("/customers")).toMatchObject({ customers: [] });
});

test("an entry replaces the one of its name, and rules are replaced as a whole", async ({ tenant }) => {
  const rule = (name: string) => ({ name, outcome: "review" });
  const initech = { key: "initech", name: "Initech", attributes: { tier: 1 } };
  await tenant.apply({ customers: [{ ...initech, key: "globex" }, initech], rules: [rule("a"), rule("b")] });
  await tenant.apply({ customers: [{ key: "globex" }], rules: [rule("c")] });
  // What YAML makes of a section whose entries are commented out.
  expect(await tenant.apply({ customers: null, rules: null })).toEqual({ changes: [], warnings: [] });

  const { customers, rules } = await tenant.owner.get("/configuration");
  expect(customers).toEqual([{ key: "globex", name: "globex", attributes: {} }, initech]);
  expect(rules).toMatchObject([rule("c")]);
});

test("a secret that is left out is kept, and null takes it away", async ({ tenant, notes }) => {
  await changeConnection(tenant, notes, { secret: undefined, timeout_ms: 5000 });
  await readNote(notes.agent);
  await changeConnection(tenant, notes, { secret: null });
  await expect(readNote(notes.agent)).rejects.toMatchObject({ code: "app_rejected" });
  expect(notes.app.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${NOTES_TOKEN}`, undefined]);
});

test("each kind of entry can be removed by its name, and twice", async ({ tenant, notes }) => {
  const support = await addSupport(tenant, notes);
  await support.connect("initech");
  const names = {
    apps: { key: "notes" },
    customers: { key: "globex" },
    connections: { name: "notes" },
    roles: { name: "note-taker" },
    members: { email: EDITOR },
    policies: { name: "all" },
    agents: { name: "assistant" },
    assignments: { key: "theirs", scope: "customer", owner: "initech" },
  };
  const removal = Object.fromEntries(Object.entries(names).map(([key, name]) => [key, [{ ...name, removed: true }]]));
  expect(summary(await tenant.apply(removal))).toEqual([
    "removed app notes",
    "removed customer globex",
    "removed connection notes",
    "removed role note-taker",
    `removed member ${EDITOR}`,
    "removed policy all",
    "removed agent assistant",
    "removed assignment theirs for customer initech",
    "removed connection notes-initech",
    "updated policy notes-access",
    "updated agent support",
  ]);
  expect(await tenant.apply(removal)).toEqual({ changes: [], warnings: [] });

  const left = await tenant.owner.get("/configuration");
  expect(left).toMatchObject({
    apps: [],
    customers: [{ key: "initech" }],
    roles: [],
    members: [{ roles: ["approver"] }, { email: OWNER }, { email: WRITER, roles: [] }],
    policies: [{ name: "notes-access" }],
    agents: [{ name: "support", policies: [] }],
    assignments: [],
  });
  expect(await tenant.apply(left)).toEqual({ changes: [], warnings: [] });
  expect(await faultsOf(tenant.apply(notes.configuration))).toMatchObject({
    "/connections/0/name": expect.stringContaining("never reused"),
  });
});

test("an agent that is added again does not get its old tokens back", async ({ tenant, notes }) => {
  await tenant.apply({ agents: [{ ...notes.configuration.agents[0], removed: true }] });
  expect(summary(await tenant.apply(notes.configuration))).toEqual(["created agent assistant"]);
  await expect(readNote(notes.agent)).rejects.toMatchObject({ code: "unauthenticated" });
});

test("two who apply one file at once make each entry once", async ({ tenant }) => {
  const answers = await Promise.all([1, 2].map(() => tenant.apply(notesConfiguration(tenant, UNCALLED))));
  expect(answers.map(({ changes }) => changes.length).sort()).toEqual([0, 8]);
});
