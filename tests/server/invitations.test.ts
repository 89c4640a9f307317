import { expect } from "vitest";
import { Client } from "@/tests/support/client";
import { test } from "@/tests/support/fixtures";
import { PASSWORD, Tenant } from "@/tests/support/tenant";

/** A member whose address no other test has, as accounts span tenants. */
async function newcomer(tenant, roles = ["approver"], email = `newcomer-${tenant.slug}@example.com`) {
  await tenant.apply({ members: [{ email, roles }] });
  const invite = async (by = tenant.owner) => (await by.post("/invitations", { email })).invitation_token;
  const accept = (invitation_token, password = PASSWORD) =>
    new Client(tenant.url).post("/invitations/accept", { invitation_token, password });
  return { email, invite, accept };
}

test("an invitation works once, and only the newest does", async ({ tenant }) => {
  const { email, invite, accept } = await newcomer(tenant);
  const [older, newer] = [await invite(), await invite()];

  await expect(accept(older)).rejects.toMatchObject({ code: "unauthenticated" });
  await expect(accept(newer, "short")).rejects.toMatchObject({ issues: [{ path: "/password" }] });
  const { token } = await accept(newer);

  expect(await new Client(tenant.url, token).get("/me")).toMatchObject({
    email,
    operator: false,
    tenants: [{ slug: tenant.slug, roles: ["approver"] }],
  });
  await expect(accept(newer)).rejects.toMatchObject({ code: "unauthenticated" });
});

test("a person enters a second tenant only by its invitation and their own password", async ({ gateway, tenant }) => {
  const { email } = await newcomer(tenant);
  const inFirst = await tenant.join(email);
  const second = await Tenant.create(gateway.url, gateway.operatorToken);
  const { invite, accept } = await newcomer(second, ["approver"], email);
  const plansOfSecond = `${second.owner.base}/plans`;

  await expect(inFirst.get(plansOfSecond)).rejects.toMatchObject({ code: "not_found" });
  const invitation = await invite();
  await expect(accept(invitation, "another password")).rejects.toMatchObject({ status: 401 });
  const inSecond = new Client(gateway.url, (await accept(invitation)).token);

  expect((await inSecond.get(plansOfSecond)).plans).toEqual([]);
  await expect(inSecond.get(`${tenant.owner.base}/plans`)).rejects.toMatchObject({ code: "not_found" });
  await expect(inFirst.get(plansOfSecond)).rejects.toMatchObject({ code: "not_found" });
});

test("nobody gains rights by inviting a member who has more", async ({ tenant }) => {
  await tenant.apply({ roles: [{ name: "doorkeeper", permissions: ["members.manage"] }] });
  const keeper = await newcomer(tenant, ["doorkeeper"], `keeper-${tenant.slug}@example.com`);
  const asKeeper = await tenant.join(keeper.email);
  const { email, invite, accept } = await newcomer(tenant, []);
  const whileHarmless = await invite(asKeeper);

  await tenant.apply({ members: [{ email, roles: ["owner"] }] });

  const preview = new Client(tenant.url).post("/invitations/preview", { invitation_token: whileHarmless });
  await expect(preview).rejects.toThrow(/may no longer invite you/);
  expect((await tenant.owner.get(`/members?search=${email}`)).members).toMatchObject([{ status: "not_invited" }]);
  await expect(accept(whileHarmless)).rejects.toMatchObject({ code: "unauthenticated" });
  await expect(invite(asKeeper)).rejects.toMatchObject({ code: "forbidden" });
});

test("wrong passwords are limited, and then the right one waits too", async ({ gateway, tenant }) => {
  const { email } = await newcomer(tenant);
  await tenant.join(email);
  const second = await Tenant.create(gateway.url, gateway.operatorToken);
  const invitation_token = await (await newcomer(second, [], email)).invite();
  const attempt = (password) =>
    new Client(gateway.url).send("POST", "/invitations/accept", { invitation_token, password });

  const guesses = await Promise.all(Array.from({ length: 12 }, (_, guess) => attempt(`guess number ${guess}`)));

  expect(guesses.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), 429, 429]);
  const { status, headers } = await attempt(PASSWORD);
  expect(status).toBe(429);
  expect(Number(headers.get("retry-after"))).toBeGreaterThan(60);
});
