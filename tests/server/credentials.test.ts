import { expect } from "vitest";
import { addSupport, changeConnection, eventsOf, GLOBEX_NOTE, readNote } from "@/tests/support/bindings";
import { NOTES_TOKEN, WRITER } from "@/tests/support/notes";
import { test } from "@/tests/support/oauth-fixtures";

test("each kind of credential goes on the wire as its App expects it", async ({ tenant, notes }) => {
  notes.app.intercept({}, ({ respond }) => respond({ status: 200, body: { data: { id: 1 } } }));
  const kinds = [
    [{ type: "bearer", token: "k3y&" }, { authorization: "Bearer k3y&" }, {}],
    [{ type: "header", name: "X-Api-Key", prefix: "token ", token: "k3y&" }, { key: "token k3y&" }, {}],
    [{ type: "query", name: "api_key", token: "k3y&" }, {}, { api_key: "k3y&" }],
    [{ type: "basic", username: "user", password: "pä:ss" }, { authorization: "Basic dXNlcjpww6Q6c3M=" }, {}],
    [null, {}, {}],
  ];

  for (const [secret, headers, query] of kinds) {
    await changeConnection(tenant, notes, { secret });
    await readNote(notes.agent);
    const sent = notes.app.requests.at(-1);
    expect([{ authorization: sent.headers.authorization, key: sent.headers["x-api-key"] }, sent.query]).toEqual([
      headers,
      query,
    ]);
  }
});

test("a rotated secret serves the Runs and Plans that exist, and no call fails meanwhile", async ({
  tenant,
  notes,
}) => {
  const seen = [];
  notes.app.intercept({}, ({ request }) => {
    seen.push(request.headers.authorization);
    request.headers.authorization = `Bearer ${NOTES_TOKEN}`;
  });
  const inRun = { "countersign-run": (await notes.agent.post("/runs")).id };
  const plan = await notes.proposeUpdate(1, { title: "Under the new key" });
  let isRotating = true;
  const readers = [1, 2, 3].map(async () => {
    while (isRotating) await readNote(notes.agent, "2", inRun);
  });

  const { changes } = await changeConnection(tenant, notes, { secret: { type: "bearer", token: "the next key" } });
  isRotating = false;
  await Promise.all(readers);
  seen.length = 0;

  expect(changes).toMatchObject([{ detail: { revision: 1, secret_changed: true } }]);
  await readNote(notes.agent, "2", inRun);
  expect((await notes.agent.ended(await tenant.approve(plan))).status).toBe("completed");
  expect(new Set(seen)).toEqual(new Set(["Bearer the next key"]));
});

test("a secret never follows its Connection to another origin, or its ciphertext to another row", async ({
  gateway,
  tenant,
  notes,
}) => {
  const inRun = { "countersign-run": (await notes.agent.post("/runs")).id };
  const moved = { base_url: notes.direct.url };
  await expect(changeConnection(tenant, notes, { ...moved, secret: undefined })).rejects.toMatchObject({
    issues: [{ path: "/connections/0/secret" }],
  });

  await changeConnection(tenant, notes, moved);

  await expect(readNote(notes.agent, "1", inRun)).rejects.toMatchObject({ code: "unavailable" });
  expect((await readNote(notes.agent)).record.id).toBe(1);

  const { connect, globex } = await addSupport(tenant, notes);
  await connect("globex", moved);
  const { connection } = gateway.services.database.unsafe;
  const named = (name) => ({ name, app: { tenant: { slug: tenant.slug } } });
  const { secret } = await connection.findFirstOrThrow({ where: named("notes") });
  await connection.updateMany({ where: named("notes-globex"), data: { secret } });
  await expect(readNote(globex, GLOBEX_NOTE)).rejects.toMatchObject({
    detail: expect.stringContaining("cannot be decrypted"),
  });
  expect(notes.app.requests).toEqual([]);
});

test("a test makes one real read as the chosen principal, and says what happened in plain words", async ({
  tenant,
  notes,
}) => {
  const testIt = (body) => tenant.owner.post("/connections/notes/test", { principal: WRITER, ...body });
  const { meta } = (await notes.direct.send("GET", "/notes", undefined, { "x-acting-user": "writer" })).body;

  expect(await testIt({})).toEqual({
    ok: true,
    answered: true,
    troubles: [],
    detail: `Notes answered note.list, with ${meta.total} records.`,
    operation: "note.list",
    ms: expect.any(Number),
  });
  expect(notes.app.requests).toMatchObject([{ method: "GET", headers: { "x-acting-user": "writer" } }]);
  expect(await testIt({ resource: "comment", parent: { note: "1" } })).toMatchObject({
    ok: true,
    operation: "comment.list",
  });

  const failure = (words) => ({ ok: false, detail: expect.stringContaining(words) });
  expect(await testIt({ principal: null })).toMatchObject(
    failure('set the attribute "login" of member owner@example.com'),
  );
  expect(await testIt({ secret: { type: "bearer", token: "mistyped" } })).toMatchObject(
    failure("check the Connection's secret"),
  );
  expect(await testIt({})).toMatchObject({ ok: true });
  notes.app.intercept({ times: 1 }, ({ respond }) => respond({ status: 200, body: "<html>Sign in</html>" }));
  expect(await testIt({})).toMatchObject({ ok: false });
  await changeConnection(tenant, notes, { base_url: `${notes.app.url}/v2` });
  expect(await testIt({})).toMatchObject(failure("check the Connection's address"));
  await expect(testIt({ resource: "notes" })).rejects.toMatchObject({ issues: [{ path: "/resource" }] });
  expect(await eventsOf(tenant, "connection.tested")).toHaveLength(7);
});

test("one call connects a customer, and one removes them with their credential", async ({ gateway, tenant, notes }) => {
  const { connect, globex, initech } = await addSupport(tenant, notes);
  await expect(connect("globx")).rejects.toMatchObject({ issues: [{ path: "/assignment/owner" }] });
  expect(await connect("globex")).toEqual({ name: "notes-globex", crn: tenant.crn("notes-globex") });
  await connect("initech");
  await expect(connect("initech", { name: "notes-globex" })).rejects.toMatchObject({ code: "already_exists" });
  expect(await tenant.owner.post("/connections/notes-globex/test")).toMatchObject({ ok: true });
  await expect(tenant.owner.post("/connections/notes-globex/test", { customer: "initech" })).rejects.toMatchObject({
    status: 422,
  });

  await tenant.owner.delete("/customers/globex");

  await expect(readNote(globex, GLOBEX_NOTE)).rejects.toMatchObject({ status: 401 });
  expect((await readNote(initech)).record.id).toBe(1);
  const where = { app: { tenant: { slug: tenant.slug } }, secret: { not: null } };
  const holding = await gateway.services.database.unsafe.connection.findMany({ where, orderBy: { name: "asc" } });
  expect(holding.map(({ name }) => name)).toEqual(["notes", "notes-initech"]);
  await expect(tenant.owner.delete("/customers/globex")).rejects.toMatchObject({ status: 404 });
  await tenant.apply({ customers: [{ key: "globex" }] });
  expect((await connect("globex")).name).toBe("notes-globex-2");
});
