import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

test("an owner sets Slack up and links an account, and one press writes", async ({ page, gateway, tenant, notes }) => {
  await openAs(page, `/t/${tenant.slug}/slack`);
  await page.getByRole("button", { name: "Set up Slack" }).click();
  const dialog = page.getByRole("dialog");
  const app = gateway.slack.install(JSON.parse(await dialog.locator("pre").innerText()));
  await dialog.getByLabel("Bot token").fill("xoxb-mistyped");
  await dialog.getByLabel("Signing secret").fill(app.secrets.signing_secret);
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Slack refused the bot token")).toBeVisible();

  await page.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("Bot token").fill(app.secrets.bot_token);
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Slack accepted the token, for Example workspace.")).toBeVisible();

  const account = page.getByRole("region", { name: "Your account" });
  await account.getByRole("button", { name: "Link my account" }).click();
  await app.type("UOWNER", await account.locator("pre").innerText());
  await expect(account).toContainText("Linked to uowner in Example workspace");
  await expect(page.getByRole("list", { name: "Linked members" })).toContainText("Linked to uowner");
  await expectAccessible(page);

  await notes.proposeUpdate(1, { title: "From Slack" });
  await expect.poll(() => app.messages).toHaveLength(1);
  await app.press("UOWNER", app.messages[0], "Approve");
  await expect.poll(() => app.messages[0].words).toContain("It completed.");
  expect(notes.app.writes()).toHaveLength(1);

  await notes.proposeUpdate(2, { title: "Still in review" });
  await expect.poll(() => app.messages).toHaveLength(2);
  app.interfere = () => ({ status: 503, body: "Down" });
  await tenant.apply({ slack: { values: false } });
  await page.getByRole("button", { name: "Edit" }).click();
  await dialog.getByLabel("Bot token").fill("xoxb-of-another-workspace");
  await expect(dialog.getByRole("status")).toContainText(/1 message still to be updated.*another workspace/);
  app.interfere = () => undefined;
  await dialog.getByRole("button", { name: "Cancel" }).click();

  await account.getByRole("button", { name: "Unlink" }).click();
  await expect(account).toContainText("No Slack account is linked to you.");
  expect(app.faults).toEqual([]);
});
