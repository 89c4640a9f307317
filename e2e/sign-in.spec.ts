import { serve } from "@/tests/support/command";
import { startSmtp } from "@/tests/support/smtp";
import { emptyStorage } from "@/tests/support/storage";
import { OWNER, PASSWORD, Tenant } from "@/tests/support/tenant";
import { expectAccessible, signInTo } from "./support/browser";
import { expect, test } from "./support/fixtures";

test("the link that a new server prints sets it up once, and its owner sees what became of each mail", async ({
  page,
}) => {
  const [storage, smtp] = [await emptyStorage(), await startSmtp()];
  const server = await serve({ dataDir: storage.dataDir, env: { SMTP_URL: smtp.url } });
  try {
    const link = /http\S+\/setup#\S+/.exec(server.output())[0];
    await page.goto(link);
    await page.getByLabel("Email").fill(OWNER);
    await page.getByLabel("Password").fill(PASSWORD);
    await page.getByLabel(/name/i).fill("Acme Works");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Set up" }).click();

    await expect(page.getByRole("button", { name: "Acme Works: switch tenant" })).toBeVisible();
    const tokens = await page.request.get(`${server.url}/api/v1/tenants/acme-works/personal-tokens`);
    expect(await tokens.json()).toEqual({ tokens: [] });
    await page.goto(link);
    await expect(page.getByRole("heading", { name: "Already set up" })).toBeVisible();

    await page.goto(`${server.url}/t/acme-works/members`);
    const dialog = page.getByRole("dialog");
    smtp.refusals.set(OWNER, [550]);
    for (const outcome of [/It has not been mailed.*answered 550/, /It has been mailed/]) {
      await page.getByRole("row", { name: OWNER }).getByRole("button").click();
      await page.getByRole("menuitem", { name: "Reset password" }).click();
      await dialog.getByRole("button", { name: "Create reset link" }).click();
      await expect(dialog).toContainText(outcome);
      await expect(dialog).not.toContainText("Copy it now");
      await dialog.getByRole("button", { name: "Done" }).click();
    }
    expect(smtp.to(OWNER)).toHaveLength(1);
  } finally {
    await smtp.close();
    await server.stop();
    storage.remove();
  }
});

test("an invited member joins by the link, and signing out ends the cookie for good", async ({ page, tenant }) => {
  const email = `invited-${tenant.slug}@example.com`;
  await tenant.apply({ members: [{ email, roles: ["approver"] }] });
  const { url } = await tenant.owner.post("/invitations", { email });
  await page.goto(url);
  await page.getByLabel("Password").fill(PASSWORD);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Join" }).click();

  await page.getByRole("button", { name: `${email}: account` }).click();
  expect(await (await page.request.get(`${tenant.owner.base}/personal-tokens`)).json()).toEqual({ tokens: [] });
  const cookies = await page.context().cookies();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.waitForURL(/sign-in/);

  await page.context().addCookies(cookies);
  expect((await page.request.get("/api/v1/me")).status()).toBe(401);

  await page.goto(url);
  await expect(page.getByRole("heading", { name: "This invitation cannot be used" })).toBeVisible();
});

test("wrong passwords keep what was typed, and are limited", async ({ page }) => {
  await page.goto("/sign-in");
  await page.getByLabel("Email").fill("nobody@example.com");
  await page.getByLabel("Password").fill("not the password");
  const attempt = async () => {
    const answered = page.waitForResponse(/\/api\/auth\/callback/);
    await page.getByRole("button", { name: "Sign in", exact: true }).click();
    await answered;
  };

  for (let count = 0; count < 10; count++) await attempt();
  await expect(page.getByText("The email address or the password is wrong.")).toBeVisible();
  await expectAccessible(page);
  await attempt();

  await expect(page.getByText("Too many wrong passwords.")).toBeVisible();
  await expect(page.getByLabel("Email")).toHaveValue("nobody@example.com");
});

test("a cookie decides nothing for a page of another origin", async ({ page, gateway, tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "A new title" });
  await signInTo(page, plan.review_url);
  const approve = async (headers) => {
    const data = { verdict: "approve", hash: plan.hash };
    return (await page.request.post(`${tenant.owner.base}/plans/${plan.id}/decision`, { data, headers })).status();
  };

  expect(await approve({ origin: "https://elsewhere.example" })).toBe(403);
  expect(await approve({ origin: notes.app.url })).toBe(403);
  expect(await approve({})).toBe(403);
  expect(await approve({ origin: gateway.url })).toBe(200);
});

test("the switcher moves between tenants, each with its own queue", async ({ page, gateway, tenant, notes }) => {
  const other = await Tenant.create(gateway.url, gateway.operatorToken);
  const { steps } = await notes.proposeUpdate(1, { title: "A new title" });
  await signInTo(page, `/t/${tenant.slug}/plans`);
  await expect(page.getByText(steps[0].target_label).first()).toBeVisible();

  await page.getByRole("button", { name: /switch tenant/ }).click();
  await page.getByRole("menuitemradio", { name: `Tenant ${other.slug}` }).click();

  await expect(page.getByRole("button", { name: `Tenant ${other.slug}: switch tenant` })).toBeVisible();
  await expect(page.getByText(steps[0].target_label)).toHaveCount(0);
});
