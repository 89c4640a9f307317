import { expectAccessible, openAs } from "@/e2e/support/browser";
import { expect, test } from "@/e2e/support/fixtures";
import { OWNER } from "@/tests/support/tenant";
import { startToolbox } from "@/tests/support/toolbox";

test("a row behind Google's Toolbox is changed by a diff, once, unless it is stale, and Undo restores it", async ({
  page,
  tenant,
}) => {
  const toolbox = await startToolbox();
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const change = page.getByRole("definition").filter({ hasText: "→" });
  const writes = async () => (await toolbox.sql("SELECT tier FROM writes")).map(({ tier }) => tier);
  try {
    await openAs(page, `/t/${tenant.slug}/connect`);
    await page.getByRole("tab", { name: "MCP server" }).click();
    await page.getByLabel("Address of the MCP server").fill(toolbox.url);
    await press("List its tools");
    // Toolbox calls a SELECT destructive, so only a person can say that it reads.
    await expect(page.getByRole("listitem").filter({ hasText: "Reads one customer" })).toContainText("destructive");
    await expect(page.getByText("confirm that list_customers and get_customer only read")).toBeVisible();
    for (const tool of ["list_customers", "get_customer"])
      await page.getByLabel(`Treatment of ${tool}`).selectOption("Only reads");
    await expect(page.getByLabel("Update", { exact: true })).toHaveValue("update_customer");
    await page.getByLabel("App key").fill("shop");
    await expectAccessible(page);
    await press("Continue");
    await expect(page.getByLabel("Access to Customer")).toHaveValue("write");
    await press("Continue");
    await press("Test");
    await expect(page.getByRole("list", { name: "Test results" })).toContainText("Northwind · Contoso");
    await press("Connect");
    await expect(page.getByRole("heading", { name: /is connected/ })).toBeVisible();

    const agent = await tenant.agent("assistant", { principal: OWNER });
    const update = { resource: "shop.customer", operation: "update", id: "1", input: { tier: "gold" } };
    await page.goto((await agent.call("data_mutate", update)).plan.review_url);
    await expect(page.getByRole("main")).toContainText("Northwind");
    await expect(change).toHaveText("silver→gold");
    await press("Raw request");
    await expect(page.getByText("tools/call update_customer")).toContainText('"gold"');

    await toolbox.sql("UPDATE customers SET tier = 'bronze' WHERE id = 1");
    await press("Approve");
    await expect(page.getByText("Stale", { exact: true })).toBeVisible();
    expect(await writes()).toEqual(["bronze"]);

    await page.getByRole("button", { name: /^Propose.* again$/ }).click();
    await expect(page.getByRole("link", { name: "An earlier Plan" })).toBeVisible();
    await expect(change.first()).toHaveText("bronze→gold");
    await press("Approve");
    await expect(page.getByText("Succeeded", { exact: true })).toBeVisible();
    expect(await writes()).toEqual(["bronze", "gold"]);

    await press("Undo");
    await expect(change).toHaveText(["gold→bronze"]);
    await press("Approve");
    await expect(page.getByText("Succeeded", { exact: true })).toBeVisible();
    expect(await writes()).toEqual(["bronze", "gold", "bronze"]);
  } finally {
    await toolbox.close();
  }
});
