import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectWidgets, schemaOf, startWidgets, WIDGET } from "@/tests/server/mcp-apps/widgets";
import { listen } from "@/tests/support/listen";
import { OWNER } from "@/tests/support/tenant";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";
import { expectNoOverflow, PHONE } from "./support/layout";

test("on a phone, the filesystem server's tools are paired by hand, and a text file is reviewed as a diff", async ({
  page,
  tenant,
  gateway,
}) => {
  const file = join(gateway.files, "hours.txt");
  const hours = (day) =>
    `Opening hours\n${"The shop is open from nine until five.\n".repeat(20)}It is closed on ${day}.\n`;
  writeFileSync(file, hours("Sunday"));
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await page.setViewportSize(PHONE);
  await openAs(page, `/t/${tenant.slug}/connect`);
  await page.getByRole("tab", { name: "MCP server" }).click();
  await page.getByLabel("Server", { exact: true }).selectOption("stdio:files");
  await press("List its tools");

  await page.getByLabel("Treatment of read_text_file").selectOption("Only reads");
  await press("Add Resource");
  await page.getByLabel("Key", { exact: true }).fill("file");
  await page.getByLabel("Read one", { exact: true }).selectOption("read_text_file");
  await page.getByLabel("Update", { exact: true }).selectOption("write_file");
  await page.getByLabel("App key").fill("files");
  await expectNoOverflow(page);
  await press("Continue");
  await expect(page.getByLabel("Access to File")).toBeVisible();
  await press("Continue");
  await page.getByLabel("Id of one file").fill("hours.txt");
  await press("Test");
  await expect(page.getByRole("list", { name: "Test results" })).toContainText("hours.txt");
  await press("Connect");
  await expect(page.getByRole("heading", { name: /is connected/ })).toBeVisible();

  const agent = await tenant.agent("assistant", { principal: OWNER });
  const input = { content: hours("Monday") };
  const { plan } = await agent.call("data_mutate", {
    resource: "files.file",
    operation: "update",
    id: "hours.txt",
    input,
  });
  await page.goto(plan.review_url);
  await expect(page.locator("del")).toHaveText(["Sunday"]);
  await expect(page.locator("ins")).toHaveText(["Monday"]);
  expect(readFileSync(file, "utf8")).toBe(hours("Sunday"));
  await press("Approve");
  await expect(page.getByText("Succeeded", { exact: true })).toBeVisible();
  expect(readFileSync(file, "utf8")).toBe(hours("Monday"));
});

test("the App's page shows how the tools differ from the pins, and accepts that", async ({ page, tenant }) => {
  const server = await startWidgets();
  const agent = await connectWidgets(tenant, server.url);
  server.change("update_widget", {
    inputSchema: schemaOf({ id: { type: "integer" }, name: { type: "string" }, colour: {} }, ["id"]),
  });
  server.tools.push({ name: "count_stock", description: "<b>Counts</b>", inputSchema: schemaOf() });
  const pins = page.getByRole("region", { name: "Pins" });
  await openAs(page, `/t/${tenant.slug}/apps/acme`);
  await expect(pins).toContainText("have not been compared");

  await page.getByRole("button", { name: "Compare now" }).click();
  await expect(pins).toContainText("1 tool is paused");
  await expect(pins).toContainText("input › properties › colour");
  await expect(pins).toContainText("<b>Counts</b>");
  await page.getByRole("button", { name: "Review and accept" }).click();
  await page.getByLabel("Treatment of count_stock").selectOption("Only reads");
  await expect(page.getByRole("list", { name: "Impact" })).toContainText("widget.update");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save revision" }).click();

  await expect(pins).toContainText("The tools were as pinned");
  await page.getByRole("tab", { name: "Tools" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "count_stock" })).toContainText("read-only");
  await expect(page.getByRole("main")).not.toContainText("POST");
  const { plan } = await agent.call("data_mutate", {
    ...WIDGET,
    operation: "update",
    id: "1",
    input: { colour: "red" },
  });
  expect(plan.approval).toBe("awaiting");
  server.close();
});

test("a server that asks for OAuth is signed in to before its tools are chosen", async ({ page, tenant }) => {
  const server = await startWidgets();
  const provider = await listen(({ url = "" }, response) => {
    const { pathname, searchParams } = new URL(url, provider.url);
    const back = `${searchParams.get("redirect_uri")}?${new URLSearchParams({ code: "c", state: searchParams.get("state") })}`;
    if (pathname === "/authorize") return void response.writeHead(302, { location: back }).end();
    const answer = {
      "/resource": { resource: server.url, authorization_servers: [provider.url] },
      "/.well-known/oauth-authorization-server": {
        issuer: provider.url,
        authorization_endpoint: `${provider.url}/authorize`,
        token_endpoint: `${provider.url}/token`,
        registration_endpoint: `${provider.url}/register`,
        response_types_supported: ["code"],
        token_endpoint_auth_methods_supported: ["none"],
      },
      "/register": { client_id: "registered", redirect_uris: [] },
      "/token": { access_token: "t0ken", refresh_token: "the-refresh-token" },
    }[pathname];
    response.writeHead(answer ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(answer));
  });
  server.demandToken("t0ken", { "www-authenticate": `Bearer resource_metadata="${provider.url}/resource"` });
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await openAs(page, `/t/${tenant.slug}/connect`);
  await page.getByRole("tab", { name: "MCP server" }).click();
  await page.getByLabel("Address of the MCP server").fill(server.url);
  await press("List its tools");
  await expect(page.getByText("The server asks for a credential.")).toBeVisible();
  await page.getByLabel("Authentication").selectOption("OAuth 2");
  await page.getByLabel("App key").fill("acme");
  await press("Save and continue");

  await press("Make a link to sign in");
  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "Open the link" }).click(),
  ]);
  await tab.getByRole("main").getByRole("button").click();
  await expect(tab.getByRole("heading", { name: "Acme is connected" })).toBeVisible();
  await press("List its tools");
  await press("Confirm the 2 that say so");
  await press("Continue");
  await expect(page.getByLabel("Access to Widget")).toBeVisible();
  await press("Continue");
  await press("Test");
  await expect(page.getByRole("list", { name: "Test results" })).toContainText("Bolt · Nut");
  await press("Connect");
  await expect(page.getByRole("heading", { name: "Acme is connected" })).toBeVisible();

  const agent = await tenant.agent("assistant", { principal: OWNER });
  expect((await agent.call("data_query", WIDGET)).records).toHaveLength(2);
  server.close();
  provider.close();
});
