import { describe, expect } from "vitest";
import { addSupport, changeConnection, GLOBEX_NOTE, readNote } from "@/tests/support/bindings";
import { EDITOR, WRITER } from "@/tests/support/notes";
import { test } from "@/tests/support/oauth-fixtures";

const newRun = async (agent) => ({ "countersign-run": (await agent.post("/runs")).id });
const lastSent = ({ app }) => app.requests.at(-1);
const saying = (code, words) => ({ code, detail: expect.stringContaining(words) });

describe("admission", () => {
  test("a scoped binding looks at its own scope and falls back to no other", async ({ tenant, notes }) => {
    const { globex } = await addSupport(tenant, notes);
    const crn = tenant.crn("notes");
    await tenant.apply({
      assignments: [
        { key: "theirs", scope: "tenant", crn },
        { key: "theirs", scope: "principal", owner: WRITER, crn },
        { key: "theirs", scope: "customer", owner: "initech", crn },
        { key: "other", scope: "customer", owner: "globex", crn },
      ],
    });
    const withoutCustomer = await tenant.agent("support", { principal: WRITER });

    const cure = 'An owner must assign a Connection of the App "notes" to customer globex, under the key "theirs".';
    await expect(globex.post("/runs")).rejects.toMatchObject({ status: 409, ...saying("binding_unassigned", cure) });
    await expect(readNote(globex)).rejects.toMatchObject({ code: "binding_unassigned" });
    await expect(readNote(withoutCustomer)).rejects.toMatchObject(
      saying("binding_unassigned", "issue a token for a customer"),
    );
    expect(notes.app.requests).toEqual([]);
  });

  test("a Connection that is tied to a customer admits no other, however it is bound", async ({ tenant, notes }) => {
    const { connect, globex, initech } = await addSupport(tenant, notes);
    const { crn } = await connect("globex");
    const assignment = { key: "theirs", scope: "customer", owner: "initech", crn };
    await expect(tenant.apply({ assignments: [assignment] })).rejects.toMatchObject({ status: 422 });

    for (const binding of [{ crn }, { app: "notes", scope: "tenant", key: "shared" }]) {
      await tenant.apply({
        agents: [{ name: "support", policies: ["all"], bindings: { notes: binding } }],
        assignments: [{ key: "shared", scope: "tenant", crn }],
      });
      expect((await globex.post("/runs")).resources).toEqual({ notes: crn });
      await expect(initech.post("/runs")).rejects.toMatchObject({ code: "forbidden" });
      await expect((await tenant.agent("support", { principal: WRITER })).post("/runs")).rejects.toMatchObject({
        code: "forbidden",
      });
    }
  });

  test("a template with no value refuses the call and says whose attribute is missing", async ({ tenant, notes }) => {
    for (const attributes of [{}, { login: "" }, { login: " " }]) {
      await tenant.apply({ members: [{ email: WRITER, roles: ["note-taker"], attributes }] });
      await expect(readNote(notes.agent)).rejects.toMatchObject(
        saying("forbidden", `set the attribute "login" of member ${WRITER}`),
      );
    }
    await tenant.apply({
      members: [{ email: WRITER, roles: ["note-taker"], attributes: { login: "a\r\nX-Admin: 1" } }],
    });
    await expect(readNote(notes.agent)).rejects.toMatchObject({ code: "forbidden" });
    expect(notes.app.requests).toEqual([]);
  });
});

describe("pins", () => {
  test("a Run keeps its Assignment, Connection revision and Deployment, and a call without one takes the newest", async ({
    tenant,
    notes,
  }) => {
    const { connect, globex } = await addSupport(tenant, notes);
    await connect("globex", { headers: { "X-Which": "first" } });
    const [ofGlobex, ofWriter] = [await newRun(globex), await newRun(notes.agent)];
    const which = (agent, id, run?) => readNote(agent, id, run).then(() => lastSent(notes).headers["x-which"]);

    await connect("globex", { headers: { "X-Which": "second" } });
    await changeConnection(tenant, notes, { headers: { "X-Which": "revised" } });

    expect([await which(globex, GLOBEX_NOTE, ofGlobex), await which(globex, GLOBEX_NOTE)]).toEqual(["first", "second"]);
    expect([await which(notes.agent, "1", ofWriter), await which(notes.agent, "1")]).toEqual([undefined, "revised"]);

    await tenant.apply({
      agents: [{ ...notes.configuration.agents[0], bindings: { minutes: { crn: tenant.crn("notes") } } }],
    });
    expect((await readNote(notes.agent, "1", ofWriter)).record.id).toBe(1);
    await expect(readNote(notes.agent)).rejects.toMatchObject({ code: "not_found" });
  });

  test("a newer Contract takes nothing from a Run but what it hides or newly requires", async ({ tenant, notes }) => {
    const run = await newRun(notes.agent);
    const contract = structuredClone(notes.configuration.apps[0]);
    const [note] = contract.resources;
    note.descriptor.actions = note.descriptor.actions.filter(({ key }) => key !== "readiness");
    contract.guides = [];
    note.descriptor.fields.rejection_reason = { hidden: true };
    expect((await readNote(notes.agent, "1", run)).record).toHaveProperty("rejection_reason");

    await tenant.apply({ apps: [contract] });

    const readiness = { resource: "notes.note", action: "readiness", id: "1" };
    expect(await notes.agent.call("data_preview", readiness, run)).toHaveProperty("result");
    expect((await readNote(notes.agent, "1", run)).record).not.toHaveProperty("rejection_reason");

    await tenant.apply({ roles: [{ name: "note-taker", permissions: ["agent.data.read", "notes.note.read"] }] });
    await readNote(notes.agent, "1", run);
    note.permissions.read = "notes.note.inspect";
    await tenant.apply({ apps: [contract] });
    await expect(readNote(notes.agent, "1", run)).rejects.toMatchObject({ code: "not_found" });
  });

  test("a parameter that is reserved later is closed to the Runs that exist", async ({ tenant, notes }) => {
    const run = await newRun(notes.agent);
    const search = () => notes.agent.call("data_query", { resource: "notes.note", search: "budget" }, run);
    await search();

    await changeConnection(tenant, notes, { reserved_params: ["Q"] });

    await expect(search()).rejects.toMatchObject(saying("forbidden", 'the parameter "Q"'));
    expect(notes.app.requests).toHaveLength(1);
  });

  test("a Plan that was proposed under a revoked Assignment is not sent, even if another is made", async ({
    tenant,
    notes,
  }) => {
    const { connect, globex } = await addSupport(tenant, notes);
    await connect("globex");
    const { plan } = await globex.call("data_mutate", {
      resource: "notes.note",
      operation: "create",
      input: { title: "a" },
    });

    await tenant.apply({ assignments: [{ key: "theirs", scope: "customer", owner: "globex", revoked: true }] });
    await connect("globex");

    expect((await globex.ended(await tenant.approve(plan))).steps).toMatchObject([
      { status: "failed", error: saying("unavailable", "was revoked") },
    ]);
    expect(notes.app.writes()).toEqual([]);
  });

  test("revoking an Assignment ends its Runs for good, those of its earlier revisions too", async ({
    tenant,
    notes,
  }) => {
    const { connect, globex } = await addSupport(tenant, notes);
    const { crn } = await connect("globex");
    const run = await newRun(globex);
    await connect("globex");
    const assignment = { key: "theirs", scope: "customer", owner: "globex", crn };

    await tenant.apply({ assignments: [{ ...assignment, revoked: true }] });
    await expect(readNote(globex, GLOBEX_NOTE, run)).rejects.toMatchObject({ code: "binding_unassigned" });
    await tenant.apply({ assignments: [assignment] });

    await expect(readNote(globex, GLOBEX_NOTE, run)).rejects.toMatchObject(saying("unavailable", "Start a new Run"));
    expect((await globex.get(`/runs/${run["countersign-run"]}`)).status).toBe("ended");
    expect((await readNote(globex, GLOBEX_NOTE)).record.id).toBe(143);
  });
});

describe("authority", () => {
  const allow = (connections, operations) => ({ effect: "allow", connections, operations });
  const deny = (connections, operations) => ({ effect: "deny", connections, operations });

  test("nothing is allowed until a Policy allows this CRN and operation, and a deny wins", async ({
    tenant,
    notes,
  }) => {
    const crn = tenant.crn("notes");
    const cases = [
      [[], "not_found"],
      [[allow([tenant.crn("note")], ["*"]), allow([tenant.crn("notes-*")], ["*"])], "not_found"],
      [[allow([crn], ["note.list", "note.det", "detail"])], "forbidden"],
      [[allow([crn], ["note.detail"])], "ok"],
      [[deny(["*"], ["note.detail"]), allow([crn], ["*"])], "forbidden"],
      [[allow([crn], ["*"]), deny([tenant.crn("other")], ["*"])], "ok"],
    ];

    for (const [statements, expected] of cases) {
      await tenant.apply({ policies: [{ name: "notes-access", statements }] });
      expect(
        await readNote(notes.agent).then(
          () => "ok",
          ({ code }) => code,
        ),
        JSON.stringify(statements),
      ).toBe(expected);
    }
  });

  test("a write needs every permission of its principal, and the App's consent, whoever approves it", async ({
    tenant,
    notes,
  }) => {
    const needed = {
      "agent.data.write": "forbidden",
      "notes.note.read": "not_found",
      "notes.note.update": "forbidden",
    };
    const grant = (permissions) => tenant.apply({ roles: [{ name: "note-taker", permissions }] });

    for (const [lacking, code] of Object.entries(needed)) {
      await grant(["agent.data.read", ...Object.keys(needed).filter((permission) => permission !== lacking)]);
      await expect(notes.proposeUpdate(1, { title: "a" }), lacking).rejects.toMatchObject({ code });
    }
    await grant(["agent.data.read", ...Object.keys(needed)]);
    const [approved] = (await notes.direct.get("/notes?status=approved")).data;
    const plan = await tenant.approve(await notes.proposeUpdate(approved.id, { title: "a" }));

    expect((await notes.agent.ended(plan)).steps).toMatchObject([
      { status: "failed", error: { code: "app_rejected" } },
    ]);
  });

  test("the server checks a Tool's ceiling, then its needs, and tools_only closes every other way", async ({
    tenant,
    notes,
  }) => {
    const needs = [{ binding: "notes", kind: "service", ops: ["note.list", "note.create", "note.update"] }];
    const agent = {
      ...notes.configuration.agents[0],
      tools: [{ name: "own", version: "1", max_effect: "idempotent", needs }],
    };
    await tenant.apply({ agents: [agent] });
    const { id, resources } = await notes.agent.post("/runs");
    const outcome = (tool, operation, args = {}) =>
      notes.agent.post(`/runs/${id}/invoke`, { resource: resources.notes, operation, arguments: args, tool }).then(
        () => "ok",
        ({ code }) => code,
      );

    expect(await outcome("own", "note.create", { title: "a" })).toBe("ok");
    expect(await outcome("own", "note.update", { id: "1", title: "a" })).toBe("effect_ceiling_exceeded");
    expect(await outcome("own", "note.delete", { id: "1" })).toBe("effect_ceiling_exceeded");
    expect(await outcome("own", "note.detail", { id: "1" })).toBe("forbidden");
    expect(await outcome("unlisted", "note.detail", { id: "1" })).toBe("ok");

    await tenant.apply({ agents: [{ ...agent, tools_only: true }] });

    expect([
      await outcome("unlisted", "note.list"),
      await outcome(null, "note.list"),
      await outcome("own", "note.list"),
    ]).toEqual(["forbidden", "forbidden", "ok"]);
    await expect(readNote(notes.agent)).rejects.toMatchObject({ code: "forbidden" });
    await expect(notes.proposeUpdate(1, { title: "a" })).rejects.toMatchObject({ code: "forbidden" });
  });
});

test('"Why?" names the check that refuses a real call', async ({ tenant, notes, oauth }) => {
  const grant = (...permissions) => tenant.apply({ roles: [{ name: "note-taker", permissions }] });
  const statements = [{ effect: "allow", connections: ["*"], operations: ["note.list"] }];
  const faults = {
    connection: () => changeConnection(tenant, notes, { secret: oauth.consentSecret }),
    templates: () => tenant.apply({ members: [{ email: WRITER, roles: ["note-taker"] }] }),
    policy: () => tenant.apply({ policies: [{ name: "notes-access", statements }] }),
    operation_permission: () => grant("agent.data.*", "notes.note.read"),
    agent_permission: () => grant("agent.data.read", "notes.*"),
    tool: () => tenant.apply({ agents: [{ ...notes.configuration.agents[0], tools_only: true }] }),
    caller: () => tenant.apply({ agents: [{ ...notes.configuration.agents[0], disabled: true }] }),
  };
  const why = () => tenant.owner.get(`/agents/assistant/why?principal=${WRITER}&binding=notes&operation=note.update`);
  expect((await why()).allowed).toBe(true);

  for (const [name, bringAbout] of Object.entries(faults)) {
    await bringAbout();
    const { detail } = await notes.proposeUpdate(1, { title: "a" }).catch((refusal) => refusal);
    const { allowed, checks } = await why();
    expect([allowed, checks.filter(({ ok }) => ok === false)]).toEqual([false, [{ name, ok: false, detail }]]);
    const [event] = (await tenant.owner.get("/audit?type=call")).events;
    expect(event.data).toMatchObject({ resource: "notes.note", check: name });
    await tenant.apply(notes.configuration);
  }
});

test("no input of an agent picks an owner, a CRN, a host or a trusted value", async ({ tenant, notes }) => {
  const { connect, globex, initech } = await addSupport(tenant, notes);
  const [own, theirs] = [await connect("globex"), await connect("initech")];
  const { id: run } = await globex.post("/runs");
  const invoke = (resource, operation, args) =>
    globex.post(`/runs/${run}/invoke`, { resource, operation, arguments: args });
  const { next_cursor: cursor } = await initech.call("data_query", { resource: "notes.note", limit: 1 });
  const theirRun = await newRun(initech);
  const sameAgent = await tenant.agent("support", { principal: EDITOR, customer: "globex" });
  notes.app.clear();

  const attempts = [
    [422, () => globex.post("/runs", { customer: "initech" })],
    [404, () => invoke(theirs.crn, "note.list", {})],
    [404, () => invoke(tenant.crn("notes"), "note.list", {})],
    [404, () => readNote(globex, "1", theirRun)],
    [404, () => readNote(sameAgent, GLOBEX_NOTE, { "countersign-run": run })],
    [422, () => invoke(own.crn, "note.list", { legalEntity: "le_main" })],
    [422, () => invoke(own.crn, "note.list", { limit: 1, cursor })],
    [422, () => invoke(own.crn, "note.create", { title: "a", legalEntity: "le_main" })],
    [422, () => globex.call("data_query", { resource: "notes.note", parent: { legalEntity: "le_main" } })],
    [422, () => readNote(globex, "..")],
    [422, () => readNote(globex, "../../le_main/notes/1")],
    [404, () => readNote(globex, "143/comments?a#b")],
    [404, () => readNote(globex, "1", { "x-acting-user": "editor", "x-forwarded-host": "127.0.0.1:1" })],
  ];

  for (const [status, attempt] of attempts) await expect(attempt(), String(attempt)).rejects.toMatchObject({ status });
  expect(notes.app.requests.map(({ path, headers }) => [path, headers["x-acting-user"]])).toEqual([
    ["/api/le_globex/notes/143%2Fcomments%3Fa%23b", undefined],
    ["/api/le_globex/notes/1", undefined],
  ]);
});

test("an invoke is corrected in its own terms: full names and flat arguments", async ({ notes }) => {
  const { id, resources } = await notes.agent.post("/runs");
  const invoke = (operation, args) =>
    notes.agent.post(`/runs/${id}/invoke`, { resource: resources.notes, operation, arguments: args });

  await expect(invoke("note.updat", {})).rejects.toMatchObject({
    ...saying("unsupported_operation", 'Did you mean "note.update"?'),
    issues: [{ path: "/operation" }],
  });
  await expect(invoke("comment.create", { body: "Seen." })).rejects.toMatchObject({
    ...saying("invalid_input", 'needs "note" among its arguments'),
    issues: [{ path: "/arguments/note" }],
  });
  expect(await invoke("comment.list", { parent: { note: "1" } })).toEqual(await invoke("comment.list", { note: "1" }));
});
