import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

test("a proposal appears in the queue", async ({ page, tenant, notes }) => {
  const plan = await notes.proposeUpdate(1, { title: "A new title" });
  await openAs(page, `/t/${tenant.slug}/plans`);
  await expect(page.getByText(plan.steps[0].target_label).first()).toBeVisible();
  await expectAccessible(page);
  await page.goto(plan.review_url);
  await expect(page.getByText("A new title").first()).toBeVisible();
});
