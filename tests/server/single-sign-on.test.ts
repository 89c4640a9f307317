import { clientCredentialsGrant } from "openid-client";
import { expect } from "vitest";
import { findSession, signIn, startSession } from "@/lib/access/browser-sessions";
import { changeTenant } from "@/lib/access/change-tenant";
import { enterTenant, tenantsOf } from "@/lib/access/person";
import { admitIdentity } from "@/lib/access/sso/admit-identity";
import { discover } from "@/lib/access/sso/client";
import { providerSchema } from "@/lib/access/sso/provider";
import { apply } from "@/lib/apply/apply";
import { Client } from "@/tests/support/client";
import { dumpOf } from "@/tests/support/dump";
import { test as base } from "@/tests/support/fixtures";
import { listen } from "@/tests/support/listen";
import { WRITER } from "@/tests/support/notes";
import { OWNER, PASSWORD, Tenant } from "@/tests/support/tenant";

const PROVIDER = {
  name: "company",
  issuer: "http://127.0.0.1:4030",
  client_id: "countersign",
  groups: [
    { group: "reviewers", roles: ["approver"] },
    { group: "admins", roles: ["owner"] },
  ],
};

/** `arrive` stands where the provider's answer has been checked. The browser tests cover what comes before. */
const test = base.extend<{ email: string; arrive; rolesOf }>({
  email: ({ tenant }, use) => use(`person@${tenant.slug}.example`),
  async arrive({ gateway: { services }, tenant: { slug }, email }, use) {
    const { id } = await services.database.unsafe.tenant.findFirstOrThrow({ where: { slug } });
    const usual = { sub: "1", email, email_verified: true, groups: ["reviewers"] };
    await use((claims = {}, settings = {}) =>
      admitIdentity(services.database.forTenant(id), providerSchema.parse({ ...PROVIDER, ...settings }), {
        ...usual,
        ...claims,
      }),
    );
  },
  rolesOf: ({ gateway, tenant }, use) =>
    use(async (person) => (await enterTenant(gateway.services, person, tenant.slug)).member.roles),
});

test("mapped roles follow the groups, and other roles stay", async ({ tenant, email, arrive, rolesOf }) => {
  await expect(arrive({ groups: ["staff"] })).rejects.toThrow(/in no group that has a role/);
  await tenant.apply({ members: [{ email, roles: ["developer"] }] });
  expect(await rolesOf(await arrive())).toEqual(["developer", "approver"]);
  expect(await rolesOf(await arrive({ groups: "admins" }))).toEqual(["developer", "owner"]);
  expect(await rolesOf(await arrive({ groups: undefined }))).toEqual(["developer"]);
  expect(await rolesOf(await arrive({ sub: "2", email: OWNER, groups: [] }))).toEqual(["owner"]);
});

test("only a verified address links, and after that only the subject counts", async ({ email, arrive }) => {
  for (const email_verified of [false, "false", undefined, 1]) {
    await expect(arrive({ email: OWNER, email_verified })).rejects.toThrow(/has not verified/);
  }
  await arrive();
  expect(await arrive({ email: OWNER })).toMatchObject({ email });
  await expect(arrive({ sub: "2" })).rejects.toThrow(/belongs to someone else/);
});

test("an address of a trusted domain counts as verified, and no other", async ({ email, arrive }) => {
  const settings = { trusted_domains: [email.split("@")[1].toUpperCase()] };
  for (const other of [OWNER, email.replace("@", "@not-"), `${email}.org`])
    await expect(arrive({ email: other, email_verified: false }, settings)).rejects.toThrow(/has not verified/);
  expect(await arrive({ email_verified: false }, settings)).toMatchObject({ email });
});

test("groups that the provider leaves out for their number take no role away", async ({ arrive, rolesOf }) => {
  const person = await arrive();
  await expect(arrive({ groups: undefined, _claim_names: { groups: "src1" } })).rejects.toThrow(/more groups/);
  expect(await rolesOf(person)).toEqual(["approver"]);
});

test("a client id is sent with its dashes and dots as they are", async ({ gateway }) => {
  const seen = [];
  const { url, close } = await listen((request, response) => {
    seen.push(request.headers.authorization);
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ issuer: url, token_endpoint: `${url}/token` }));
  });
  const provider = providerSchema.parse({ ...PROVIDER, issuer: url, client_id: "12-ab.apps.example" });
  const client = await discover(gateway.services.upstream.transport, provider, "a-b_c+d");
  await clientCredentialsGrant(client).catch(close);
  expect(atob(seen[1].replace("Basic ", ""))).toBe("12-ab.apps.example:a-b_c%2Bd");
});

test("a removed member stays out until added again", async ({ tenant, email, arrive }) => {
  await arrive();
  await tenant.apply({ members: [{ email, removed: true }] });
  await expect(arrive()).rejects.toThrow(/was removed/);
  await tenant.apply({ members: [{ email }] });
  expect(await arrive({ sub: "2" })).toMatchObject({ email });
  for (const entry of [{ email, removed: true }, { email }]) await tenant.apply({ members: [entry] });
  expect(await arrive({ sub: "2" })).toMatchObject({ email });
});

test("a tenant's provider opens no other tenant, even for the operator's address", async ({
  gateway,
  tenant,
  arrive,
}) => {
  const person = await arrive({ email: OWNER });
  expect(person.operator).toBe(false);
  expect(await tenantsOf(gateway.services, person)).toMatchObject([{ slug: tenant.slug }]);

  const { token } = await tenant.owner.post("/personal-tokens", { name: "For one tenant" });
  const { tokens } = await new Client(tenant.url, token, tenant.owner.base).get("/personal-tokens");
  expect(tokens).toMatchObject([{ name: "For one tenant" }]);
});

test("a password set through another tenant does not open this one, and its member is told what does", async ({
  gateway,
  tenant,
  email,
  arrive,
}) => {
  const person = await arrive();
  const other = await Tenant.create(gateway.url, gateway.operatorToken);
  await other.apply({ members: [{ email }] });
  await other.join(email);
  const byPassword = { ...person, proof: "password", onlyTenantId: null } as const;
  expect(await tenantsOf(gateway.services, byPassword)).toMatchObject([{ slug: other.slug }]);

  await tenant.apply({ single_sign_on: [PROVIDER] });
  await expect(enterTenant(gateway.services, byPassword, tenant.slug)).rejects.toThrow(/needs its own single sign-on/);
  await expect(enterTenant(gateway.services, person, other.slug)).rejects.toThrow(/needs your password/);
  await expect(enterTenant(gateway.services, person, "acme")).rejects.toMatchObject({ code: "not_found" });
});

test("only an owner sets it up, and its secret stays with its issuer", async ({ gateway, tenant, email, arrive }) => {
  await tenant.apply({
    roles: [{ name: "admin", permissions: ["members.manage", "config.apply"] }],
    members: [{ email, roles: ["admin"] }],
  });
  const single_sign_on = [{ ...PROVIDER, client_secret: "the-client-secret" }];
  await expect((await tenant.join(email)).post("/apply", { single_sign_on })).rejects.toThrow(/Only an owner/);

  const answer = await tenant.apply({ single_sign_on });
  const { providers } = await tenant.owner.get("/single-sign-on");
  expect(JSON.stringify([answer, providers]) + (await dumpOf(gateway.services))).not.toContain("the-client-secret");
  expect(await tenant.apply({ single_sign_on: providers })).toEqual({ changes: [], warnings: [] });
  await expect(tenant.apply({ single_sign_on: [{ ...PROVIDER, issuer: "http://127.0.0.1:4031" }] })).rejects.toThrow(
    /needs a new secret/,
  );

  const session = await startSession(gateway.services, await arrive());
  await tenant.apply({ single_sign_on: [] });
  expect(await findSession(gateway.services, session)).toBeNull();
});

test("the egress rules hold: the issuer cannot be the server itself", async ({ gateway, tenant }) => {
  await tenant.apply({ single_sign_on: [{ ...PROVIDER, issuer: gateway.url }] });
  const { headers } = await tenant.owner.send("GET", "/single-sign-on/company");
  expect(headers.get("location")).toMatch(/^\/sign-in\?/);
  expect(decodeURIComponent(headers.get("set-cookie") ?? "")).toContain("is blocked");
});

test("a member who came by single sign-on is named when the provider goes, and can be invited", async ({
  tenant,
  email,
  arrive,
}) => {
  await tenant.apply({ single_sign_on: [PROVIDER] });
  await arrive({ groups: ["admins"] });
  const { warnings } = await tenant.apply({ single_sign_on: [] });
  await expect(tenant.apply({ members: [{ email: OWNER, removed: true }] })).rejects.toThrow(
    /no owner who can sign in/,
  );
  expect(warnings).toEqual([{ path: "/single_sign_on", message: expect.stringContaining(email) }]);
  const listed = async () => (await tenant.owner.get(`/members?search=${email}`)).members[0];
  expect(await listed()).toMatchObject({ status: "joined", single_sign_on_only: true, has_password: false });
  await tenant.join(email);
  expect(await listed()).toMatchObject({ single_sign_on_only: false, has_password: true });
});

test("a new password ends single sign-on sessions too, and is logged in each tenant", async ({
  gateway,
  tenant,
  email,
  arrive,
}) => {
  const session = await startSession(gateway.services, await arrive());
  const other = await Tenant.create(gateway.url, gateway.operatorToken);
  await other.apply({ members: [{ email }] });
  await (await other.join(email)).post("/api/v1/me/password", {
    current_password: PASSWORD,
    password: "a new password",
  });
  expect(await findSession(gateway.services, session)).toBeNull();
  for (const { owner } of [tenant, other]) {
    expect((await owner.get("/audit?type=password.changed")).events).toMatchObject([{ data: { email } }]);
    expect(await owner.get("/audit/verify")).toMatchObject({ broken: null });
  }
});

const REQUIRED = { require_single_sign_on: true };
const AS_OWNER = { sub: "owner", email: OWNER };

test("it is required only by an owner who has used it, and no later change locks them out", async ({
  tenant,
  email,
  arrive,
}) => {
  await expect(tenant.apply(REQUIRED)).rejects.toThrow(/no provider/);
  await expect(tenant.apply({ require_single_sign_on: "yes" })).rejects.toMatchObject({
    issues: [{ path: "/require_single_sign_on" }],
  });
  await expect(tenant.apply({ single_sign_on: [PROVIDER], ...REQUIRED })).rejects.toThrow(/lock you out/);
  await tenant.apply({
    single_sign_on: [PROVIDER],
    roles: [{ name: "admin", permissions: ["members.manage"] }],
    members: [{ email, roles: ["admin"] }],
  });
  const admin = await tenant.join(email);
  await arrive();
  await expect(admin.post("/apply", REQUIRED)).rejects.toThrow(/Only an owner/);

  await arrive(AS_OWNER);
  const versions = { require_single_sign_on: (await tenant.owner.get("/single-sign-on")).requirement.version };
  expect((await tenant.apply({ ...REQUIRED, versions })).changes).toHaveLength(1);
  await expect(tenant.apply({ require_single_sign_on: false, versions })).rejects.toMatchObject({ code: "conflict" });
  expect(await tenant.owner.get("/configuration")).toMatchObject(REQUIRED);
  expect((await tenant.apply(REQUIRED)).changes).toEqual([]);
  await expect(admin.post("/apply", { require_single_sign_on: false })).rejects.toThrow(/Only an owner/);
  await expect(tenant.apply({ single_sign_on: [] })).rejects.toThrow(/no provider/);
  const elsewhere = { ...PROVIDER, name: "next", issuer: "http://127.0.0.1:4031" };
  await expect(tenant.apply({ single_sign_on: [elsewhere] })).rejects.toThrow(/lock you out/);
  await tenant.apply({ single_sign_on: [PROVIDER, elsewhere] });
  await tenant.apply({ single_sign_on: [], require_single_sign_on: false });
});

test("lifting the requirement does not let a change of providers lock everyone out", async ({
  gateway: { services },
  tenant,
  email,
  arrive,
}) => {
  await tenant.apply({ single_sign_on: [PROVIDER] });
  const entered = await enterTenant(services, await arrive({ groups: ["admins"] }), tenant.slug);
  const context = { ...services, ...entered, actor: { kind: "member", name: email } } as const;
  const applyAsOwner = (document) => apply(context, document, { dry_run: false, versions: false });
  await applyAsOwner({ ...REQUIRED, members: [{ email: OWNER, removed: true }] });

  const mistyped = { ...PROVIDER, name: "next", issuer: "http://127.0.0.1:4031" };
  const lifted = { require_single_sign_on: false };
  await expect(applyAsOwner({ ...lifted, single_sign_on: [mistyped] })).rejects.toThrow(/lock everyone out/);
  expect((await applyAsOwner({ single_sign_on: [PROVIDER, mistyped] })).changes).toHaveLength(1);
  expect((await applyAsOwner(lifted)).changes).toHaveLength(1);
});

test("where it is required, no password and no invitation opens the tenant", async ({
  gateway: { services },
  tenant,
  email,
  arrive,
}) => {
  const late = `late@${tenant.slug}.example`;
  await tenant.apply({ single_sign_on: [PROVIDER], members: [{ email }, { email: late }] });
  const byToken = await tenant.join(email);
  const byPassword = await findSession(services, await signIn(services, { email, password: PASSWORD, address: email }));
  const { invitation_token } = await tenant.owner.post("/invitations", { email: late });
  await arrive(AS_OWNER);
  expect((await tenant.apply(REQUIRED)).warnings).toMatchObject([{ message: expect.stringContaining(email) }]);

  await expect(byToken.get("/plans")).rejects.toThrow(/tokens are paused/);
  expect(await byToken.get("/api/v1/me")).toMatchObject({ tenants: [], needs_single_sign_on: [{ slug: tenant.slug }] });
  await expect(tenant.owner.post("/invitations", { email })).rejects.toThrow(/invitations do not work/);
  const accepted = new Client(tenant.url).post("/invitations/accept", { invitation_token, password: PASSWORD });
  await expect(accepted).rejects.toThrow(/invitations do not work/);

  expect((await enterTenant(services, await arrive(), tenant.slug)).member.email).toBe(email);
  expect((await byToken.get("/plans")).plans).toEqual([]);
  await expect(enterTenant(services, byPassword, tenant.slug)).rejects.toThrow(/no password opens it/);
});

test("an idle member's agents and approved Steps pause until they sign in", async ({
  gateway,
  tenant,
  notes,
  arrive,
}) => {
  const { database, config } = gateway.services;
  const asWriter = { sub: "writer", email: WRITER, groups: [] };
  await tenant.apply({ single_sign_on: [PROVIDER] });
  await arrive(AS_OWNER);
  const { onlyTenantId } = await arrive(asWriter);
  await tenant.apply(REQUIRED);
  const plan = await notes.proposeUpdate(1, { title: "A new title" });
  const read = () => notes.agent.call("data_detail", { resource: "notes.note", id: "1" });

  // The time runs out after the caller has been cached, with no change of the tenant to show for it.
  const lastSingleSignOnAt = new Date(Date.now() + 1_500 - config.limits.single_sign_on_idle_seconds * 1000);
  await changeTenant(database.forTenant(onlyTenantId), (tx) =>
    tx.member.updateMany({ where: { email: WRITER }, data: { lastSingleSignOnAt } }),
  );
  await expect.poll(() => read().catch(({ code }) => code), { timeout: 10_000, interval: 200 }).toBe("forbidden");
  expect((await tenant.owner.get("/tokens")).tokens).toMatchObject([{ paused: true }]);

  await tenant.approve(plan);
  const step = async () => (await tenant.owner.get(`/plans/${plan.id}`)).plan.steps[0];
  await expect.poll(async () => JSON.stringify(await step()), { timeout: 10_000 }).toContain("tokens are paused");
  expect(notes.app.writes()).toEqual([]);

  await arrive(asWriter);
  await read();
  await expect.poll(step, { timeout: 20_000 }).toMatchObject({ status: "succeeded" });
});
