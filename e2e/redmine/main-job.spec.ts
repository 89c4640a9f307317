import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { openAs } from "@/e2e/support/browser";
import { test as base, expect } from "@/e2e/support/fixtures";
import { expectNoOverflow, PHONE } from "@/e2e/support/layout";
import { withSecretsFromEnv } from "@/lib/cli/secrets-from-env";
import { connectMcp } from "@/tests/support/mcp";
import { type Redmine, startRedmine } from "@/tests/support/redmine";

const REVIEWER = "reviewer@example.com";
const NOTE = "Ann is away until May.";
const APPLIED = "The App has applied every approved Step.";
// Ids from Redmine's default data, and from the order in which the test makes things.
const [MANAGER, IN_PROGRESS, DEVELOPMENT, CUSTOMER, REGION, STOREFRONT] = [3, 2, 9, 1, 2, 1];
const ISSUES = Array.from({ length: 30 }, (_, at) => at + 1);

const test = base.extend<object, { redmine: Redmine }>({
  redmine: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const redmine = await startRedmine();
      await use(redmine);
      await redmine.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
});
test.setTimeout(400_000);
// Only the Steps in sight are in the page.
const height = 4000;
test.use({ viewport: { width: 1280, height } });

/** A project whose issues are all Ann's, except the last, which is nobody's. */
async function seed({ api }: Redmine) {
  await api("POST", "/projects.json", { project: { name: "Storefront", identifier: "storefront" } });
  const people = { writer: "Wanda Writer", ann: "Ann Lee", bo: "Bo Lee" };
  const ids = {};
  for (const [login, name] of Object.entries(people)) {
    const [firstname, lastname] = name.split(" ");
    const user = { login, firstname, lastname, mail: `${login}@example.com`, generate_password: true };
    ids[login] = (await api("POST", "/users.json", { user })).user.id;
    await api("POST", "/projects/storefront/memberships.json", {
      membership: { user_id: ids[login], role_ids: [MANAGER] },
    });
  }
  const custom_fields = [
    { id: CUSTOMER, value: "Globex" },
    { id: REGION, value: "North" },
  ];
  for (const id of ISSUES) {
    const assigned_to_id = id < ISSUES.length ? ids.ann : undefined;
    const issue = { project_id: STOREFRONT, subject: `Checkout report ${id}`, assigned_to_id, custom_fields };
    await api("POST", "/issues.json", { issue });
  }
  return ids;
}

function applyExample(tenant, url, key) {
  const text = readFileSync("examples/redmine/countersign.yaml", "utf8").replace("http://127.0.0.1:3002", url);
  return tenant.apply(withSecretsFromEnv(parse(text), () => key).document);
}

/** All that an Undo can put back, as Redmine's own API gives it. */
async function stateOf({ api }: Redmine) {
  const { issues } = await api("GET", "/issues.json?status_id=*&limit=100&sort=id&include=relations");
  return {
    issues: issues.map(({ updated_on, ...issue }) => issue),
    projects: (await api("GET", "/projects.json")).projects.map(({ name }) => name),
    time: (await api("GET", "/time_entries.json")).time_entries,
  };
}

const update = (id, input) => ({ resource: "redmine.issue", operation: "update", id: String(id), input });
const create = (resource, input, parent?) => ({ resource: `redmine.${resource}`, operation: "create", parent, input });
const made = ($step) => ({ $step, path: "/id" });

test("an agent's work on Redmine is reviewed by name, made as its person, and undone", async ({
  page,
  tenant,
  redmine,
}) => {
  const people = await seed(redmine);
  await applyExample(tenant, redmine.url, redmine.adminKey);
  await tenant.join(REVIEWER);
  const agent = await tenant.agent("assistant", { principal: "writer@example.com" });
  const before = await stateOf(redmine);
  const propose = async (items, replaces?) => (await agent.call("data_mutate_batch", { items, replaces })).plan;
  const steps = page.getByRole("region", { name: "Steps" });
  async function expectNames(...phrases: RegExp[]) {
    for (const phrase of phrases) await expect(steps).toContainText(phrase);
    const fields = /^(Assignee|Status|Project|Tracker|Priority|Author|User|Issue|Activity|From|To|Custom fields)$/;
    const values = await steps.locator("dt").filter({ hasText: fields }).locator("+ dd").allInnerTexts();
    expect(values).not.toEqual([]);
    expect(values.filter((value) => /(?<!(report|Step) )\b\d/.test(value))).toEqual([]);
  }
  async function approve() {
    await page.getByRole("button", { name: /^Approve/ }).click();
    await expect(page.getByText(APPLIED)).toBeVisible({ timeout: 120_000 });
  }

  const client = await connectMcp(agent);
  const overMcp = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
  const counted = await overMcp("data_aggregate", { resource: "redmine.issue", group_by: "assigned_to_id" });
  expect(counted.length).toBeLessThan(1_000);
  expect(JSON.parse(counted)).toMatchObject({
    groups: [
      { value: people.ann, label: "Ann Lee", count: 29 },
      { value: null, count: 1 },
    ],
    complete: true,
  });
  const toBo = { assigned_to_id: people.bo, notes: NOTE };
  const where = { filter: { assigned_to_id: people.ann } };
  const allOfAnns = { resource: "redmine.issue", operation: "update", where, input: toBo };
  const { plan: reassignment } = JSON.parse(await overMcp("data_mutate_batch", { items: [allOfAnns] }));
  expect(reassignment.counts).toEqual({ pending: 29 });
  await client.close();

  const handOver = await propose(
    [
      allOfAnns,
      update(30, toBo),
      update(1, { status_id: IN_PROGRESS, custom_fields: [{ id: CUSTOMER, value: "Initech" }] }),
      create("time_entry", { issue_id: 2, activity_id: DEVELOPMENT, hours: 1.5, spent_on: "2026-03-02" }),
    ],
    reassignment.id,
  );
  const launch = await propose([
    create("project", { name: "Spring launch", identifier: "spring" }),
    create("issue", { project_id: made(0), subject: "Write the copy" }),
    create("issue", { project_id: made(0), subject: "Publish the page" }),
    create("link", { relation_type: "blocks", issue_to_id: made(2) }, { issue: made(1) }),
  ]);
  await openAs(page, handOver.review_url, REVIEWER);
  const handOverNames = [/Ann Lee.*Bo Lee/, /New.*In Progress/, /Customer: .*Globex.*Initech/, /Activity.*Development/];
  await expectNames(...handOverNames, /Issue.*Checkout report 2/);
  await expect(steps).not.toContainText("North");
  await approve();
  await expectNames(...handOverNames);
  await page.goto(launch.review_url);
  await expectNames(
    /Project.*Spring launch from Step 1/,
    /in the new issue “Write the copy”/,
    /To.*Publish the page from Step 3/,
  );
  await approve();
  await expect(page.getByRole("link", { name: "Open in Redmine" }).first()).toHaveAttribute(
    "href",
    `${redmine.url}/projects/spring`,
  );

  const after = await stateOf(redmine);
  expect(after.issues.slice(0, 30).map((issue) => issue.assigned_to.name)).toEqual(ISSUES.map(() => "Bo Lee"));
  expect(after.issues[0]).toMatchObject({
    status: { name: "In Progress" },
    custom_fields: [{ value: "Initech" }, { value: "North" }],
  });
  const byWanda = { name: "Wanda Writer" };
  expect(after.time).toMatchObject([{ hours: 1.5, issue: { id: 2 }, user: byWanda }]);
  const linked = { project: { name: "Spring launch" }, author: byWanda, relations: [{ relation_type: "blocks" }] };
  expect(after.issues.slice(30)).toMatchObject([linked, linked]);
  const historyOf = async (id) => (await redmine.api("GET", `/issues/${id}.json?include=journals`)).issue.journals;
  for (const id of [2, 30]) expect(await historyOf(id)).toMatchObject([{ notes: NOTE, user: byWanda }]);

  await page.setViewportSize({ ...PHONE, height });
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(steps).toContainText("Delete Project");
  await expectNames(/Author.*Wanda Writer/);
  await approve();
  await page.goto(handOver.review_url);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByRole("dialog", { name: "30 Steps cannot be undone in full" })).toBeVisible({
    timeout: 60_000,
  });
  await page.getByRole("link", { name: "Review the new Plan" }).click();
  await expectNames(/Bo Lee.*Ann Lee/);
  await expectNoOverflow(page);
  await approve();
  expect(await stateOf(redmine)).toEqual(before);
  expect((await tenant.owner.get("/attention")).steps).toEqual([]);

  // With Bo's key, Redmine would ignore the header and write as Bo.
  await applyExample(tenant, redmine.url, (await redmine.api("GET", `/users/${people.bo}.json`)).user.api_key);
  await expect(propose([update(1, { subject: "Not by Bo" })])).rejects.toMatchObject({
    code: "forbidden",
    detail: expect.stringContaining("ignores the header X-Redmine-Switch-User"),
  });
});
