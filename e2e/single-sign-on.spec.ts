import type { Page } from "@playwright/test";
import { OWNER } from "@/tests/support/tenant";
import { expectAccessible, openAs } from "./support/browser";
import { test as base, expect } from "./support/fixtures";
import { CLIENT, startIdentityProvider } from "./support/identity-provider";

const PEOPLE = {
  reviewer: { email: "Reviewer@Example.com", email_verified: true, groups: ["reviewers", "staff"] },
  owner: { email: OWNER, email_verified: true },
  unverified: { email: OWNER, email_verified: false, groups: ["reviewers"] },
};

const test = base.extend<{ issuer: string }>({
  async issuer({ tenant }, use) {
    const callback = `${tenant.url}${tenant.owner.base}/single-sign-on/company/callback`;
    const provider = await startIdentityProvider(callback, PEOPLE);
    await use(provider.url);
    provider.close();
  },
});

async function continueAs(page: Page, person: string) {
  await page.getByRole("link", { name: "Continue with <i>Company</i>" }).click();
  await page.getByRole("link", { name: person, exact: true }).click();
}

test("an owner adds a provider, and a person in a mapped group signs in by it", async ({ page, tenant, issuer }) => {
  await openAs(page, `/t/${tenant.slug}/members`);
  await page.getByRole("button", { name: "Add provider" }).click();
  const dialog = page.getByRole("dialog");
  const preset = dialog.getByLabel("Preset");
  const claim = dialog.getByLabel("Claim that says an address is verified");
  await expect(preset.getByRole("option")).toHaveText([/^Any/, "Google", "Entra", "Okta", "Keycloak", "Authentik"]);
  await preset.selectOption("Google");
  await expect(dialog.getByLabel("Issuer")).toHaveValue("https://accounts.google.com");
  await preset.selectOption("Entra");
  await expect(dialog.getByLabel("Issuer")).toBeEmpty();
  await expect(claim).toHaveValue("xms_edov");
  await dialog.getByLabel("Label").fill("<i>Company</i>");
  await preset.selectOption("");
  await expect(claim).toHaveValue("email_verified");
  await dialog.getByLabel("Issuer").fill(issuer);
  await dialog.getByLabel("Client id").fill(CLIENT.client_id);
  await dialog.getByLabel("Client secret").fill(CLIENT.client_secret);
  await dialog.getByRole("button", { name: "Add group" }).click();
  await dialog.getByRole("textbox", { name: "Group", exact: true }).fill("reviewers");
  await dialog.getByLabel("Roles").fill("approver,");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("list", { name: "Providers" })).toContainText("<i>Company</i>");

  await page.context().clearCookies();
  await page.goto(`/t/${tenant.slug}/tokens`);
  await continueAs(page, "reviewer");
  await page.waitForURL(`/t/${tenant.slug}/tokens`);
  expect(await (await page.request.get("/api/v1/me")).json()).toMatchObject({
    email: "reviewer@example.com",
    tenants: [{ slug: tenant.slug, roles: ["approver"] }],
  });
});

test("a refusal, an unverified address and another browser's answer sign nobody in", async ({
  page,
  tenant,
  issuer,
}) => {
  const groups = [{ group: "reviewers", roles: ["approver"] }];
  await tenant.apply({ single_sign_on: [{ name: "company", label: "<i>Company</i>", issuer, ...CLIENT, groups }] });
  await page.goto("/sign-in");
  await page.getByRole("button", { name: "Use single sign-on" }).click();
  await page.getByLabel("Tenant").fill(tenant.slug);
  await page.keyboard.press("Enter");

  await continueAs(page, "nobody");
  await expect(page.getByText("The provider refused the sign-in (access_denied).")).toBeVisible();
  await continueAs(page, "unverified");
  await expect(page.getByText(`The provider has not verified ${OWNER}.`)).toBeVisible();
  await expectAccessible(page);

  await page.context().clearCookies();
  await page.getByRole("link", { name: "Continue with" }).click();
  await page.getByRole("link", { name: "reviewer" }).waitFor();
  await page.context().clearCookies({ name: "countersign.sign-in" });
  await page.getByRole("link", { name: "reviewer" }).click();
  await expect(page.getByText("began in another browser")).toBeVisible();
  expect((await page.request.get("/api/v1/me")).status()).toBe(401);
});

test("an owner requires single sign-on once it has worked for them, and a password then leads to it", async ({
  page,
  tenant,
  issuer,
}) => {
  await tenant.apply({ single_sign_on: [{ name: "company", label: "<i>Company</i>", issuer, ...CLIENT }] });
  const members = `/t/${tenant.slug}/members`;
  await openAs(page, members);
  const byPassword = await page.context().cookies();
  await page.getByRole("button", { name: "Require single sign-on" }).click();
  await expect(page.getByRole("dialog")).toContainText("could lock you out");
  await continueAs(page, "owner");
  await page.getByRole("button", { name: "Require single sign-on" }).click();
  await expect(page.getByRole("dialog")).toContainText("pause 30 days after");
  await expectAccessible(page);
  const confirm = page.getByRole("dialog").getByRole("button", { name: "Require" });
  await tenant.apply({ require_single_sign_on: true });
  await confirm.click();
  await expect(page.getByRole("dialog")).toContainText(/Someone else has changed.*Required/);
  await tenant.apply({ require_single_sign_on: false });
  await confirm.click();
  await expect(page.getByRole("dialog")).toContainText(/Required.*Yes.*No/);
  await confirm.click();
  await expect(page.getByText("No password opens this tenant.")).toBeVisible();

  await page.context().addCookies(byPassword);
  await page.goto(members);
  await expect(page.getByRole("heading", { name: "requires single sign-on" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("link", { name: "Continue with" }).click();
  await expect(page.getByRole("button", { name: "Allow passwords" })).toBeVisible();
});
