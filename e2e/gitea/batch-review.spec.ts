import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { expectAccessible, openAs } from "@/e2e/support/browser";
import { test as base, expect } from "@/e2e/support/fixtures";
import { expectNoOverflow, PHONE } from "@/e2e/support/layout";
import { withSecretsFromEnv } from "@/lib/cli/secrets-from-env";
import { PASSWORD } from "@/tests/support/tenant";

const REVIEWER = "reviewer@example.com";
const REPO = "/repos/writer/storefront";
const NUMBERS = Array.from({ length: 150 }, (_, at) => at + 1);
/** These are requests for features, which the agent takes for bugs like the rest. */
const WRONG = [23, 88, 141];
const AREAS = ["Checkout", "Search", "Invoices", "Sign-in", "Export"];

const test = base.extend({
  /** Gitea, with a repository of 150 issues. */
  backlog: [
    async ({ gitea }, use) => {
      await gitea.api("GET", "/users/writer").catch(() => gitea.createUser("writer"));
      const post = (path, body) => gitea.api("POST", path, body, { sudo: "writer" });
      await post("/user/repos", { name: "storefront" });
      for (const number of NUMBERS) {
        const area = AREAS[number % AREAS.length];
        await post(`${REPO}/issues`, {
          title: WRONG.includes(number) ? `Idea: dark mode for ${area}` : `${area} fails, report ${number}`,
        });
      }
      await use(gitea);
    },
    { scope: "worker", timeout: 240_000 },
  ],
});

/** The agent proposes a new label for every issue. */
async function proposeLabel(tenant, gitea, name) {
  const text = readFileSync("examples/gitea/countersign.yaml", "utf8").replace("http://127.0.0.1:3001", gitea.url);
  await tenant.apply(withSecretsFromEnv(parse(text), () => gitea.adminToken).document);
  await tenant.join(REVIEWER);
  const agent = await tenant.agent("assistant", { principal: "writer@example.com" });
  const label = await gitea.api("POST", `${REPO}/labels`, { name, color: "ee0701" }, { sudo: "writer" });
  const issues = async (query = "") =>
    (
      await Promise.all([1, 2, 3].map((page) => gitea.api("GET", `${REPO}/issues?limit=50&page=${page}${query}`)))
    ).flat();
  const items = (await issues()).reverse().map(({ number, labels }) => ({
    resource: "gitea.issue",
    parent: { owner: "writer", repo: "storefront" },
    id: String(number),
    action: "set_labels",
    input: { labels: [...labels.map(({ id }) => id), label.id] },
  }));
  const { plan } = await agent.call("data_mutate_batch", { items, reason: "These all report faults." });

  async function expectAllButTheWrong() {
    const labelled = (await issues()).filter(({ labels }) => labels.some(({ id }) => id === label.id));
    expect(labelled.map(({ number }) => number).reverse()).toEqual(NUMBERS.filter((number) => !WRONG.includes(number)));
    const ended = await agent.ended(plan);
    expect(ended).toMatchObject({ status: "completed", counts: { succeeded: 147, excluded: 3 } });
    expect(ended.steps).toMatchObject(
      WRONG.map((number) => ({ id: String(number), status: "excluded", comment: "Not a bug." })),
    );
  }
  return { plan, expectAllButTheWrong };
}

const APPLIED = "The App has applied every approved Step.";

test("150 Steps are reviewed by keyboard alone, and three are left out", async ({ page, tenant, backlog }) => {
  const { expectAllButTheWrong } = await proposeLabel(tenant, backlog, "bug");
  const { keyboard } = page;
  await page.goto(`/t/${tenant.slug}/plans`, { waitUntil: "networkidle" });
  await expect(page.getByLabel("Email")).toBeFocused();
  await keyboard.type(REVIEWER);
  await keyboard.press("Tab");
  await keyboard.type(`${PASSWORD}\n`);

  await expect(page.getByRole("link", { name: "Set labels on issue, 150 records" })).toBeVisible();
  await keyboard.press("j");
  await keyboard.press("Enter");
  const rows = page.getByRole("region", { name: "Steps" }).getByRole("listitem");
  await expect(rows.first()).toHaveText(/Issue: set labels\s*Labels:\s*\+ bug\s*150 records/);
  await expect(page.getByText("Gitea (gitea), owner writer, repo storefront")).toBeVisible();

  // The first is met on the way down, and a search finds the others like it.
  for (let row = 0; row <= WRONG[0]; row++) await keyboard.press("j");
  await expect(rows.filter({ hasText: "Idea" }).first()).toBeFocused();
  await expect(rows.filter({ hasText: "Idea" }).first()).toBeInViewport();
  await keyboard.type("cNot a bug.\n/idea\n");
  await expect(rows).toHaveCount(4);
  await keyboard.type("jcNot a bug.\njcNot a bug.\n");
  await expect(page.getByRole("button", { name: "Approve 147, leave out 3" })).toBeVisible();
  await expectAccessible(page);

  await keyboard.press("a");
  await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuemax", "147");
  await expect(page.getByText(APPLIED)).toBeVisible({ timeout: 200_000 });
  await expectAllButTheWrong();
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true });

  test("150 Steps are reviewed at 390 px, and can be undone", async ({ page, tenant, backlog }) => {
    const { plan, expectAllButTheWrong } = await proposeLabel(tenant, backlog, "defect");
    await openAs(page, plan.review_url, REVIEWER);
    await expect(page.getByText(/^\+ defect/).first()).toBeVisible();
    await expectNoOverflow(page);

    await page.getByRole("searchbox", { name: "Search Steps" }).fill("Idea");
    for (const number of WRONG) {
      await page.getByRole("checkbox", { name: `Include Step ${number}:` }).tap();
      await page.getByLabel(`Why Step ${number} is left out`).fill("Not a bug.");
    }
    await expectNoOverflow(page);
    const approve = page.getByRole("button", { name: "Approve 147, leave out 3" });
    await expect(approve).toBeInViewport({ ratio: 1 });
    await approve.tap();
    await expect(page.getByText(APPLIED)).toBeVisible({ timeout: 200_000 });
    await expectAllButTheWrong();

    // Gitea's update cannot write labels, so the undo must find the action that does.
    await page.getByRole("button", { name: "Undo" }).tap();
    await expect(page.getByRole("button", { name: "Approve all 147" })).toBeVisible({ timeout: 100_000 });
    await expect(page.getByText(/^− defect/).first()).toBeVisible();
  });
});
