import { text } from "node:stream/consumers";
import { listen } from "@/tests/support/listen";
import { Tracker, trackerContract } from "@/tests/support/tracker";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";
import { expectNoOverflow, PHONE } from "./support/layout";

test("the console names merged items, and says what is added, what changed unasked and what Undo leaves", async ({
  page,
  tenant,
}) => {
  const tracker = new Tracker();
  const app = await listen(async (request, response) => {
    const { body } = tracker.handle({ method: request.method, text: await text(request) });
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  const crn = tenant.crn("shop");
  await tenant.apply({
    apps: [{ contract: 1, key: "shop", name: "Shop", ...trackerContract() }],
    connections: [{ name: "shop", app: "shop", base_url: app.url }],
    roles: [{ name: "clerk", permissions: ["agent.data.read", "agent.data.write", "shop.*"] }],
    members: [{ email: "clerk@example.com", roles: ["clerk"] }],
    policies: [{ name: "all", statements: [{ effect: "allow", connections: [crn], operations: ["*"] }] }],
    agents: [{ name: "assistant", policies: ["all"], bindings: { shop: { crn } } }],
  });
  const agent = await tenant.agent("assistant", { principal: "clerk@example.com" });
  const input = { custom_fields: [{ id: 1, value: "High" }], notes: "Seen on site" };
  const { plan } = await agent.call("data_mutate", { resource: "shop.issue", operation: "update", id: "1", input });

  await openAs(page, plan.review_url);
  const values = page.getByRole("definition");
  await expect(values.filter({ hasText: "Severity" })).toHaveText("Severity: Low→High");
  await expect(values.filter({ hasText: "Seen on site" })).toHaveText("Seen on site added");
  await expect(page.getByRole("main")).not.toContainText("Acme");

  tracker.onWrite = () => Object.assign(tracker.issue, { priority: "Urgent" });
  await agent.ended(await tenant.approve(plan));
  await page.reload();
  await expect(page.getByText("After 1 Step, a field has changed outside the diff.")).toBeVisible();
  await expect(values.filter({ hasText: "Urgent" })).toHaveText("Normal→Urgent");
  await expectAccessible(page);

  await page.goto(plan.review_url.replace(/plans\/.*/, "attention"));
  await page.getByRole("button", { name: "Broken lamp" }).click();
  await expect(page.getByRole("row", { name: "Custom fields" }).getByRole("cell")).toHaveText([
    "Custom fields",
    "Severity: Low",
    "Severity: High",
    "Severity: High",
  ]);
  await expect(page.getByText("Not in the diff, but changed")).toBeVisible();
  await page.setViewportSize(PHONE);
  await expectNoOverflow(page);

  await page.goto(plan.review_url);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByRole("dialog", { name: "1 Step cannot be undone in full" })).toContainText(
    "What was added to Note cannot be taken back.",
  );
  app.close();
});
