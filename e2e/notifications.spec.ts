import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { listen } from "@/tests/support/listen";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

test("a webhook is added in the console, and its calls are listed", async ({ page, tenant, notes }) => {
  const calls = [];
  const hook = await listen(async (request, response) => {
    calls.push([await text(request), request.headers]);
    response.writeHead(calls.length === 1 ? 410 : 204).end();
  });
  await tenant.apply({ notifications: [{ events: ["plan.awaiting", "step.unknown"], email: "approvers" }] });
  await openAs(page, `/t/${tenant.slug}/notifications`);
  await expect(page.getByText("This server sends no mail")).toBeVisible();

  await page.getByRole("button", { name: "Add notification" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Send").selectOption("A webhook");
  await dialog.getByLabel("Address").fill("ftp://127.0.0.1/in");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog.getByText("Must be an address such as").first()).toBeVisible();
  await dialog.getByLabel("Address").fill(`${hook.url}/<b>in</b>`);
  const secret = await dialog.getByText(/^whsec_/).innerText();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("list", { name: "Notifications" })).toContainText("/<b>in</b>");

  await notes.proposeUpdate(1, { title: "New" });
  const notices = page.getByRole("list", { name: "Notices" });
  await expect(notices).toContainText("It answered 410.");
  await expectAccessible(page);
  await notices.getByRole("button", { name: "Send again" }).click();
  await expect(notices).toContainText("It answered 204.");
  expect(new Webhook(secret).verify(...calls[1])).toMatchObject({ type: "plan.awaiting" });
  hook.close();
});
