import { expect } from "vitest";
import { test } from "@/tests/support/fixtures";
import { OWNER, type Tenant } from "@/tests/support/tenant";

const FORBIDDEN = { status: 403, code: "forbidden" };
const NEWCOMER = "newcomer@example.com";

async function holderOf(tenant: Tenant, permissions: string[], customers: string[] = []) {
  const email = `deputy@${tenant.slug}.example`;
  await tenant.apply({
    customers: [{ key: "globex" }, { key: "initech" }],
    roles: [
      { name: "deputy", permissions },
      { name: "auditor", permissions: ["audit.read"] },
    ],
    members: [{ email, roles: ["deputy"], customers }],
  });
  return { email, client: await tenant.join(email) };
}

test("nobody grants or takes away a permission that they do not hold", async ({ tenant }) => {
  const { email, client } = await holderOf(tenant, ["members.manage", "notes.note.*"]);
  const before = await tenant.owner.get("/configuration");
  for (const document of [
    { roles: [{ name: "new", permissions: ["config.apply"] }] },
    { roles: [{ name: "new", permissions: ["notes.*"] }] },
    { roles: [{ name: "deputy", permissions: ["*"] }] },
    { roles: [{ name: "auditor", permissions: [] }] },
    { roles: [{ name: "auditor", removed: true }] },
    { members: [{ email, roles: ["deputy", "owner"] }] },
    { members: [{ email: NEWCOMER, roles: ["auditor"] }] },
    { members: [{ email: OWNER, roles: ["owner"], attributes: { login: "other" } }] },
    { members: [{ email: OWNER, removed: true }] },
    { members: [{ email: NEWCOMER }], customers: [{ key: "hooli" }] },
    { single_sign_on: [{ name: "company", issuer: "http://127.0.0.1:4030", client_id: "countersign" }] },
  ]) {
    await expect(client.post("/apply", document), JSON.stringify(document)).rejects.toMatchObject(FORBIDDEN);
  }
  expect(await tenant.owner.get("/configuration")).toEqual(before);

  const { changes } = await client.post("/apply", {
    roles: [{ name: "reader", permissions: ["notes.note.read"] }],
    members: [{ email: NEWCOMER, roles: ["reader"] }],
  });
  expect(changes).toHaveLength(2);
});

test("a member who is limited to a customer passes on no more than that", async ({ tenant }) => {
  const { email, client } = await holderOf(tenant, ["members.manage"], ["globex"]);
  const add = (member: object) => client.post("/apply", { members: [{ roles: ["deputy"], ...member }] });
  for (const member of [{ email }, { email: NEWCOMER }, { email: NEWCOMER, customers: ["globex", "initech"] }])
    await expect(add(member)).rejects.toMatchObject({ ...FORBIDDEN, detail: expect.stringContaining("customers") });
  expect((await add({ email: NEWCOMER, customers: ["globex"] })).changes).toHaveLength(1);
});

test("config.apply reaches neither members nor standing approvals, and exports what it reaches", async ({ tenant }) => {
  const { client } = await holderOf(tenant, ["config.apply"]);
  const standing = { name: "pass", connections: [tenant.crn("notes")], outcome: "approve" };
  for (const document of [{ members: [] }, { roles: [] }, { single_sign_on: [] }, { rules: [standing] }])
    await expect(client.post("/apply", document)).rejects.toMatchObject(FORBIDDEN);

  await tenant.apply({ rules: [standing] });
  const exported = await client.get("/configuration");
  expect(Object.keys(exported).join(" ")).toBe(
    "apps customers connections policies agents assignments rules notifications retention",
  );
  expect((await client.post("/apply", exported)).changes).toEqual([]);
});

test("the last owner and the built-in roles stay as they are", async ({ tenant }) => {
  const successor = { email: NEWCOMER, roles: ["owner"] };
  await tenant.apply({ customers: [{ key: "globex" }] });
  for (const change of [{ removed: true }, { roles: ["approver"] }, { roles: ["owner"], customers: ["globex"] }]) {
    await expect(tenant.apply({ members: [successor, { email: OWNER, ...change }] })).rejects.toMatchObject({
      issues: [{ path: "/members", message: expect.stringContaining("no owner who can sign in") }],
    });
  }
  await expect(tenant.apply({ roles: [{ name: "approver", permissions: [] }] })).rejects.toMatchObject({
    issues: [{ path: "/roles/0/name", message: expect.stringContaining("built in") }],
  });
});
