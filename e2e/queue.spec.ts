import { proposeBatch, update } from "@/tests/server/review/helpers";
import { APPROVER } from "@/tests/support/notes";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

const rowsOf = (page) => page.getByRole("list", { name: "Plans" }).getByRole("listitem");

test("the queue fills by itself, and keeps its filters in the address", async ({ page, tenant, notes }) => {
  await openAs(page, `/t/${tenant.slug}/plans`);
  await expect(page.getByText("Nothing to review")).toBeVisible();
  await notes.proposeUpdate(1, { title: "A" });
  await notes.proposeUpdate(2, { title: "B" });
  await expect(rowsOf(page)).toHaveText([/Pricing page rewrite.*7 d left/, /Checkout outage review/]);
  await expect(page.getByRole("tab", { name: "Awaiting 2" })).toBeVisible();

  await page.keyboard.type("/pricing\n");
  await expect(page).toHaveURL(/\?search=pricing$/);
  await page.reload();
  await expect(rowsOf(page)).toHaveText([/Pricing page rewrite/]);
  await page.getByRole("tab", { name: "Ended" }).click();
  await expect(page.getByText("No Plan matches")).toBeVisible();

  await page.keyboard.press("Control+k");
  await page.keyboard.type("checkout");
  await expect(page.getByRole("dialog").getByRole("option")).toHaveCount(1);
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Update note “Checkout outage review”" })).toBeVisible();
});

test("Plans are triaged by single keys, and several are decided at once", async ({ page, tenant, notes }) => {
  const large = await proposeBatch(
    notes,
    [1, 2, 3, 4, 1, 2].map((id, at) => update(id, { body: `Text ${at}` })),
  );
  const plans = [];
  for (const id of [4, 3, 2, 1]) plans.unshift(await notes.proposeUpdate(id, { title: `Title ${id}` }));
  await openAs(page, `/t/${tenant.slug}/plans`);
  await expect(rowsOf(page)).toHaveCount(5);

  await page.keyboard.press("j");
  await expect(page.locator("ins")).toHaveText("Title 1");
  await page.keyboard.press("a");
  await expect(page.locator("ins")).toHaveText("Title 2");
  await page.keyboard.press("r");
  await expect(page.locator("ins")).toHaveText("Title 3");

  await page.keyboard.type("xjxjxa");
  const dialog = page.getByRole("dialog", { name: "Decide 3 Plans" });
  await expect(dialog.locator("ins")).toHaveText(["Title 3", "Title 4"]);
  // What is approved is what the dialog shows: neither a Plan that it cannot show, nor one that changes behind it.
  await (await tenant.join(APPROVER)).post(`/plans/${plans[3].id}/revise`, {
    hash: plans[3].hash,
    steps: [{ index: 0, input: { title: "Swapped" } }],
  });
  await dialog.getByRole("button", { name: "Approve 2 Plans" }).click();
  await expect(dialog.getByText("This Plan is not the one that you saw.")).toBeVisible();
  await expectAccessible(page);

  const approvals = await Promise.all(
    [...plans, large].map(async ({ id }) => (await tenant.owner.get(`/plans/${id}`)).plan.approval),
  );
  expect(approvals).toEqual(["approved", "rejected", "approved", "awaiting", "awaiting"]);
});
