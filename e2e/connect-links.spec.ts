import type { Page } from "@playwright/test";
import { addSupport, GLOBEX_NOTE, readNote } from "@/tests/support/bindings";
import { NOTES_TOKEN } from "@/tests/support/notes";
import { CLIENT_SECRET, guardByOAuth } from "@/tests/support/oauth-app";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";
import { expectNoOverflow, PHONE } from "./support/layout";

async function beginLinkForGlobex(page: Page, slug: string, address: string) {
  await openAs(page, `/t/${slug}/bindings`);
  await page.getByRole("button", { name: "theirs for Globex" }).click();
  await page.getByRole("menuitem", { name: "Make a connect link" }).click();
  await page.getByLabel("Address", { exact: true }).fill(address);
  await page.getByLabel(/Legal entity/i).fill("{customer.attributes.entity}");
}

async function createLink(page: Page): Promise<string> {
  await page.getByRole("button", { name: "Create link" }).click();
  return page.getByRole("dialog", { name: "The link is ready" }).locator("pre").innerText();
}

test("an owner sends a link, and a customer with no account enters their key on a phone", async ({
  page,
  tenant,
  notes,
}) => {
  const { globex } = await addSupport(tenant, notes);
  await beginLinkForGlobex(page, tenant.slug, notes.app.url);
  await expectAccessible(page);
  const link = await createLink(page);

  await page.context().clearCookies();
  await page.setViewportSize(PHONE);
  await page.goto(link);
  await expect(page.getByText("Globex", { exact: true })).toBeVisible();
  await page.getByLabel("API key or token").fill("mistyped");
  await page.getByRole("button", { name: "Connect" }).click();
  await expect(page.getByText("Notes did not accept this.")).toBeVisible();
  await expectAccessible(page);
  await expectNoOverflow(page);
  await page.getByLabel("API key or token").fill(NOTES_TOKEN);
  await page.keyboard.press("Enter");

  await expect(page.getByRole("heading", { name: "Notes is connected" })).toBeVisible();
  expect((await readNote(globex, GLOBEX_NOTE)).record.id).toBe(143);
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByRole("heading", { name: "This link cannot be used" })).toBeVisible();
});

test("a customer authorizes by OAuth, after first saying no", async ({ page, tenant, notes }) => {
  const { globex } = await addSupport(tenant, notes);
  const oauth = await guardByOAuth(tenant, notes);
  await beginLinkForGlobex(page, tenant.slug, notes.app.url);
  await page.getByLabel("Authentication").selectOption("OAuth 2");
  await page.getByLabel("Token address").fill(oauth.consentSecret.token_url);
  await page.getByLabel("Client ID").fill("gateway");
  await page.getByLabel("Client secret", { exact: true }).fill(CLIENT_SECRET);
  await page.getByRole("textbox", { name: "Scopes" }).fill(oauth.consentSecret.scope);
  await page.getByLabel("Authorization address").fill(oauth.consentSecret.authorization_url);
  await expect(page.getByText(`${tenant.url}/connect-link/callback/${tenant.slug}`)).toBeVisible();
  const link = await createLink(page);

  await page.context().clearCookies();
  await page.goto(link);
  await page.getByRole("button", { name: "Continue to authorize" }).click();
  await page.getByRole("button", { name: "Deny" }).click();
  await expect(page.getByText("Access was not granted in Notes, so nothing was stored.")).toBeVisible();
  await page.getByRole("link", { name: "Try again" }).click();
  await page.getByRole("button", { name: "Continue to authorize" }).click();
  await page.getByRole("button", { name: "Allow" }).click();

  await expect(page.getByRole("heading", { name: "Notes is connected" })).toBeVisible();
  expect((await readNote(globex, GLOBEX_NOTE)).record.id).toBe(143);
  expect(oauth.tokenEndpoint.requests).toMatchObject([{ body: expect.stringContaining("code_verifier=") }]);
  await oauth.close();
});

test("an owner makes a link that renews a key, finds it among the open ones, and revokes it", async ({
  page,
  tenant,
  notes: _,
}) => {
  await openAs(page, `/t/${tenant.slug}/connections/notes`);
  await page.getByRole("button", { name: "Connect link" }).click();
  const link = await createLink(page);

  await page.goto(`/t/${tenant.slug}/connections`);
  const open = page.getByRole("table", { name: "Open connect links" });
  await expect(open).toContainText("Replaces its credential");
  await page.getByRole("button", { name: "Revoke the link for notes" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("Revoked the link.", { exact: true })).toBeVisible();

  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(open).toBeHidden();
  await page.goto(link);
  await expect(page.getByRole("heading", { name: "This link cannot be used" })).toBeVisible();
});
