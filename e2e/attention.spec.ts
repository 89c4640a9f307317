import { connectLedger, LEDGER_TOKEN, type Ledger, write } from "@/tests/ledger/connect";
import { fault, ONE_POST, troubledPlan } from "@/tests/ledger/faults";
import { expectAccessible, openAs } from "./support/browser";
import { test as base, expect } from "./support/fixtures";
import { expectNoOverflow, PHONE } from "./support/layout";

const test = base.extend<{ ledger: Ledger }>({
  async ledger({ tenant }, use) {
    const ledger = await connectLedger(tenant);
    await use(ledger);
    await ledger.close();
  },
});

const attentionOf = ({ review_url }) => review_url.replace(/plans\/.*/, "attention");

test("a person sees the evidence of each Step, and settles, checks or proposes it again", async ({ page, ledger }) => {
  await openAs(page, attentionOf(await troubledPlan(ledger)));
  const steps = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
  const cellsOf = (field: string) => page.getByRole("row", { name: field }).getByRole("cell");
  await expect(steps).toHaveText([/Charge account “Account 1”.*Unknown/, /Account 2.*Stale/, /Account 3.*Mismatched/]);

  await page.keyboard.press("j");
  await page.getByText("Attempt 1: May have arrived (502)").click();
  await expect(steps.first()).toContainText("POST /accounts/1/charge");
  await page.getByText("The whole record now").click();
  await expect(steps.first()).toContainText(/Charges\s*1/);
  expect(await page.content()).not.toMatch(new RegExp(`${LEDGER_TOKEN}|pin-of-an-account`));
  await page.getByRole("button", { name: "Check again" }).click();
  await expect(page.getByText("The Contract gives no way to tell")).toBeVisible();
  await expectAccessible(page);
  await page.setViewportSize(PHONE);
  await expectNoOverflow(page);

  await page.getByRole("button", { name: "Settle…" }).click();
  await page.getByLabel("It was applied").check();
  await page.getByRole("button", { name: "Settle", exact: true }).click();
  await expect(steps).toHaveCount(2);

  await page.getByRole("button", { name: "Account 3" }).click();
  await expect(cellsOf("Name")).toHaveText(["Name", "Account 3", "Office supplies", "Office sup"]);
  ledger.app.edit(3, { name: "Office supplies" });
  await page.getByRole("button", { name: "Check again" }).click();
  await expect(steps).toHaveCount(1);

  await page.getByRole("button", { name: "Account 2" }).click();
  await expect(cellsOf("Name")).toHaveText(["Name", "Account 2", "Travel", "Travel and meals"]);
  await page.getByRole("button", { name: "Propose again" }).click();
  await page.waitForURL(/\/plans\//);
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Travel and meals");
  await page.goBack();
  await expect(page.getByText("Nothing needs attention")).toBeVisible();
  expect(ledger.wire.writes()).toHaveLength(2);
});

test("a Step that was not applied is sent again only after a new approval", async ({ page, tenant, ledger }) => {
  ledger.wire.intercept(ONE_POST, fault.lostRequest);
  await openAs(page, attentionOf(await ledger.run(write.charge(1))));
  await page.getByRole("button", { name: "Account 1" }).click();
  await page.getByRole("button", { name: "Settle…" }).click();
  await page.getByLabel("It was not applied").check();
  await page.getByLabel("unapplied Steps again").check();
  await page.getByRole("button", { name: "Settle", exact: true }).click();
  await page.waitForURL(/\/plans\//);

  const { plan } = await tenant.owner.get(`/plans/${page.url().split("/").at(-1)}`);
  expect([plan.approval, ledger.app.applied]).toEqual(["awaiting", []]);
  expect(await ledger.finish(plan)).toMatchObject({ status: "completed" });
});

test("an owner accepts a suggested correction, and the same write then raises no alarm", async ({ page, ledger }) => {
  ledger.wire.intercept({ method: "PATCH" }, async ({ forward }) => {
    await forward();
    ledger.app.edit(1, { owner: String(ledger.app.accounts.get(1)?.owner).toLowerCase() });
  });
  await openAs(page, attentionOf(await ledger.run(write.update(1, { owner: "Sales" }))));
  const corrections = page.getByRole("list", { name: "Suggested corrections" });
  await expect(corrections).toContainText("Ledger stores “Owner” in its own spelling. Ignore letter case");
  await page.setViewportSize(PHONE);
  await expectNoOverflow(page);

  await corrections.getByRole("button", { name: "Review…" }).click();
  await expect(page.getByRole("list", { name: "Impact" })).toContainText("account.detail fields");
  await expect(page.getByRole("checkbox", { name: "Also deploy bookkeeper" })).toBeChecked();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save revision" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(corrections).toBeHidden();
  expect((await ledger.run(write.update(1, { owner: "Legal" }))).steps).toMatchObject([{ mismatches: [] }]);
});
