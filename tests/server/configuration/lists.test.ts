import { expect } from "vitest";
import { addSupport, changeConnection, readNote } from "@/tests/support/bindings";
import type { Client } from "@/tests/support/client";
import { test } from "@/tests/support/fixtures";
import { APPROVER, EDITOR, NOTES_TOKEN, WRITER } from "@/tests/support/notes";
import { OWNER } from "@/tests/support/tenant";

/** One field of each item, read two items a page. */
async function walk(client: Client, path: string, field: string) {
  const values = [];
  let cursor = "";
  do {
    const { next_cursor, ...page } = await client.get(`${path}${path.includes("?") ? "&" : "?"}limit=2${cursor}`);
    values.push(...Object.values(page).flatMap((items) => items.map((item) => item[field])));
    cursor = next_cursor && `&cursor=${encodeURIComponent(next_cursor)}`;
  } while (cursor);
  return values;
}

test("each list gives every item once across its pages, and search takes text literally", async ({ tenant, notes }) => {
  const names = ["A1", "a-2", "a_3", "ab", "B"];
  await tenant.apply({
    customers: names.map((key) => ({ key, name: key === "B" ? "100% Cotton" : key })),
    connections: names.map((name) => ({ ...notes.configuration.connections[0], name })),
    policies: names.map((name) => ({ name, statements: [] })),
    agents: names.map((name) => ({ name })),
  });
  for (const [path, field, others] of [
    ["/customers?", "key", []],
    ["/assignments?scope=customer&", "owner", []],
    ["/connections?", "name", ["notes"]],
    ["/policies?", "name", ["notes-access"]],
    ["/agents?", "name", ["assistant"]],
  ]) {
    expect((await walk(tenant.owner, `${path}search=`, field)).sort(), path).toEqual([...names, ...others].sort());
    expect(await walk(tenant.owner, `${path}search=A_`, field), path).toEqual(["a_3"]);
  }
  expect(await walk(tenant.owner, "/customers?search=%25", "key")).toEqual(["B"]);
  expect(await walk(tenant.owner, "/members", "email")).toEqual([APPROVER, EDITOR, OWNER, WRITER]);
});

test("Bindings shows who has no Assignment, and each one's history", async ({ tenant, notes }) => {
  await addSupport(tenant, notes);
  const slot = (owner: string) => ({ key: "theirs", scope: "customer", owner });
  const assign = (owner: string, name: string) => ({ ...slot(owner), crn: tenant.crn(name) });
  await tenant.apply({
    customers: [{ key: "hooli" }, { key: "umbrella" }],
    connections: ["gone", "paused"].map((name) => ({ ...notes.configuration.connections[0], name, disabled: true })),
    assignments: [assign("globex", "notes"), assign("hooli", "gone"), assign("initech", "notes")],
  });
  await tenant.apply({
    connections: [{ name: "gone", removed: true }],
    assignments: [assign("globex", "paused"), { ...slot("initech"), revoked: true }],
  });

  expect(await walk(tenant.owner, "/assignments?scope=customer", "assignments")).toMatchObject([
    [{ connection: "paused", state: "connection_disabled" }],
    [{ connection: "gone", state: "connection_removed" }],
    [{ connection: "notes", state: "revoked" }],
    [],
  ]);
  const lacking = await walk(tenant.owner, "/assignments?scope=customer&unassigned=theirs", "owner");
  expect(lacking).toEqual(["hooli", "initech", "umbrella"]);
  expect((await tenant.owner.get("/assignments/keys")).keys).toEqual([
    { scope: "customer", key: "theirs", app: "notes", agents: ["support"], owners: 4, unassigned: 3 },
  ]);
  const history = `/assignments/history?${new URLSearchParams(slot("globex"))}`;
  expect(await walk(tenant.owner, history, "connection")).toEqual(["paused", "notes"]);
});

test("a Run shows the revisions that it pinned, and a Deployment the one before it", async ({ tenant, notes }) => {
  const { id } = await notes.agent.post("/runs");
  await changeConnection(tenant, notes, { timeout_ms: 5000 });
  for (const description of ["second", "third"])
    await tenant.apply({ agents: [{ ...notes.configuration.agents[0], description }] });

  expect((await tenant.owner.get(`/runs/${id}`)).run).toMatchObject({
    principal: WRITER,
    deployment: 1,
    pins: [{ binding: "notes", connection: "notes", connection_revision: 1, assignment: null, stopped: null }],
  });
  const { connection } = await tenant.owner.get("/connections/notes");
  expect(connection).toMatchObject({ agents: ["assistant"], revisions: [{ number: 2 }, { number: 1 }] });
  expect(JSON.stringify(connection)).not.toContain(NOTES_TOKEN);
  const before = await walk(tenant.owner, "/agents/assistant/deployments", "previous");
  expect(before.map((each) => each && (each.manifest.description ?? "first"))).toEqual(["second", "first", null]);
});

test("tokens show their last use and expiry, and members whether they can sign in", async ({ tenant, notes }) => {
  await tenant.agent("assistant", { principal: EDITOR, expires_in: 60 });
  await readNote(notes.agent);
  expect((await tenant.owner.get("/tokens?agent=assistant")).tokens).toMatchObject([
    { principal: EDITOR, last_used_at: null, expires_at: expect.any(String) },
    { principal: WRITER, last_used_at: expect.any(String), expires_at: null },
  ]);
  await tenant.owner.post("/invitations", { email: WRITER });
  expect(await walk(tenant.owner, "/members", "status")).toEqual(["not_invited", "not_invited", "joined", "invited"]);
  expect((await tenant.owner.get("/roles")).roles.at(-1)).toMatchObject({ name: "note-taker", members: 2 });
});

test("a member sees only their customer's Runs, their own tokens and no manifest", async ({ tenant, notes }) => {
  const support = await addSupport(tenant, notes);
  const email = `lead@${tenant.slug}.example`;
  await tenant.apply({ members: [{ email, roles: ["approver"], customers: ["globex"] }] });
  for (const customer of ["globex", "initech"]) await support.connect(customer);
  const [own, other] = [await support.globex.post("/runs"), await support.initech.post("/runs")];
  const token = await tenant.agent("support", { principal: email, customer: "globex" });
  const lead = await tenant.join(email);

  expect(await walk(lead, "/runs", "id")).toEqual([own.id]);
  await expect(lead.get(`/runs/${other.id}`)).rejects.toMatchObject({ code: "not_found" });
  expect(await walk(lead, "/tokens", "id")).toEqual([token.tokenId]);
  expect(await walk(lead, "/agents", "manifest")).toEqual([null, null]);
});

test("a list that is paged by id refuses a cursor that it cannot have given", async ({ tenant }) => {
  for (const list of ["audit", "connect-links", "notices", "plans", "runs", "tokens"]) {
    const { body } = await tenant.owner.send("GET", `/${list}?cursor=zz`);
    expect(body, list).toMatchObject({ status: 422, issues: [{ path: "/cursor" }] });
  }
});
