import fc from "fast-check";
import { expect } from "vitest";
import { addSupport, changeConnection, readNote } from "@/tests/support/bindings";
import { test } from "@/tests/support/fixtures";
import { APPROVER, EDITOR, NOTES_TOKEN, WRITER } from "@/tests/support/notes";

const codesOf = ({ troubles }) => troubles.map(({ code }) => code);
const succeeds = (call) =>
  call.then(
    () => true,
    (refusal) => (refusal.status >= 400 && refusal.status < 500 ? false : Promise.reject(refusal)),
  );

test("whatever is called healthy is admitted and answered, and nothing else is", async ({ tenant, notes }) => {
  const { apps, members, roles } = notes.configuration;
  const allow = (...connections) => [
    { name: "all", statements: [{ effect: "allow", connections, operations: ["*"] }] },
  ];
  /** A sound configuration. A Connection's name is never used again, so each round has its own. */
  function sound(round) {
    const connection = (name, more = {}) => ({
      ...notes.configuration.connections[0],
      name: `${name}-${round}`,
      ...more,
    });
    const context = { legalEntity: { public_id: "{customer.attributes.entity}" } };
    const connections = {
      shared: connection("shared"),
      globex: connection("globex", { customer: "globex", context }),
      initech: connection("initech", { context }),
      own: connection("own"),
    };
    const assign = (scope, owner, { name }) => ({ key: "theirs", scope, owner, crn: name });
    const agent = (name, notes) => ({ name, policies: ["all"], bindings: { notes } });
    return {
      apps,
      roles,
      members,
      connections: Object.values(connections),
      customers: ["globex", "initech"].map((key) => ({ key, attributes: { entity: "le_main" } })),
      policies: allow("*"),
      agents: [
        agent("assistant", { crn: connections.shared.name }),
        agent("support", { app: "notes", scope: "customer", key: "theirs" }),
        agent("personal", { app: "notes", scope: "principal", key: "theirs" }),
      ],
      assignments: [
        assign("customer", "globex", connections.globex),
        assign("customer", "initech", connections.initech),
        assign("principal", WRITER, connections.own),
      ],
    };
  }
  const ofConnection = (change) => (base, at) => ({ connections: [{ ...base.connections[at % 4], ...change }] });
  const ofWriter = (change) => () => ({ members: [{ ...members[0], ...change }] });
  const BREAKS = [
    ofConnection({ disabled: true }),
    ofConnection({ secret: null }),
    ofConnection({ secret: { type: "bearer", token: "a-wrong-key" } }),
    ofConnection({ customer: "globex" }),
    ofConnection({ customer: "initech" }),
    (base, at) => ({ connections: [{ name: base.connections[at % 4].name, removed: true }] }),
    (base, at) => ({ assignments: [{ ...base.assignments[at % 3], revoked: true }] }),
    (base, at) => ({ agents: [{ ...base.agents[at % 3], disabled: true }] }),
    (base, at) => ({ agents: [{ ...base.agents[at % 3], tools_only: true }] }),
    (base, at) => ({ policies: allow(base.connections[at % 4].name) }),
    (base, at) => ({ customers: [{ key: base.customers[at % 2].key }] }),
    () => ({ apps: [{ ...apps[0], disabled: true }] }),
    () => ({ apps: [{ key: "notes", removed: true }] }),
    ofWriter({ attributes: {} }),
    ofWriter({ attributes: { login: "two\nlines" } }),
    ofWriter({ roles: ["developer"] }),
    ofWriter({ customers: ["globex"] }),
  ];

  let round = 0;
  await tenant.apply(sound(round));
  const callers = [];
  for (const [agent, principal, customer] of [
    ["assistant", WRITER],
    ["assistant", EDITOR],
    ["support", WRITER, "globex"],
    ["support", EDITOR, "globex"],
    ["support", EDITOR, "initech"],
    ["support", EDITOR],
    ["personal", WRITER],
    ["personal", EDITOR],
  ])
    callers.push({ agent, principal, customer, client: await tenant.agent(agent, { principal, customer }) });
  const readAll = () =>
    Promise.all(callers.map(({ client }) => succeeds(client.call("data_query", { resource: "notes.note", limit: 1 }))));

  const seen = new Set();
  const holds = fc.asyncProperty(
    fc.array(fc.tuple(fc.nat(BREAKS.length - 1), fc.nat(11)), { maxLength: 3 }),
    async (breaks) => {
      const base = sound(++round);
      await tenant.apply(base);
      // One break can make the next one invalid.
      for (const [kind, at] of breaks) await succeeds(tenant.apply(BREAKS[kind](base, at)));
      // Only a call can show that an App refuses a key.
      const works = await readAll();
      const [{ tokens }, { agents }, { owners }, { connections }, overview] = await Promise.all(
        ["/tokens", "/agents", "/assignments?scope=customer", `/connections?search=-${round}`, "/overview/health"].map(
          (path) => tenant.owner.get(path),
        ),
      );
      const isHealthy = ({ troubles }) => troubles.length === 0;
      for (const [at, { agent, principal, customer, client }] of callers.entries()) {
        const token = tokens.find(({ id }) => id === client.tokenId);
        const label = `${agent} for ${principal} and ${customer}: ${JSON.stringify(token.troubles)}`;
        expect(isHealthy(token), label).toBe(works[at]);
        for (const code of codesOf(token)) seen.add(code);
        const isDisabled = agents.find(({ name }) => name === agent).disabled;
        if (!works[at] && !isDisabled)
          expect(
            overview.troubles.flatMap((each) => each.agents),
            label,
          ).toContain(agent);
        // Nothing is ever wrong with the editor, so the health of the other things decides.
        if (principal !== EDITOR || isDisabled) continue;
        const shared = connections.find(({ name }) => name === `shared-${round}`);
        if (agent === "assistant" && !shared?.customer)
          expect(isHealthy(agents.find(({ name }) => name === agent)), label).toBe(works[at]);
        if (customer)
          expect(isHealthy(owners.find(({ owner }) => owner === customer).assignments[0]), label).toBe(works[at]);
      }
    },
  );
  const examples = BREAKS.map((_, kind) => [[[kind, kind === 3 ? 2 : 0]]]);
  await fc.assert(holds, { seed: 18, examples, numRuns: examples.length + 6, endOnFailure: true });
  for (const code of [
    "credential_refused",
    "no_credential",
    "wrong_customer",
    "missing_value",
    "no_access",
    "not_admitted",
  ])
    expect(seen).toContain(code);
});

test('a Connection, its test, "Why?" and Overview agree on its credential', async ({ tenant, notes }) => {
  const state = async (name = "notes") => {
    const why = await tenant.owner.get(`/agents/assistant/why?principal=${WRITER}&binding=notes&operation=note.list`);
    const { connection } = await tenant.owner.get(`/connections/${name}`);
    const { troubles } = await tenant.owner.get("/overview/health");
    expect(troubles).toEqual(connection.troubles.map((each) => ({ ...each, agents: ["assistant"] })));
    expect(why.allowed).toBe(troubles.length === 0);
    return codesOf(connection);
  };
  const tried = (more = {}, name = "notes") =>
    tenant.owner.post(`/connections/${name}/test`, { principal: WRITER, ...more });
  const wrong = { type: "bearer", token: "a-wrong-key" };

  expect(await tried({ secret: wrong })).toMatchObject({ ok: false });
  expect(await state()).toEqual([]);
  await changeConnection(tenant, notes, { secret: wrong });
  await expect(readNote(notes.agent)).rejects.toMatchObject({ code: "app_rejected" });
  expect(await state()).toEqual(["credential_refused"]);
  expect(await tried({ secret: { ...wrong, token: NOTES_TOKEN } })).toMatchObject({ ok: true });
  expect(await state()).toEqual(["credential_refused"]);
  await changeConnection(tenant, notes, {});
  expect(await state()).toEqual([]);

  // The App refuses the right key once, and then takes it again.
  for (const again of [() => readNote(notes.agent), tried]) {
    notes.app.intercept({ times: 1 }, ({ respond }) => respond({ status: 401 }));
    await expect(readNote(notes.agent)).rejects.toMatchObject({ code: "app_rejected" });
    expect(await state()).toEqual(["credential_refused"]);
    await again();
    expect(await state()).toEqual([]);
  }

  const { connections, agents, policies } = notes.configuration;
  const open = { ...connections[0], name: "open", secret: undefined };
  await tenant.apply({
    connections: [open],
    agents: [{ ...agents[0], bindings: { notes: { crn: "open" } } }],
    policies: [{ ...policies[0], statements: [{ effect: "allow", connections: ["*"], operations: ["*"] }] }],
  });
  expect(await state("open")).toEqual(["no_credential"]);
  const page = await notes.direct.get("/notes");
  notes.app.intercept({ times: 1 }, ({ respond }) => respond({ status: 200, body: page }));
  expect(await tried({}, "open")).toMatchObject({ ok: false, answered: true });
  await tenant.apply({ connections: [{ ...open, secret: null }] });
  expect(await state("open")).toEqual([]);
  expect((await tenant.apply({ connections: [open] })).warnings).toEqual([]);
});

test("a 403 marks the credential only where a test is barred from all that it tries", async ({ tenant, notes }) => {
  async function whileBarred(match, request = {}) {
    const stop = notes.app.intercept(match, ({ respond }) => respond({ status: 403 }));
    const tried = await tenant.owner.post("/connections/notes/test", { principal: WRITER, ...request });
    stop();
    expect(tried.detail).toContain("403");
    return codesOf(tried);
  }
  // The App is told who asks, and may be barring them.
  expect(await whileBarred({})).toEqual([]);
  await changeConnection(tenant, notes, { headers: {} });
  expect(await whileBarred({}, { resource: "note" })).toEqual([]);
  expect(await whileBarred({ times: 1 })).toEqual([]);
  expect(await whileBarred({})).toEqual(["credential_refused"]);
  await readNote(notes.agent);
  expect((await tenant.owner.get("/connections/notes")).connection.troubles).toEqual([]);
});

test("an Assignment to another customer shows on the Connection, and once on Overview", async ({ tenant, notes }) => {
  const support = await addSupport(tenant, notes);
  const { assignment: _, ...settings } = support.connectionOf("globex");
  const connection = { ...settings, name: "theirs" };
  const assignments = ["globex", "initech"].map((owner) => ({
    key: "theirs",
    scope: "customer",
    owner,
    crn: "theirs",
  }));
  await tenant.apply({ connections: [connection], assignments });
  await tenant.apply({ connections: [{ ...connection, customer: "globex" }] });

  const trouble = { code: "wrong_customer", page: "/bindings?scope=customer&search=initech" };
  expect((await tenant.owner.get("/connections/theirs")).connection.troubles).toMatchObject([trouble]);
  expect(await tenant.owner.post("/connections/theirs/test")).toMatchObject({ ok: false, troubles: [trouble] });
  expect((await tenant.owner.get("/overview/health")).troubles).toMatchObject([{ ...trouble, agents: ["support"] }]);

  await tenant.apply({ connections: [{ ...connection, disabled: true }] });
  const { agent } = await (await tenant.join(WRITER)).get("/agents/support");
  expect(codesOf(agent)).toEqual(["connection_disabled"]);
  expect(JSON.stringify(agent)).not.toContain("theirs");
});

test("a setting that a new revision of the Contract needs shows as a save would refuse it", async ({
  tenant,
  notes,
}) => {
  const [contract] = notes.configuration.apps;
  const inRegions = JSON.parse(JSON.stringify(contract).replaceAll("/api/", "/api/{region}/"));
  await tenant.apply({ apps: [{ ...inRegions, context: ["region", "legalEntity"] }] });

  const message = 'Missing. The App "notes" needs this from each Connection.';
  expect((await tenant.owner.get("/connections/notes")).connection.troubles).toEqual([
    {
      code: "bad_settings",
      detail: `An owner must correct context/region of Connection "notes". ${message}`,
      page: "/connections/notes",
    },
  ]);
  await expect(changeConnection(tenant, notes, { timeout_ms: 5000 })).rejects.toMatchObject({
    issues: [{ path: "/connections/0/context/region", message }],
  });

  await changeConnection(tenant, notes, { context: { region: "eu", legalEntity: { public_id: "le_main" } } });
  expect((await tenant.owner.get("/connections/notes")).connection.troubles).toEqual([]);
});

test("a name that matches nothing shows on its Policy, rule or role, and on Overview", async ({ tenant, notes: _ }) => {
  const rule = (name, operation) => ({ name, operations: [operation], outcome: "reject" });
  const deny = { effect: "deny", connections: ["notes"], operations: ["notes.delete"] };
  await tenant.apply({
    policies: [{ name: "notes", statements: [deny] }],
    roles: [{ name: "slip", permissions: ["aprovals.decide"] }],
    rules: [rule("sound", "note.delete"), rule("idle", "note.remove")],
  });
  const listed = [];
  for (const section of ["policies", "rules", "roles"])
    listed.push(...(await tenant.owner.get(`/${section}`))[section].filter(({ troubles }) => troubles.length > 0));
  expect(listed.map((each) => (each.definition ?? each).name)).toEqual(["notes", "idle", "slip"]);
  expect(listed[2].troubles[0].detail).toMatch(/^In the role "slip", .* Did you mean "approvals.decide"/);
  expect((await tenant.owner.get("/overview/health")).troubles).toMatchObject(listed.flatMap((each) => each.troubles));
});

test("a header takes a name that is not ASCII, in UTF-8", async ({ tenant, notes }) => {
  await tenant.apply({ customers: [{ key: "mueller", name: "Müller 株式会社" }] });
  await changeConnection(tenant, notes, { headers: { "X-Customer": "{customer.name}" } });
  await readNote(await tenant.agent("assistant", { principal: WRITER, customer: "mueller" }));
  expect(Buffer.from(notes.app.requests.at(-1).headers["x-customer"], "latin1").toString()).toBe("Müller 株式会社");
});

test("an agent's abilities are what Policies, permissions and rules make of each operation", async ({
  tenant,
  notes,
}) => {
  const deny = { effect: "deny", connections: ["notes"], operations: ["note.delete"] };
  const { policies } = notes.configuration;
  const approving = { connections: ["notes"], operations: ["comment.create"], outcome: "approve" };
  await tenant.apply({
    policies: [{ ...policies[0], statements: [...policies[0].statements, deny] }],
    rules: [
      { ...approving, name: "short", when: "size(input.body) < 80" },
      { name: "two", operations: ["comment.*"], outcome: "review", approvals: 2 },
      { ...approving, name: "never-reached" },
    ],
  });
  const abilities = async (query = "") => {
    const [reach] = (await tenant.owner.get(`/agents/assistant/abilities${query}`)).reaches;
    const all = reach.resources.flatMap(({ operations }) => operations);
    return Object.fromEntries(all.map(({ name, rules }) => [name, rules.map(({ definition }) => definition.name)]));
  };
  const widest = await abilities();
  expect(widest).toMatchObject({ "note.list": [], "note.update": [], "comment.create": ["short", "two"] });
  expect(widest).not.toHaveProperty(["note.delete"]);
  expect(await abilities(`?principal=${WRITER}`)).toEqual(widest);
  const reads = Object.keys(await abilities(`?principal=${APPROVER}`));
  expect(reads).toContain("note.list");
  expect(reads).not.toContain("note.update");
});
