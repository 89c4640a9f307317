import { changeConnection, readNote } from "@/tests/support/bindings";
import { APPROVER, NOTES_TOKEN } from "@/tests/support/notes";
import { openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

test("a refused key shows wherever it matters, and Overview leads to its cure", async ({ page, tenant, notes }) => {
  const rule = { name: "comments", connections: ["notes"], operations: ["comment.create"], outcome: "approve" };
  await tenant.apply({ rules: [rule] });
  await changeConnection(tenant, notes, { secret: { type: "bearer", token: "a-wrong-key" } });
  await expect(readNote(notes.agent)).rejects.toMatchObject({ code: "app_rejected" });

  await openAs(page, `/t/${tenant.slug}/agents/assistant`);
  await expect(page.getByText("Credential refused")).toBeVisible();
  await expect(page.getByText("Passes without review by the rule comments")).toBeVisible();
  await page.getByRole("link", { name: "Overview" }).click();
  const toMend = page.getByRole("list", { name: "To mend" }).getByRole("listitem");
  await expect(toMend).toHaveText([/Credential refused.*Affects assistant/]);
  await toMend.getByRole("link", { name: "Open the Connection" }).click();
  await page.getByRole("button", { name: "Rotate" }).click();
  await page.getByLabel("Token", { exact: true }).fill(NOTES_TOKEN);
  await page.getByRole("button", { name: "Replace credential" }).click();
  await expect(page.getByText("Ready", { exact: true })).toBeVisible();
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(page.getByText("Nothing is known to need mending")).toBeVisible();
});

test("a member gets no page that is not theirs, and a new token outlasts a stray click", async ({
  page,
  tenant,
  notes: _,
}) => {
  await tenant.join(APPROVER);
  await openAs(page, `/t/${tenant.slug}/policies`, APPROVER);
  await expect(page.getByRole("heading", { name: "You may not open this page" })).toBeVisible();
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);

  await page.goto(`/t/${tenant.slug}/agents/assistant`);
  await page.getByRole("button", { name: "Issue a token" }).click();
  await page.getByRole("button", { name: "Issue token" }).click();
  await expect(page.getByRole("dialog")).toContainText("The token is ready");
  await page.mouse.click(2, 2);
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Done" }).click();
});
