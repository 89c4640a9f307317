import { expect } from "vitest";
import { findSession, signIn } from "@/lib/access/browser-sessions";
import { Client } from "@/tests/support/client";
import { test as base } from "@/tests/support/fixtures";
import { OWNER, PASSWORD, Tenant } from "@/tests/support/tenant";

const NEW = "a new password";

/** A member who may manage members, and one whom they manage. */
const test = base.extend<{ people: { manager: Client; member: Client; email: string } }>({
  async people({ tenant }, use) {
    const [email, manager] = [`member@${tenant.slug}.example`, `manager@${tenant.slug}.example`];
    await tenant.apply({
      roles: [{ name: "manager", permissions: ["members.manage"] }],
      members: [{ email }, { email: manager, roles: ["manager"] }],
    });
    await use({ email, member: await tenant.join(email), manager: await tenant.join(manager) });
  },
});

const follow = (link: string) =>
  new Client(new URL(link).origin).post("/password-resets/accept", { reset_token: link.split("#")[1], password: NEW });
const signInWith = ({ services }, email: string, password: string) =>
  signIn(services, { email, password, address: email });

test("without mail, a link to copy resets a password once, and ends what the old one began", async ({
  gateway,
  people,
}) => {
  const { email, member, manager } = people;
  const session = await signInWith(gateway, email, PASSWORD);
  await expect(new Client(gateway.url).post("/password-resets", { email })).rejects.toThrow(/Ask an owner/);
  const { url, mailed } = await manager.post("/password-resets", { email });
  expect(mailed).toBe(false);

  await follow(url);
  await expect(follow(url)).rejects.toMatchObject({ status: 401 });
  await expect(signInWith(gateway, email, PASSWORD)).rejects.toThrow(/wrong/);
  expect(await findSession(gateway.services, await signInWith(gateway, email, NEW))).toMatchObject({ email });
  expect(await findSession(gateway.services, session)).toBeNull();
  await expect(member.get("/api/v1/me")).rejects.toMatchObject({ status: 401 });
});

test("nobody gets a link to more than they hold, then or later", async ({ gateway, tenant, people }) => {
  const { email, manager } = people;
  const linkFor = async (address: string, asker = manager) =>
    (await asker.post("/password-resets", { email: address })).url;
  await expect(linkFor(OWNER)).rejects.toMatchObject({ code: "forbidden" });

  const early = await linkFor(email);
  const other = await Tenant.create(gateway.url, gateway.operatorToken);
  await other.apply({ members: [{ email, roles: ["owner"] }] });
  const otherOwner = await other.join(email);
  await expect(linkFor(email)).rejects.toThrow(/opens more than this tenant/);
  const preview = new Client(gateway.url).post("/password-resets/preview", { reset_token: early.split("#")[1] });
  await expect(preview).rejects.toThrow(/may no longer reset/);
  await expect(follow(early)).rejects.toMatchObject({ status: 401 });
  await expect(linkFor(OWNER, otherOwner)).rejects.toThrow(/opens more than this tenant/);

  await follow(await linkFor(email, tenant.owner));
});

test("changing a password needs the current one, and signs browsers out", async ({
  gateway,
  people: { email, member },
}) => {
  const session = await signInWith(gateway, email, PASSWORD);
  const change = (current_password: string) => member.post("/api/v1/me/password", { current_password, password: NEW });
  await expect(change("a guess")).rejects.toMatchObject({ issues: [{ path: "/current_password" }] });
  await change(PASSWORD);
  expect(await findSession(gateway.services, session)).toBeNull();
  expect(await findSession(gateway.services, await signInWith(gateway, email, NEW))).toMatchObject({ email });
});

test("a member who is added again can have a forgotten password reset before joining", async ({
  gateway,
  tenant,
  people,
}) => {
  const { email, manager } = people;
  for (const entry of [{ email, removed: true }, { email }]) await tenant.apply({ members: [entry] });
  const { invitation_token } = await manager.post("/invitations", { email });
  await follow((await manager.post("/password-resets", { email })).url);
  const { token } = await new Client(gateway.url).post("/invitations/accept", { invitation_token, password: NEW });
  expect((await new Client(gateway.url, token).get("/me")).tenants).toMatchObject([{ slug: tenant.slug }]);

  // Adding an address gives no hold on an account that opens something else.
  const other = await Tenant.create(gateway.url, gateway.operatorToken);
  const stranger = `stranger@${other.slug}.example`;
  await other.apply({ members: [{ email }, { email: stranger, roles: ["owner"] }] });
  await expect((await other.join(stranger)).post("/password-resets", { email })).rejects.toThrow(/opens more/);
});
