import { clientCredentialsGrant } from "openid-client";
import { expect } from "vitest";
import { findSession, startSession } from "@/lib/access/browser-sessions";
import { enterTenant, tenantsOf } from "@/lib/access/person";
import { admitIdentity } from "@/lib/access/sso/admit-identity";
import { discover } from "@/lib/access/sso/client";
import { providerSchema } from "@/lib/access/sso/provider";
import { Client } from "@/tests/support/client";
import { dumpOf } from "@/tests/support/dump";
import { test as base } from "@/tests/support/fixtures";
import { listen } from "@/tests/support/listen";
import { OWNER, Tenant } from "@/tests/support/tenant";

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

test("a password set through another tenant does not open this one", async ({ gateway, email, arrive }) => {
  const person = await arrive();
  const other = await Tenant.create(gateway.url, gateway.operatorToken);
  await other.apply({ members: [{ email }] });
  await other.join(email);
  expect(await tenantsOf(gateway.services, { ...person, onlyTenantId: null })).toMatchObject([{ slug: other.slug }]);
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
