import { expect } from "vitest";
import { addSupport, changeConnection, eventsOf, GLOBEX_NOTE, readNote } from "@/tests/support/bindings";
import { Client } from "@/tests/support/client";
import { dumpOf } from "@/tests/support/dump";
import { EDITOR, NOTES_TOKEN, WRITER } from "@/tests/support/notes";
import { CLIENT_SECRET } from "@/tests/support/oauth-app";
import { test } from "@/tests/support/oauth-fixtures";

const SPENT = { status: 401, detail: "This link is unknown, used or out of date. Ask its sender for a new one." };
const BEARER = { secret: { type: "bearer" } };

/** Whoever was sent the link. They have no account. */
function holderOf({ url }) {
  const { origin, hash } = new URL(url);
  const post = (step, more = {}) =>
    new Client(origin).post(`/connect-links/${step}`, { link_token: hash.slice(1), ...more });
  return { post, enter: (token = NOTES_TOKEN) => post("enter", { values: { token } }) };
}

test("a customer's key makes their Connection and Assignment, once, and a wrong key spends nothing", async ({
  tenant,
  notes,
}) => {
  const { connectionOf, globex, initech } = await addSupport(tenant, notes);
  const link = await tenant.owner.post("/connect-links", connectionOf("globex", BEARER));
  const holder = holderOf(link);
  expect(await holder.post("preview")).toEqual({
    tenant: { slug: tenant.slug, name: `Tenant ${tenant.slug}` },
    app: "Notes",
    origin: notes.app.url,
    owner: "Globex",
    fields: ["token"],
    expires_at: link.expires_at,
  });

  await expect(holder.enter("mistyped")).rejects.toMatchObject({ code: "app_rejected" });
  await expect(holder.enter(" ")).rejects.toMatchObject({ issues: [{ path: "/values/token" }] });
  await expect(readNote(globex, GLOBEX_NOTE)).rejects.toMatchObject({ code: "binding_unassigned" });
  const attempts = await Promise.allSettled([1, 2, 3].map(() => holder.enter(` ${NOTES_TOKEN}\r\n`)));

  expect(attempts.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  expect((await readNote(globex, GLOBEX_NOTE)).record.id).toBe(143);
  await expect(readNote(initech)).rejects.toMatchObject({ code: "binding_unassigned" });
  expect((await tenant.owner.get("/connections/notes-globex")).connection.customer).toBe("globex");
  await expect(holder.post("preview")).rejects.toMatchObject(SPENT);
  expect(await eventsOf(tenant, "connect_link.used")).toMatchObject([
    { connection: "notes-globex", customer: "globex" },
  ]);
});

test("the holder of a link gives only the values that it asks for", async ({ tenant, notes }) => {
  const { connectionOf, globex } = await addSupport(tenant, notes);
  const secret = { type: "header", name: "Authorization", prefix: "Bearer " };
  const holder = holderOf(await tenant.owner.post("/connect-links", connectionOf("globex", { secret })));

  await expect(holder.post("enter", { values: { token: "a", name: "X-Acting-User" } })).rejects.toMatchObject({
    status: 422,
  });
  await expect(holder.post("enter", { values: { token: "a" }, base_url: tenant.url })).rejects.toMatchObject({
    status: 422,
  });
  await expect(holder.post("authorize")).rejects.toMatchObject({ status: 422 });
  await holder.enter();

  expect((await readNote(globex, GLOBEX_NOTE)).record.id).toBe(143);
});

test("a member authorizes by OAuth with PKCE, and again once the grant is dead", async ({
  gateway,
  tenant,
  notes,
  oauth,
}) => {
  const { name: _, ...connection } = notes.configuration.connections[0];
  const bindings = { notes: { app: "notes", scope: "principal", key: "own" } };
  await addSupport(tenant, notes);
  await tenant.apply({ agents: [{ name: "assistant", policies: ["all"], bindings }] });
  const assignment = { key: "own", scope: "principal", owner: "Writer@Example.com" };
  const holder = holderOf(
    await tenant.owner.post("/connect-links", { ...connection, secret: oauth.consentSecret, assignment }),
  );
  expect((await dumpOf(gateway.services)).includes(CLIENT_SECRET)).toBe(false);
  expect(await holder.post("preview")).toMatchObject({ owner: WRITER, fields: [] });

  await holder.post("complete", await oauth.consent((await holder.post("authorize")).url));
  await oauth.withdrawAccessTokens();
  expect((await readNote(notes.agent)).record.id).toBe(1);

  const { id: run } = await notes.agent.post("/runs");
  await oauth.withdrawGrants();
  await expect(readNote(notes.agent)).rejects.toMatchObject({ code: "unavailable" });
  const again = holderOf(await tenant.owner.post("/connections/notes-writer/connect-links"));
  await again.post("complete", await oauth.consent((await again.post("authorize")).url));

  expect((await readNote(notes.agent, "1", { "countersign-run": run })).record.id).toBe(1);
});

test("a code completes only the authorization that asked for it", async ({ tenant, notes, oauth }) => {
  const { connectionOf, globex } = await addSupport(tenant, notes);
  await changeConnection(tenant, notes, { secret: oauth.consentSecret });
  expect((await tenant.owner.get("/connections/notes")).connection.needs_authorization).toBe(true);
  const linkFor = async (owner) =>
    holderOf(
      await tenant.owner.post("/connect-links", connectionOf(owner, { secret: undefined, secret_like: "notes" })),
    );
  const [ofGlobex, ofInitech] = [await linkFor("globex"), await linkFor("initech")];
  const back = await oauth.consent((await ofGlobex.post("authorize")).url);
  const ownState = new URL((await ofInitech.post("authorize")).url).searchParams.get("state");

  await expect(ofInitech.post("complete", back)).rejects.toMatchObject({ issues: [{ path: "/state" }] });
  await expect(ofInitech.post("complete", { ...back, state: ownState })).rejects.toMatchObject({
    code: "app_rejected",
  });
  await ofGlobex.post("complete", await oauth.consent((await ofGlobex.post("authorize")).url));

  expect((await readNote(globex, GLOBEX_NOTE)).record.id).toBe(143);
});

test("a customer may give an OAuth client of their own, which is tried first", async ({ tenant, notes, oauth }) => {
  const { connectionOf, globex } = await addSupport(tenant, notes);
  const secret = { type: "oauth2", token_url: oauth.secret.token_url };
  const holder = holderOf(await tenant.owner.post("/connect-links", connectionOf("globex", { secret })));
  const enter = (client_secret) => holder.post("enter", { values: { client_id: "gateway", client_secret } });

  await expect(enter("mistyped")).rejects.toMatchObject({ code: "app_rejected" });
  await enter(CLIENT_SECRET);

  expect((await readNote(globex, GLOBEX_NOTE)).record.id).toBe(143);
});

test("a link dies with anything that it would undo or outlive", async ({ tenant, notes }) => {
  const { connectionOf, connect } = await addSupport(tenant, notes);
  await tenant.apply({ members: [{ email: EDITOR, roles: ["owner"] }] });
  let sender = await tenant.join(EDITOR);
  const make = (more = {}) => sender.post("/connect-links", connectionOf("globex", { ...BEARER, ...more }));
  const slot = { key: "theirs", scope: "customer", owner: "globex" };
  const endings = {
    revoked: ({ id }) => tenant.owner.delete(`/connect-links/${id}`),
    replaced: () => make(),
    "assigned by hand": () => connect("globex", { name: "by-hand" }),
    "Assignment revoked": () => tenant.apply({ assignments: [{ ...slot, revoked: true }] }),
    "customer removed and added again": async () => {
      await tenant.owner.delete("/customers/globex");
      await tenant.apply({ customers: [{ key: "globex" }] });
    },
    "sender removed and added again": async () => {
      await tenant.apply({ members: [{ email: EDITOR, removed: true }] });
      await tenant.apply({ members: [{ email: EDITOR, roles: ["owner"] }] });
      sender = await tenant.join(EDITOR);
    },
    "sender limited to another customer": () =>
      tenant.apply({ members: [{ email: EDITOR, roles: ["owner"], customers: ["initech"] }] }),
    "sender demoted": () => tenant.apply({ members: [{ email: EDITOR, roles: [] }] }),
  };

  const brief = holderOf(await make({ expires_in: 1 }));
  await expect.poll(() => brief.post("preview").catch((error) => error)).toMatchObject(SPENT);
  for (const [ending, end] of Object.entries(endings)) {
    await tenant.apply({ members: [{ email: EDITOR, roles: ["owner"] }] });
    const link = await make();
    const isListed = async () => (await tenant.owner.get("/connect-links")).links.some(({ id }) => id === link.id);
    await holderOf(link).post("preview");
    expect(await isListed(), ending).toBe(true);
    await end(link);
    expect(await isListed(), ending).toBe(false);
    await expect(holderOf(link).enter(), ending).rejects.toMatchObject(SPENT);
  }
});

test("a key replaces a working one only once the App has taken it", async ({ tenant, notes }) => {
  const renew = async () => holderOf(await tenant.owner.post("/connections/notes/connect-links"));
  // The link's maker has no login for the Connection's header, and the App is asked all the same.
  const holder = await renew();
  await expect(holder.enter("mistyped")).rejects.toMatchObject({ code: "app_rejected" });
  for (const [status, code] of Object.entries({
    403: "app_rejected",
    404: "app_error",
    429: "app_error",
    500: "app_error",
  })) {
    const restore = notes.app.intercept({}, ({ respond }) => respond({ status: Number(status) }));
    await expect(holder.enter("mistyped"), status).rejects.toMatchObject({ code });
    restore();
  }
  expect((await readNote(notes.agent)).record.id).toBe(1);
  // The first list is public, and the App answers 403 to a wrong key anywhere else.
  const publicList = notes.app.requests.find(({ headers }) => headers.authorization === "Bearer mistyped")?.path;
  const restore = notes.app.intercept({}, ({ request, respond }) => {
    if (request.path === publicList) request.headers.authorization = `Bearer ${NOTES_TOKEN}`;
    else if (request.headers.authorization !== `Bearer ${NOTES_TOKEN}`) respond({ status: 403 });
  });
  await expect(holder.enter("mistyped")).rejects.toMatchObject({ code: "app_rejected" });
  expect(await holder.enter()).toEqual({ tested: true });
  restore();

  const headers = { "X-Acting-User": "{principal.attributes.nobody_has}" };
  await changeConnection(tenant, notes, { headers });
  await expect((await renew()).enter("mistyped")).rejects.toMatchObject({ code: "unavailable" });
  await changeConnection(tenant, notes, { secret: undefined });
  expect((await readNote(notes.agent)).record.id).toBe(1);

  const { connectionOf } = await addSupport(tenant, notes);
  const first = async () =>
    holderOf(await tenant.owner.post("/connect-links", connectionOf("globex", { ...BEARER, headers })));
  expect(await (await first()).enter()).toEqual({ tested: false });
  await expect((await first()).enter("mistyped")).rejects.toMatchObject({ code: "unavailable" });
});

test("a link that signs in like another Connection sends its headers too", async ({ tenant, notes }) => {
  const { connectionOf, globex } = await addSupport(tenant, notes);
  await changeConnection(tenant, notes, { reserved_params: ["sudo"] });
  const request = connectionOf("globex", { secret: undefined, secret_like: "notes" });
  await holderOf(await tenant.owner.post("/connect-links", request)).enter();
  await readNote(globex, GLOBEX_NOTE);
  expect(notes.app.requests.at(-1)?.headers["x-acting-user"]).toBe("writer");
  expect((await tenant.owner.get("/connections/notes-globex")).connection.settings.reserved_params).toEqual(["sudo"]);
});

test("rotating one part of a credential keeps its other parts", async ({ tenant, notes }) => {
  const rotate = (secret_changes, more = {}) =>
    changeConnection(tenant, notes, { secret: undefined, secret_changes, ...more });
  const sent = async () => {
    await readNote(notes.agent).catch(() => {});
    return notes.app.requests.at(-1)?.headers.authorization;
  };
  await changeConnection(tenant, notes, { secret: { type: "basic", username: "robot", password: "old" } });
  await rotate({ password: "new" });
  expect(await sent()).toBe(`Basic ${btoa("robot:new")}`);
  await changeConnection(tenant, notes, {
    secret: { type: "header", name: "Authorization", prefix: "Bearer ", token: "old" },
  });
  const trial = { principal: WRITER, secret_changes: { token: NOTES_TOKEN } };
  expect(await tenant.owner.post("/connections/notes/test", trial)).toMatchObject({ ok: true });
  expect(await sent()).toBe("Bearer old");
  await rotate({ token: NOTES_TOKEN });
  expect(await sent()).toBe(`Bearer ${NOTES_TOKEN}`);

  const faultsOf = (...given) => rotate(...given).catch(({ issues }) => issues[0].path);
  expect(await faultsOf({ tokn: "a" })).toBe("/connections/0/secret_changes/tokn");
  expect(await faultsOf({ type: "bearer" })).toBe("/connections/0/secret_changes/type");
  expect(await faultsOf({ prefix: "a" }, { base_url: notes.direct.url })).toBe("/connections/0/secret_changes");
});

test("rotating an OAuth client's secret keeps a person's consent", async ({ tenant, notes, oauth }) => {
  const rotate = (secret_changes) => changeConnection(tenant, notes, { secret: undefined, secret_changes });
  await changeConnection(tenant, notes, { secret: oauth.consentSecret });
  const holder = holderOf(await tenant.owner.post("/connections/notes/connect-links"));
  await holder.post("complete", await oauth.consent((await holder.post("authorize")).url));
  await expect(rotate({ token_url: notes.direct.url })).rejects.toMatchObject({
    issues: [{ path: "/connections/0/secret_changes/token_url" }],
  });
  for (const client_secret of ["between", CLIENT_SECRET]) await rotate({ client_secret });
  await oauth.withdrawAccessTokens();
  expect((await readNote(notes.agent)).record.id).toBe(1);
});

test("a link that renews a key dies when the Connection moves to another origin", async ({ tenant, notes }) => {
  const link = await tenant.owner.post("/connections/notes/connect-links");
  expect((await tenant.owner.get("/connect-links")).links).toMatchObject([
    { id: link.id, connection: "notes", assignment: null },
  ]);

  await changeConnection(tenant, notes, { base_url: notes.direct.url });

  await expect(holderOf(link).enter()).rejects.toMatchObject(SPENT);
  expect((await tenant.owner.get("/connect-links")).links).toEqual([]);
});

test("the faults of a link go to the member who makes it, and nothing is made before it is used", async ({
  tenant,
  notes,
}) => {
  const { connectionOf } = await addSupport(tenant, notes);
  const faultOf = (owner, more) =>
    tenant.owner
      .post("/connect-links", connectionOf(owner, { ...BEARER, ...more }))
      .catch(({ issues }) => issues.map(({ path }) => path));

  expect(await faultOf("globx", {})).toEqual(["/assignment/owner"]);
  expect(await faultOf("globex", { context: {} })).toEqual(["/context/legalEntity"]);
  expect(await faultOf("globex", { name: "notes" })).toEqual(["/name"]);
  expect(await faultOf("globex", { secret: undefined })).toEqual(["/secret"]);
  expect(await faultOf("globex", {})).toMatchObject({ connection: "notes-globex" });

  expect((await tenant.owner.get("/connections")).connections.map(({ name }) => name)).toEqual(["notes"]);
});

test("a read with no key proves a key by being refused, and not by failing", async ({ tenant, notes }) => {
  const renew = async () => holderOf(await tenant.owner.post("/connections/notes/connect-links"));
  /** The App takes any key, and answers a read that has none like this. */
  const answerKeyless = (status: number) =>
    notes.app.intercept({}, ({ request, respond }) => {
      if (request.headers.authorization) request.headers.authorization = `Bearer ${NOTES_TOKEN}`;
      else respond({ status });
    });
  const holder = await renew();
  for (const status of [429, 500]) {
    const restore = answerKeyless(status);
    await expect(holder.enter("mistyped"), String(status)).rejects.toMatchObject({ code: "unavailable" });
    restore();
  }
  expect((await readNote(notes.agent)).record.id).toBe(1);

  for (const status of [302, 403, 404]) {
    const restore = answerKeyless(status);
    expect(await (await renew()).enter(), String(status)).toEqual({ tested: true });
    restore();
  }
});
