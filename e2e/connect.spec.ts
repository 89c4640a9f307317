import { STYLES } from "@/tests/support/api-styles";
import { call, document, integer, listOf, object, pair, string } from "@/tests/support/openapi";
import { SEARCHED_DOCUMENT, startSearchedApp } from "@/tests/support/searched-app";
import { startStyledApp } from "@/tests/support/styled-app";
import { OWNER } from "@/tests/support/tenant";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";
import { expectNoOverflow, PHONE } from "./support/layout";

const ticket = object({ id: integer, title: string });
const update = call(ticket, { body: object({ title: string }) });
const tags = { "/tags": { get: call(listOf(object({ name: string }))) } };
const pathsWith = (writes) => ({
  ...pair("/tickets", ticket),
  "/tickets/{id}": { get: call(ticket), ...writes },
  ...tags,
});

function upload(page, content) {
  const buffer = Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
  return page.getByLabel("Or choose a file").setInputFiles({ name: "desk.json", mimeType: "application/json", buffer });
}

test("on a phone, the wizard explains each mistake, and corrects a wrong document", async ({ page, tenant }) => {
  const described = document(pathsWith({ patch: update }));
  const app = await startStyledApp({
    ...STYLES.Rails,
    authorization: STYLES.FastAPI.authorization,
    document: described,
  });
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const results = page.getByRole("list", { name: "Test results" });
  await page.setViewportSize(PHONE);
  await openAs(page, `/t/${tenant.slug}/connect`);

  await upload(page, "openapi: 3.0.0\npaths: [\n  a: }");
  await press("Import");
  await expect(page.getByText(/not valid JSON or YAML at line 3/)).toBeVisible();
  await upload(page, described);
  await press("Import");
  await page.getByRole("checkbox", { name: "Tag", exact: true }).uncheck();
  await expectAccessible(page);
  await expectNoOverflow(page);
  await press("Continue");

  await page.getByLabel("Address of the API").fill(app.url);
  await page.getByLabel("Token", { exact: true }).fill("wrong");
  await press("Test");
  await expect(results).toContainText("Check the credential");
  await page.getByLabel("Token", { exact: true }).fill("t0ken");
  await press("Test");
  await expect(results).toContainText("Ticket 1");
  await expect(results.getByRole("checkbox", { name: "A list's records are at /tickets." })).toBeChecked();
  await expectAccessible(page);
  await expectNoOverflow(page);
  await press("Connect");
  await expect(page.getByRole("heading", { name: "Desk is connected" })).toBeVisible();
  await expectNoOverflow(page);

  const agent = await tenant.agent("assistant", { principal: OWNER });
  expect((await agent.call("data_catalog", {})).resources).toMatchObject([{ resource: "desk.ticket" }]);
  expect((await agent.call("data_query", { resource: "desk.ticket" })).records).toHaveLength(23);
  app.close();
});

test("the wizard keeps what was decided through Back and a reload, and stores no secret", async ({ page, tenant }) => {
  const described = document(pathsWith({ patch: update, delete: call(null) }));
  const app = await startStyledApp(
    { ...STYLES.FastAPI, document: described },
    { more: () => ({ api_secret: "hush" }) },
  );
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const [hide, more] = [/^Hide .* api_secret/, /^Real records have more/].map((name) =>
    page.getByRole("checkbox", { name }),
  );
  await tenant.apply({ roles: [{ name: "desk-user", permissions: [] }] });
  await openAs(page, `/t/${tenant.slug}/connect`);
  await upload(page, described);
  await press("Import");
  await expect(page.getByLabel("App key")).toHaveAccessibleDescription(/Choose another key/);
  await page.getByLabel("App key").fill("help");
  await press("Import");
  await page.getByRole("checkbox", { name: "Tag", exact: true }).uncheck();
  await press("Continue");
  await page.getByLabel("Address of the API").fill(app.url);
  await page.getByLabel("Token", { exact: true }).fill("t0ken");
  await press("Test");
  await more.uncheck();
  await press("Test again");
  await press("Back");
  await page.goBack();
  await expect(page.getByRole("button", { name: "Connect", exact: true })).toBeVisible();

  await page.reload();
  await expect(page.getByText("Enter again: the token.")).toBeVisible();
  await expect(hide).toBeChecked();
  await expect(more).not.toBeChecked();
  await page.getByLabel("Token", { exact: true }).fill("t0ken");
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage, history.state]))).not.toMatch(
    /t0ken|hush/,
  );
  await press("Connect without a test");
  await expect(page.getByRole("heading", { name: "Desk is saved, but not tested" })).toBeVisible();

  const agent = await tenant.agent("assistant", { principal: OWNER });
  const { fields, operations } = await agent.call("data_describe", { resource: "help.ticket" });
  expect(fields.map(({ name }) => name)).toEqual(["id", "title"]);
  expect(operations).toMatchObject({ update: { allowed: true }, delete: { allowed: false } });
  expect(JSON.stringify(await agent.call("data_detail", { resource: "help.ticket", id: "1" }))).not.toContain("hush");
  app.close();
});

test("importing again shows what would break before anything is saved", async ({ page, tenant }) => {
  const described = document(pathsWith({ patch: update }));
  const app = await startStyledApp({ ...STYLES.FastAPI, document: described });
  const { contract_json } = await tenant.owner.post("/contracts/import", { text: JSON.stringify(described) });
  const connection = { base_url: app.url, secret: { type: "bearer", token: "t0ken" } };
  await tenant.owner.post("/connect", { ...connection, contract_json, writable: ["ticket"], agent: "assistant" });
  const agent = await tenant.agent("assistant", { principal: OWNER });
  await agent.call("data_mutate", { resource: "desk.ticket", operation: "update", id: "1", input: { title: "New" } });
  const operations = async () => (await agent.call("data_describe", { resource: "desk.ticket" })).operations;

  await openAs(page, `/t/${tenant.slug}/connect?app=desk`);
  await upload(page, document(pathsWith({ delete: call(null) })));
  await page.getByRole("button", { name: "Import" }).click();

  await expect(page.getByText("It affects 1 agent, 0 roles, 0 rules, 1 waiting Plan.")).toBeVisible();
  await expect(page.getByRole("list", { name: "Impact" }).getByRole("listitem")).toHaveText([
    /gone\s*ticket.update/,
    /added\s*ticket.delete/,
    /Plan\s*Proposed by assistant/,
  ]);
  await expect(page.getByRole("list", { name: "Agents to deploy" })).toHaveText(/assistant\s*Loses ticket.update/);
  await expectAccessible(page);
  expect((await operations()).update.supported).toBe(true);
  await page.getByRole("button", { name: "Save revision" }).click();
  await page.waitForURL("**/apps/desk");
  expect(await operations()).toMatchObject({
    update: { supported: false },
    delete: { supported: true, allowed: false },
  });
  app.close();
});

test("only the POSTs that the person confirms are called as reads", async ({ page, tenant }) => {
  const app = await startSearchedApp();
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await page.setViewportSize(PHONE);
  await openAs(page, `/t/${tenant.slug}/connect`);
  await upload(page, SEARCHED_DOCUMENT);
  await press("Import");
  await expect(page.getByRole("checkbox", { name: "POST /tags/search" })).not.toBeChecked();
  await page.getByRole("checkbox", { name: "POST /tickets/filter" }).check();
  await expectAccessible(page);
  await expectNoOverflow(page);
  await press("Continue");
  await page.getByLabel("Address of the API").fill(app.url);
  await page.getByLabel("Token", { exact: true }).fill("t0ken");
  await press("Test");
  await expect(page.getByRole("list", { name: "Test results" })).toContainText("Ticket 1");
  await press("Connect");
  await expect(page.getByRole("heading", { name: "Desk is connected" })).toBeVisible();

  const agent = await tenant.agent("assistant", { principal: OWNER });
  expect((await agent.call("data_query", { resource: "desk.ticket" })).records).toHaveLength(3);
  expect((await agent.call("data_describe", { resource: "desk.tag" })).operations.list.supported).toBe(false);
  expect([...app.posts]).toEqual(["/tickets/filter"]);
  app.close();
});

test("importing again makes a POST a read only if the person confirms it", async ({ page, tenant }) => {
  const paths = { ...SEARCHED_DOCUMENT.paths, "/tickets/filter": { post: call(null) }, "/tags/search": undefined };
  const text = JSON.stringify({ ...SEARCHED_DOCUMENT, paths });
  const { contract_json } = await tenant.owner.post("/contracts/import", { text });
  const connection = { base_url: "http://127.0.0.1:9", secret: null };
  await tenant.owner.post("/connect", { ...connection, contract_json, writable: [], agent: "assistant" });

  await openAs(page, `/t/${tenant.slug}/connect?app=desk`);
  await upload(page, SEARCHED_DOCUMENT);
  await page.getByRole("button", { name: "Import" }).click();
  await page.getByRole("checkbox", { name: "POST /tags/search" }).check();
  await expect(page.getByRole("list", { name: "Impact" })).toContainText("tag.list");
  await page.getByRole("button", { name: "Save revision" }).click();
  await page.waitForURL("**/apps/desk");

  const agent = await tenant.agent("assistant", { principal: OWNER });
  expect((await agent.call("data_describe", { resource: "desk.tag" })).operations.list.supported).toBe(true);
  expect(await agent.call("data_describe", { resource: "desk.ticket" })).toMatchObject({
    operations: { list: { supported: false } },
    actions: [{ effect: "non-idempotent" }],
  });
});

test("an App that refused its key is not called ready, and can be removed and begun again", async ({
  page,
  tenant,
}) => {
  const described = document(pathsWith({}));
  const app = await startStyledApp({ ...STYLES.FastAPI, document: described });
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await openAs(page, `/t/${tenant.slug}/connect`);
  await upload(page, described);
  await press("Import");
  await press("Continue");
  await page.getByLabel("Address of the API").fill(app.url);
  await page.getByLabel("Token", { exact: true }).fill("wrong");
  await press("Test");
  await press("Connect anyway");
  await expect(page.getByRole("heading", { name: "Desk is saved, but its test failed" })).toBeVisible();
  await expect(page.getByText('The App refused the credential of Connection "desk"')).toBeVisible();

  await page.getByRole("link", { name: "desk", exact: true }).first().click();
  await press("More");
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await page.getByRole("checkbox", { name: /^Also remove/ }).check();
  await press("Remove");
  await page.waitForURL("**/catalog");
  expect(await tenant.owner.get("/connect/key?key=desk")).toEqual({ taken: null });
  app.close();
});

test("an App that was not tested is not called connected", async ({ page, tenant }) => {
  await openAs(page, `/t/${tenant.slug}/connect`);
  await page.getByRole("button", { name: "Use Redmine" }).waitFor();
  await page.getByRole("button", { name: "Use Redmine" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByLabel("Address of the API").fill("http://127.0.0.1:9");
  await expect(page.getByLabel("Header name", { exact: true }).first()).toHaveValue("X-Redmine-API-Key");
  await page.getByLabel("Token", { exact: true }).fill("t0ken");
  await page.getByLabel("Your login in Redmine").fill("ada");
  await page.getByRole("button", { name: "Connect without a test" }).click();
  await expect(page.getByRole("heading", { name: "Redmine is saved, but not tested" })).toBeVisible();
});
