import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { stringify } from "yaml";
import { Agent, Client } from "@/tests/support/client";
import { NOTES_TOKEN, WRITER } from "@/tests/support/notes";
import { openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

const NOTE = { resource: "notes.note", id: "1" };

function press(page: Page, name: string) {
  return page.getByRole("button", { name, exact: true }).click();
}

function goTo(page: Page, name: string) {
  return page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
}

async function choose(page: Page, menu: string, item: string) {
  await page.getByRole("button", { name: menu }).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** Fills the open dialog's fields by their labels. */
async function fill(page: Page, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields))
    await page.getByRole("dialog").getByLabel(label, { exact: true }).fill(value);
}

async function submit(page: Page, action: string) {
  const button = page.getByRole("dialog").getByRole("button", { name: action, exact: true });
  await button.click();
  await expect(button).toBeHidden();
}

test("an owner serves a customer with a new agent, and takes it all back", async ({ page, tenant, notes }) => {
  const dialog = page.getByRole("dialog");
  const member = `helper@${tenant.slug}.example`;
  await openAs(page, `/t/${tenant.slug}/customers`);
  await press(page, "New customer");
  await press(page, "Add attribute");
  await fill(page, { Name: "<b>Initech</b>", Key: "initech" });
  await fill(page, { "Name of attribute 1": "entity", "Value of attribute 1": "le_main" });
  await submit(page, "Add customer");
  await expect(page.getByRole("row", { name: "<b>Initech</b>" })).toContainText("entity: le_main");

  await goTo(page, "Roles");
  await press(page, "New role");
  await fill(page, { Name: "reader" });
  for (const name of ["agent.data.read", "notes.note.read"]) await dialog.getByRole("checkbox", { name }).check();
  await submit(page, "Add role");

  await goTo(page, "Members");
  await press(page, "New member");
  await fill(page, { Email: member });
  await dialog.getByRole("checkbox", { name: "reader" }).check();
  await submit(page, "Add member");
  await submit(page, "Create invitation");
  await expect(dialog).toContainText("cs_invite_");
  await submit(page, "Done");
  await expect(page.getByRole("row", { name: member })).toContainText("Invited");

  await goTo(page, "Connections");
  await press(page, "New Connection");
  await fill(page, { Name: "notes", Address: notes.app.url, Token: NOTES_TOKEN, "Tied to a customer": "initech" });
  await dialog.getByLabel("Legal entity").fill("{customer.attributes.entity}");
  await dialog.getByText("Headers and limits").click();
  await press(page, "Add header");
  await fill(page, { "Name of header 1": "X-Acting-User", "Value of header 1": "writer" });
  await press(page, "Add Connection");
  await expect(dialog.getByLabel("Name", { exact: true })).toHaveAccessibleDescription(/This exists already/);
  await fill(page, { Name: "notes-initech" });
  await submit(page, "Add Connection");
  await expect(page.getByRole("heading", { name: "notes-initech" })).toBeVisible();

  await goTo(page, "Policies");
  await press(page, "New Policy");
  await fill(page, { Name: "reading", Operations: "note.list, note.detail,", "On Connections": "notes-*" });
  await submit(page, "Add Policy");

  await goTo(page, "Agents");
  await press(page, "New agent");
  await dialog.getByLabel("Uses").selectOption("customer");
  await dialog.getByLabel("App", { exact: true }).selectOption("notes");
  await fill(page, { Name: "support", "Binding name": "notes", Key: "theirs" });
  await dialog.getByRole("checkbox", { name: "reading" }).check();
  await submit(page, "Deploy");
  await press(page, "Issue a token");
  await fill(page, { "Acts for": member, Customer: "initech" });
  await submit(page, "Issue token");
  const agent = new Agent(tenant.url, await dialog.getByText(/^cs_agent_/).innerText());
  await submit(page, "Done");

  await page.getByRole("tab", { name: "Why?" }).click();
  await page.getByLabel("Acting for").fill(member);
  await page.getByLabel("Customer").fill("initech");
  await page.getByLabel("Operation").fill("note.detail");
  await press(page, "Explain");
  const { detail } = await agent.call("data_detail", NOTE).catch((refusal) => refusal);
  await expect(page.getByRole("status").filter({ hasText: "Refused" })).toContainText(detail);

  await goTo(page, "Bindings");
  await choose(page, "Unassigned", "Assign a Connection");
  await fill(page, { Connection: "notes-initech" });
  await submit(page, "Assign");
  expect(await agent.call("data_detail", NOTE)).toMatchObject({ record: { id: 1 } });

  await goTo(page, "Runs");
  await page.getByRole("link", { name: `support for ${member}` }).click();
  await expect(page.getByRole("table", { name: "Bindings" })).toContainText("theirs for initech");
  await expect(page.getByRole("table", { name: "Calls" })).toContainText("note.detail");

  await goTo(page, "Bindings");
  await choose(page, "notes-initech", "Revoke");
  await submit(page, "Revoke");
  await expect(agent.call("data_detail", NOTE)).rejects.toMatchObject({ code: "binding_unassigned" });
  await choose(page, "Revoked", "History");
  await expect(dialog.getByRole("row", { name: "notes-initech" })).toContainText("Revoked");

  await page.goto(`/t/${tenant.slug}/agents/support?tab=tokens`);
  await page.getByRole("button", { name: "Revoke the token" }).click();
  await submit(page, "Revoke");
  await expect(agent.call("data_detail", NOTE)).rejects.toMatchObject({ code: "unauthenticated" });
});

test("an owner tests, rotates, edits, disables and removes a Connection", async ({ page, tenant, notes }) => {
  const dialog = page.getByRole("dialog");
  const wrong = { ...notes.configuration.connections[0], secret: { type: "bearer", token: "an-old-token" } };
  await tenant.apply({ connections: [wrong] });
  await openAs(page, `/t/${tenant.slug}/connections/notes`);
  await press(page, "Test");
  await fill(page, { "As member": WRITER });
  await press(page, "Run test");
  await expect(dialog.getByRole("status")).toContainText("It does not work");
  await page.keyboard.press("Escape");

  await press(page, "Rotate");
  await fill(page, { Token: NOTES_TOKEN, "As member": WRITER });
  await press(page, "Try it first");
  await expect(dialog.getByRole("status")).toContainText("It works");
  // However slowly the page reads it again, the next form does not take this save for someone else's.
  await page.route("**/api/**/connections/notes", (route) => sleep(1_000).then(() => route.continue()), { times: 1 });
  await submit(page, "Replace credential");

  await press(page, "Edit");
  await fill(page, { "Time limit in seconds": "2.5" });
  await submit(page, "Save");
  await expect(page.getByRole("table", { name: "Revisions" })).toContainText(/Time limit.*2\.5 s/);
  expect(await notes.agent.call("data_detail", NOTE)).toMatchObject({ record: { id: 1 } });
  expect(await page.content()).not.toContain(NOTES_TOKEN);

  await press(page, "Disable");
  await submit(page, "Disable");
  await expect(notes.agent.call("data_detail", NOTE)).rejects.toMatchObject({ code: "unavailable" });

  await choose(page, "Actions for notes", "Remove");
  await submit(page, "Remove");
  await expect(page.getByText("No Connections yet")).toBeVisible();
});

test("an owner takes a file through a dry run, redeploys, and exports", async ({ page, tenant, notes }) => {
  const status = page.getByRole("main").getByRole("status");
  const upload = (text: string | Buffer) =>
    page.locator("[type=file]").setInputFiles({ name: "a.yaml", mimeType: "text/yaml", buffer: Buffer.from(text) });
  await openAs(page, `/t/${tenant.slug}/configuration`);
  await upload("customers:\n  - key: globex\n    nmae: Globex\n");
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/Line 3.*nmae/);
  await upload("roles:\n  - name: lead\n    permissions: [aprovals.decide]\n");
  await expect(page.getByRole("main")).toContainText(/1 warning.*Line 3.*Did you mean "approvals.decide"/);

  const { apps, connections } = notes.configuration;
  const context = { legalEntity: { public_id: 2n ** 63n - 1n } };
  await upload(stringify({ apps: [{ ...apps[0], name: "Minutes" }], connections: [{ ...connections[0], context }] }));
  await expect(status).toHaveText("Dry run: 2 to change");
  await press(page, "Apply 2 changes");
  await expect(status).toHaveText("Applied: 2 changed");

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download YAML" }).click();
  await upload(await readFile(await (await download).path()));
  await expect(status).toContainText("No changes");

  await goTo(page, "Agents");
  await expect(page.getByRole("row", { name: "assistant" })).toContainText("Newer Contract");
  await page.getByRole("link", { name: "assistant" }).click();
  await press(page, "Redeploy");
  await submit(page, "Deploy");
  await page.getByRole("tab", { name: "Deployments 2" }).click();
  await expect(page.getByRole("row", { name: /^2 / })).toContainText("Contract of notes");

  await goTo(page, "Tokens");
  await press(page, "New personal token");
  await fill(page, { Name: "Pipeline" });
  await submit(page, "Create token");
  const script = new Client(tenant.url, await page.getByText(/^cs_user_/).innerText());
  expect(await script.get("/me")).toMatchObject({ tenants: [{ slug: tenant.slug }] });
});
