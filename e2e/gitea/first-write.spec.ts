import { expect, test } from "@/e2e/support/fixtures";
import { signInMcp } from "@/e2e/support/oauth";
import { serve } from "@/tests/support/command";
import { emptyStorage } from "@/tests/support/storage";
import { OWNER, PASSWORD } from "@/tests/support/tenant";

const TITLE = "Refunds are counted twice";
const COMMENT = "Seen in the March report & again in April.";

test("from an empty server and Gitea's own document to an approved issue and comment", async ({ page, gitea }) => {
  const { owner } = await gitea.api("POST", "/user/repos", { name: "ledger" });
  const issues = `/repos/${owner.login}/ledger/issues`;
  const storage = await emptyStorage();
  const server = await serve({ dataDir: storage.dataDir, env: {} });
  try {
    await test.step("start the server", async () => {
      await page.goto(/http\S+\/setup#\S+/.exec(server.output())[0]);
      await page.getByLabel("Email").fill(OWNER);
      await page.getByLabel("Password").fill(PASSWORD);
      await page.getByLabel(/name/i).fill("Acme");
      await page.getByRole("button", { name: "Set up" }).click();
    });

    await test.step("connect the App", async () => {
      await page.getByLabel("Address of the OpenAPI document").fill(`${gitea.url}/swagger.v1.json`);
      await page.getByRole("button", { name: "Import" }).click();
      await expect(page.getByRole("list", { name: "Resources" }).getByRole("listitem").first()).toHaveText(/^Repo/);
      await page.getByRole("checkbox", { name: "Issue", exact: true }).check();
      await page.getByRole("checkbox", { name: "Comment", exact: true }).check();
      await page.getByRole("button", { name: "Continue" }).click();
      await page.getByLabel("Token", { exact: true }).fill(gitea.adminToken);
      await page.getByRole("button", { name: "Test", exact: true }).click();
      await expect(page.getByRole("list", { name: "Test results" })).toContainText(`${owner.login}/ledger`);
      await page.getByRole("button", { name: "Connect", exact: true }).click();
      await expect(page.getByText(`${server.url}/api/mcp`, { exact: true })).toBeVisible();
    });

    const client = await signInMcp(page, server.url, { agent: "assistant" });
    const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
    const parent = { owner: owner.login, repo: "ledger" };
    const index = { $step: 0, path: "/number" };
    const { plan } = await call("data_mutate_batch", {
      items: [
        { resource: "gitea.issue", operation: "create", parent, input: { title: TITLE } },
        { resource: "gitea.comment", operation: "create", parent: { ...parent, index }, input: { body: COMMENT } },
      ],
    });
    expect(plan.approval).toBe("awaiting");
    expect(await gitea.api("GET", issues)).toEqual([]);

    await page.goto(plan.review_url);
    await page.getByRole("button", { name: "Approve" }).click();
    await expect(page.getByText("Completed", { exact: true }).first()).toBeVisible();

    expect(await gitea.api("GET", issues)).toMatchObject([{ number: 1, title: TITLE }]);
    expect(await gitea.api("GET", `${issues}/1/comments`)).toMatchObject([{ body: COMMENT }]);
    const { records } = await call("data_query", { resource: "gitea.comment", parent: { ...parent, index: "1" } });
    expect(records).toMatchObject([{ body: COMMENT }]);
    await client.close();
  } finally {
    await server.stop();
    storage.remove();
  }
});
