import { expect, test } from "@playwright/test";
import { DEMO } from "@/lib/cli/demo/configuration";
import { Agent } from "@/tests/support/client";
import { serve } from "@/tests/support/command";
import { migratedStorage } from "@/tests/support/storage";

test("the demo has a queue worth reviewing, and goes on where it was stopped", async ({ page }) => {
  const storage = await migratedStorage();
  let server = await serve(storage, { flags: ["--demo"] });
  const plans = page.getByRole("list", { name: "Plans" }).getByRole("listitem");
  try {
    await page.goto(server.url);
    await page.getByLabel("Email").fill(DEMO.owner);
    await page.getByLabel("Password").fill(DEMO.password);
    await page.getByRole("button", { name: "Sign in", exact: true }).click();
    await expect(plans).toHaveText([
      /^Update note “Checkout outage review”/,
      /^Create note “Certificate renewal follow-up” and 2 more Steps/,
      /^Update note, \d\d records/,
      /^Delete note.*1 approval/,
      /^Update note “Pricing page rewrite”/,
    ]);
    await page.getByRole("tab", { name: "Ended" }).click();
    await expect(plans).toHaveText([/1 unknown/, /1 stale/, /Rejected/, /Rejected/, /Completed/, /Completed/]);

    await page.getByRole("link", { name: "Bindings" }).click();
    await expect(page.getByRole("row")).toHaveText([
      /Owner/,
      /notes-globex.*Ready/,
      /notes-initech.*Ready/,
      /Unassigned/,
    ]);

    expect(await server.stop()).toBe(0);
    server = await serve(storage, { flags: ["--demo"] });
    const agent = new Agent(server.url, /Bearer ([^"]+)/.exec(server.output())[1]);
    const { record } = await agent.call("data_detail", { resource: "notes.note", id: "4" });
    expect(record.title).toBe("Office move: Friday afternoon, one crate each");

    await page.goto(`${server.url}/t/${DEMO.tenant}/plans`);
    await expect(plans).toHaveCount(5);
    await page.getByRole("link", { name: /^Delete note/ }).click();
    await page.getByRole("button", { name: /^Approve/ }).click();
    await expect(page.getByText("The App has applied every approved Step.")).toBeVisible();
  } finally {
    await server.stop();
    storage.remove();
  }
});
