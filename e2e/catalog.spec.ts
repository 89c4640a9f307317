import { stringify } from "yaml";
import { notesContract } from "@/examples/notes/contract";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

const MARKUP = "<img src=x onerror=alert(1)>";

test("a developer finds a Resource, follows its references and copies what agents see", async ({
  page,
  tenant,
  notes,
}) => {
  const resources = [...(notesContract.resources ?? []), { key: "ledger", model: { name: "Ledger" } }];
  await tenant.apply({
    apps: [{ ...notesContract, description: MARKUP, resources }],
    members: [{ email: "developer@example.com", roles: ["developer"] }],
  });
  await tenant.join("developer@example.com");
  await openAs(page, `/t/${tenant.slug}/catalog`, "developer@example.com");
  await expect(page.getByRole("list", { name: "Apps" })).toContainText(`${MARKUP}2 Resources, 1 left out`);
  await expect(page.getByRole("link", { name: "Connect an App" })).toHaveCount(0);
  await page.getByLabel("Search Resources").fill("remarks");
  await expect(page.getByRole("list", { name: "Resources" }).getByRole("link")).toHaveText([/^Comment/]);
  await expect(page).toHaveURL(/search=remarks/);
  await expectAccessible(page);

  await page.getByRole("link", { name: /^Comment/ }).click();
  await expect(page.getByText("Not supported. Notes.CommentController has no DELETE")).toBeVisible();
  await page
    .getByRole("row", { name: /note_id/ })
    .getByRole("link", { name: "note" })
    .click();
  await expect(page.getByRole("listitem").filter({ hasText: "/reject" })).toContainText("notes.note.approve");
  await expect(page.getByRole("row", { name: /updated_at/ })).toContainText("descriptor");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy the answer of data_describe" }).click();
  const copied = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  expect(copied).toEqual(await notes.agent.call("data_describe", { resource: "notes.note" }));
  await page.getByLabel("Locale").selectOption("ko");
  await expect(page.getByRole("table", { name: "Fields" })).toContainText("제목");
  await expectAccessible(page);

  await page.getByRole("link", { name: "Notes", exact: true }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "ledger" })).toContainText("It declares no permissions");
  await expect(page.getByText("Still on an earlier revision: assistant")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("tab", { name: "Tools" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "weekly_digest" })).toContainText("read-only");
  await page.getByRole("tab", { name: "Guides" }).click();
  await expect(page.getByRole("link", { name: "note.readiness" })).toBeVisible();
});

test("an owner loads a Contract from its App, refreshes it, goes back and disables it", async ({
  page,
  tenant,
  notes,
}) => {
  const label = async () => (await notes.agent.call("data_describe", { resource: "notes.note" })).title;
  const dialog = page.getByRole("dialog");
  await openAs(page, `/t/${tenant.slug}/catalog`);
  await page.getByRole("button", { name: "Load a Contract" }).click();
  await dialog.getByLabel("Address").fill(`${notes.app.url}/contract.json`);
  await dialog.getByRole("button", { name: "Check" }).click();
  await expect(dialog).toContainText("Notes is up to date");
  await dialog.getByRole("button", { name: "Done" }).click();

  const body = JSON.parse(JSON.stringify(notesContract).replace('"title":"Note"', '"title":"Minutes"'));
  notes.app.intercept({ path: "/contract.json" }, ({ respond }) => respond({ status: 200, body }));
  await page.getByRole("button", { name: "Refresh" }).click();
  const difference = "~resources › note › descriptor › titleNote→Minutes";
  await expect(dialog.getByRole("list", { name: "Differences" })).toHaveText(difference);
  await expectAccessible(page);
  expect(await label()).toBe("Note");
  await dialog.getByRole("button", { name: "Save revision" }).click();
  await expect(dialog).toHaveCount(0);
  expect(await label()).toBe("Minutes");

  await page.getByRole("tab", { name: "Revisions" }).click();
  await expect(page.getByRole("list", { name: "Differences" })).toHaveText(difference);
  await expectAccessible(page);
  await page.getByRole("list", { name: "Revisions" }).getByRole("button").last().click();
  await page.getByRole("button", { name: "Restore" }).click();
  await dialog.getByLabel("Also deploy").uncheck();
  await dialog.getByRole("button", { name: "Save revision" }).click();
  await expect(page.getByText("Still on an earlier revision")).toBeVisible();
  expect(await label()).toBe("Minutes");
  await page.getByRole("button", { name: "Deploy agents" }).click();
  await dialog.getByRole("button", { name: "Deploy" }).click();
  await expect.poll(label).toBe("Note");

  await page.getByRole("button", { name: "More", exact: true }).click();
  await page.getByRole("menuitem", { name: "Disable" }).click();
  await dialog.getByRole("button", { name: "Disable" }).click();
  await expect(page.getByText("Disabled", { exact: true })).toBeVisible();
  await expect(label()).rejects.toMatchObject({ code: "unavailable" });
});

test("an uploaded Contract has each fault listed with its line, and the text is kept", async ({ page, tenant }) => {
  const text = stringify(notesContract);
  const faulty = text.replace("contract: 1", "contract: 2").replace("namespace:", "namspace:");
  const lineOf = (start) => faulty.split("\n").findIndex((line) => line.startsWith(start)) + 1;
  const dialog = page.getByRole("dialog");
  await openAs(page, `/t/${tenant.slug}/catalog`);
  await expect(page.getByText("No App yet")).toBeVisible();
  await page.getByRole("button", { name: "Load a Contract" }).click();
  await dialog.getByRole("tab", { name: "Paste or upload" }).click();
  await dialog
    .getByLabel("Upload a file")
    .setInputFiles({ name: "notes.yaml", mimeType: "text/yaml", buffer: Buffer.from(faulty) });
  const editor = dialog.getByRole("textbox", { name: "Contract" });
  await expect(editor).toHaveValue(faulty);
  await dialog.getByRole("button", { name: "Check" }).click();
  await expect(dialog.getByRole("alert")).toContainText(`Line ${lineOf("contract")} /contract`);
  await expect(dialog.getByRole("alert")).toContainText(
    `Line ${lineOf("namspace")} /namspaceUnknown key "namspace". Did you mean "namespace"?`,
  );
  await expect(editor).toHaveValue(faulty);
  await expectAccessible(page);

  await editor.fill(text);
  await dialog.getByRole("button", { name: "Check" }).click();
  await expect(dialog).toContainText("commentlist, detail, create");
  await dialog.getByRole("button", { name: "Add App" }).click();
  await expect(page.getByRole("heading", { name: "Notes", level: 1 })).toBeVisible();
});
