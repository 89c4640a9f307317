import { readFileSync, writeFileSync } from "node:fs";
import { signInTo } from "@/e2e/support/browser";
import { expect, test } from "@/e2e/support/fixtures";
import { countersign } from "@/tests/support/command";
import { connectMcp } from "@/tests/support/mcp";
import { startRecorder } from "@/tests/support/recorder";
import { Tenant } from "@/tests/support/tenant";

const OLD_TITLE = "Export fails sometimes";
const NEW_TITLE = "CSV export fails for invoices over 10 MB";

test("an agent retitles an issue in Gitea, once a person has approved", async ({ page, gateway, gitea }, about) => {
  // Other tests on this Gitea may have made the user already.
  await gitea.api("GET", "/users/writer").catch(() => gitea.createUser("writer"));
  await gitea.api("POST", "/user/repos", { name: "billing" }, { sudo: "writer" });
  await gitea.api("POST", "/repos/writer/billing/issues", { title: OLD_TITLE }, { sudo: "writer" });
  const titleInGitea = async () => (await gitea.api("GET", "/repos/writer/billing/issues/1")).title;
  const recorder = await startRecorder(gitea.url);

  const tenant = new Tenant(gateway.url, gateway.operatorToken, "acme");
  const file = about.outputPath("countersign.yaml");
  const example = readFileSync("examples/gitea/countersign.yaml", "utf8");
  writeFileSync(file, example.replace("http://127.0.0.1:3001", recorder.url));
  const env = { COUNTERSIGN_TOKEN: gateway.operatorToken, GITEA_TOKEN: gitea.adminToken };
  const applied = await countersign(["apply", file, "--url", gateway.url, "--tenant", "acme"], { env });
  expect(applied).toMatchObject({ code: 0, stderr: "" });
  await tenant.join("reviewer@example.com");

  const client = await connectMcp(await tenant.agent("assistant", { principal: "writer@example.com" }));
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  const [{ resource }] = (await call("data_catalog", { search: "issues" })).resources;
  expect(resource).toBe("gitea.issue");
  const parent = { owner: "writer", repo: "billing" };
  const { records } = await call("data_query", { resource, parent });
  expect(records).toMatchObject([{ number: 1, title: OLD_TITLE }]);
  const change = { operation: "update", id: String(records[0].number), input: { title: NEW_TITLE } };
  const { plan } = await call("data_mutate", { resource, parent, ...change, reason: "Say what fails, and when." });
  expect(await titleInGitea()).toBe(OLD_TITLE);
  expect(recorder.writes()).toEqual([]);

  await signInTo(page, plan.review_url, "reviewer@example.com");
  await expect(page.locator("del").first()).toHaveText(OLD_TITLE);
  await expect(page.locator("ins").first()).toHaveText(NEW_TITLE);
  await page.screenshot({ path: about.outputPath("review.png") });
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByText("Completed", { exact: true }).first()).toBeVisible();

  expect(await titleInGitea()).toBe(NEW_TITLE);
  expect(recorder.writes()).toMatchObject([{ method: "PATCH", headers: { sudo: "writer" }, body: change.input }]);
  expect((await call("plan_status", { plan_id: plan.id })).plan.status).toBe("completed");

  await tenant.apply({ members: [{ email: "writer@example.com", roles: [], attributes: { login: "writer" } }] });
  recorder.clear();
  expect((await call("data_query", { resource, parent })).error).toMatchObject({ status: 403, code: "forbidden" });
  expect(recorder.requests).toEqual([]);
  await client.close();
  await recorder.close();
});
