import { expectAccessible, openAs } from "@/e2e/support/browser";
import { expect, test } from "@/e2e/support/fixtures";
import { expectNoOverflow, PHONE } from "@/e2e/support/layout";
import { OWNER } from "@/tests/support/tenant";

test("the ready-made Gitea writes as the person for whom the agent acts", async ({ page, tenant, gitea }) => {
  await gitea.createUser("ada");
  await gitea.api("POST", "/user/repos", { name: "engine", private: true }, { sudo: "ada" });
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  await page.setViewportSize(PHONE);
  await openAs(page, `/t/${tenant.slug}/connect`);
  await press("Use Gitea");
  await press("Continue");
  await page.getByLabel("Address of the API").fill(gitea.url);
  await page.getByLabel("Token", { exact: true }).fill(gitea.adminToken);
  await page.getByLabel("Your login in Gitea").fill("ada");
  await press("Test");
  await expect(page.getByRole("list", { name: "Test results" })).toContainText("ada/engine");
  await expectAccessible(page);
  await expectNoOverflow(page);
  await press("Connect");
  await expect(page.getByRole("heading", { name: "Gitea is connected" })).toBeVisible();

  const agent = await tenant.agent("assistant", { principal: OWNER });
  const issues = { resource: "gitea.issue", parent: { owner: "ada", repo: "engine" } };
  const { plan } = await agent.call("data_mutate", { ...issues, operation: "create", input: { title: "Note G" } });
  await agent.ended(await tenant.approve(plan));
  expect(await gitea.api("GET", "/repos/ada/engine/issues")).toMatchObject([{ user: { login: "ada" } }]);
});
