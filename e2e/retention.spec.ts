import { carryOut, proposeBatch, update } from "@/tests/server/review/helpers";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

test("an owner erases one record, and sets how long Plans keep values", async ({ page, tenant, notes }) => {
  const items = [update(1, { title: "Personal" }), update(2, { title: "Harmless" })];
  const plan = await carryOut(tenant, notes, await proposeBatch(notes, items));
  await notes.proposeUpdate(1, { title: "Still open" });
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const dialog = page.getByRole("dialog");

  await openAs(page, `/t/${tenant.slug}/retention`);
  for (const [label, text] of Object.entries({ Connection: "notes", Resource: "note", Id: "1" }))
    await page.getByLabel(label, { exact: true }).fill(text);
  await press("Find its values");
  await expect(dialog).toContainText(/This erases 1 Step in 1 Plan.*Values remain in 1 Plan.*It has not ended/);
  await expectAccessible(page);
  await page.route("**/erase", (route) => route.abort(), { times: 1 });
  await press("Erase");
  await expect(dialog).toContainText(/The erasure did not finish.*Erase again for the rest/);
  await press("Erase");
  await expect(dialog).toContainText("Erased 1 Step in 1 Plan.");
  await page.keyboard.press("Escape");

  await press("Change");
  await page.getByLabel("Days after a Plan has ended").fill("0");
  await expect(dialog).toContainText("This erases the values of 1 Plan at once");
  await tenant.apply({ retention: { plan_values_days: 90 } });
  await page.getByLabel("Days after a Plan has ended").fill("30");
  await expect(async () => {
    await press("Save");
    await expect(dialog).toContainText("Someone else has changed the retention", { timeout: 1_000 });
  }).toPass();
  await press("Save");
  await expect(page.getByText("For 30 days after the Plan has ended")).toBeVisible();

  await page.goto(plan.review_url);
  await expect(page.getByText("The values of 1 of its 2 Steps have been erased")).toBeVisible();
  await expect(page.getByText("Values erased: Title.")).toBeVisible();
  await press("Result");
  await expect(page.getByText('"title": "Harmless"')).toBeVisible();
  await press("Erase values");
  await press("Erase");
  await expect(page.getByText("Its values have been erased")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.locator("main")).not.toContainText(/Harmless|Personal|Undo/);
});
