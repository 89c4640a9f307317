import { connectPriceList } from "@/tests/support/price-list";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";
import { expectNoOverflow, PHONE } from "./support/layout";

test.use({ viewport: PHONE, hasTouch: true });

test("on a phone, three planted Steps of 150 are left out and the rest approved in two taps", async ({
  page,
  tenant,
}) => {
  const { products, rise, update, propose, agent, close } = await connectPriceList(tenant, 150);
  const planted = { 41: { price: 3881 }, 97: { name: "Product 97 " }, 130: { price: null } };
  const items = products.map(({ id }) => (planted[id] ? update(id, planted[id]) : rise(id)));
  const plan = await propose(items, { reason: "The supplier's prices rise by 5% from next month." });
  await openAs(page, plan.review_url);

  const summary = page.getByRole("list", { name: "What the Steps do" });
  await expect(summary).toHaveText(/^Price: \+5% on 147 records, total [\d,]+ → [\d,]+$/);
  await expect(summary).toBeInViewport({ ratio: 1 });
  const reason = page.getByText(/^Price changes by × [\d.]+, where 147 other Steps have \+5%\.$/);
  const [row, bar] = [await reason.boundingBox(), await page.getByRole("region", { name: "Decision" }).boundingBox()];
  expect(row.y + row.height).toBeLessThan(bar.y);
  await expect(page.getByText("Product 97␣")).toBeVisible();
  await expectNoOverflow(page);
  await expectAccessible(page);

  await page.getByRole("button", { name: "Leave them out" }).tap();
  await page.getByRole("button", { name: "Approve 147, leave out 3" }).tap();
  await expect(page.getByText("The App has applied every approved Step.")).toBeVisible({ timeout: 90_000 });
  const { steps } = await agent.ended(plan);
  expect(steps.filter(({ status }) => status === "excluded").map(({ id }) => id)).toEqual(Object.keys(planted));
  close();
});

test("a suggested rule joins the draft, which outlasts a look at another page", async ({ page, tenant }) => {
  const { rise, propose, close } = await connectPriceList(tenant, 10);
  for (let id = 1; id <= 10; id++) await tenant.approve(await propose([rise(id)]));
  await openAs(page, `/t/${tenant.slug}/rules`);
  await expect(page.getByText("The rule would have saved 10 reviews.")).toBeVisible();
  await expectNoOverflow(page);
  await page.getByRole("button", { name: "Add to the draft" }).tap();

  await page.goto(`/t/${tenant.slug}/plans`);
  await page.goBack();
  await expect(page.getByRole("list", { name: "Rules", exact: true })).toContainText("product-update-price");
  expect((await tenant.owner.get("/rules")).rules).toEqual([]);
  await page.getByRole("button", { name: "Save the rules" }).tap();
  await expect.poll(async () => (await tenant.owner.get("/rules")).rules).toHaveLength(1);
  close();
});
