import { expectAccessible } from "./support/browser";
import { expect, test } from "./support/fixtures";

test("the API reference needs neither a sign-in nor any other host", async ({ page, gateway }) => {
  const origins = new Set();
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto("/reference");

  await page.getByLabel("Search routes").fill("post decision");
  await expect(page.getByText("/api/v1/setup")).toHaveCount(0);
  await page.getByText("/api/v1/tenants/{slug}/plans/{id}/decision").click();

  await expect(page.getByRole("listitem").filter({ hasText: "verdict" })).toContainText('"approve" | "reject"');
  await expect(page.locator("pre")).toContainText('"verdict":"approve"');
  await expectAccessible(page);
  await page.getByLabel("Search routes").fill("/why");
  await page.getByText("/api/v1/tenants/{slug}/agents/{agent}/why").click();
  await expect(page.locator("pre")).toContainText("why?principal=$PRINCIPAL&binding=$BINDING&operation=$OPERATION");
  expect([...origins]).toEqual([gateway.url]);
});
