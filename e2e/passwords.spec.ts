import { PASSWORD } from "@/tests/support/tenant";
import { expectAccessible } from "./support/browser";
import { expect, test } from "./support/fixtures";

test("a member resets a password by a link, and then changes it", async ({ page, tenant }) => {
  const email = `forgetful@${tenant.slug}.example`;
  await tenant.apply({ members: [{ email, roles: ["approver"] }] });
  await tenant.join(email);

  await page.goto("/sign-in");
  await page.getByRole("link", { name: "Forgot your password?" }).click();
  await page.getByRole("heading", { name: "Reset your password" }).waitFor();
  await page.getByLabel("Email").fill(email);
  await page.getByRole("button", { name: "Send the link" }).click();
  await expect(page.getByText("This server sends no mail. Ask an owner")).toBeVisible();

  await page.goto((await tenant.owner.post("/password-resets", { email })).url);
  await page.getByLabel("New password").fill("a second password");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Set password" }).click();

  await page.getByRole("button", { name: `${email}: account` }).click();
  await page.getByRole("menuitem", { name: "Change password" }).click();
  await page.getByLabel("Current password").fill(PASSWORD);
  await page.getByLabel("New password").fill("a third password");
  await page.keyboard.press("Enter");
  await expect(page.getByText("This is not your password.").first()).toBeVisible();
  await page.getByLabel("Current password").fill("a second password");
  // Between the old session and the new one, the page's own polling is refused. That must not end the change.
  await page.route("**/api/auth/callback/*", async (route) => {
    await page.waitForResponse((response) => response.status() === 401);
    await route.continue();
  });
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await (await page.request.get("/api/v1/me")).json()).toMatchObject({ email });
});
