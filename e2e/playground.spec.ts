import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { EDITOR, WRITER } from "@/tests/support/notes";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

const run = promisify(execFile);

test("a read from the form gives the same records as its curl command and its SDK code", async ({
  page,
  tenant,
  notes,
}) => {
  const title = `It's "$(quoted)" \`here\``;
  await notes.direct.send("PATCH", "/notes/2", { title });
  await openAs(page, `/t/${tenant.slug}/apps/notes/note`);
  await page.getByRole("link", { name: "Try it" }).click();
  await page.getByLabel("Acting for").selectOption(WRITER);
  await page.getByLabel("filter.status").selectOption("draft");
  await page.getByLabel("search", { exact: true }).fill(title);
  await page.getByLabel("fields", { exact: true }).fill("titel");
  await page.getByRole("button", { name: "Call" }).click();
  await expect(page.getByLabel("fields", { exact: true })).toHaveAccessibleDescription(/Did you mean "title"/);
  await expectAccessible(page);

  await page.getByLabel("fields", { exact: true }).fill("title");
  await page.keyboard.press("Enter");
  await expect(page.getByText("200 OK")).toBeVisible();
  const shown = async (tab) => {
    await page.getByRole("tab", { name: tab }).click();
    return page.getByRole("tabpanel", { name: tab }).locator("pre").innerText();
  };
  const expected = { records: [{ id: 2, title }], next_cursor: null, total: 1 };
  expect(JSON.parse(await shown("Answer"))).toEqual(expected);
  const options = {
    cwd: resolve(import.meta.dirname, ".."),
    env: { PATH: process.env.PATH, COUNTERSIGN_AGENT_TOKEN: notes.agent.token },
  };
  expect(JSON.parse((await run("sh", ["-c", await shown("curl")], options)).stdout)).toEqual(expected);
  const code = (await shown("SDK")).replace("console.log(result)", "console.log(JSON.stringify(result))");
  expect(JSON.parse((await run(process.execPath, ["--input-type=module", "-e", code], options)).stdout)).toEqual(
    expected,
  );

  await page.getByLabel("Acting for").selectOption(EDITOR);
  await expect(page.getByText("No call yet")).toBeVisible();
  const json = page.getByLabel("Arguments as JSON");
  await page.getByLabel("Edit as JSON").check();
  await json.fill('{"resource": "notes.note",');
  await page.getByRole("button", { name: "Call" }).click();
  await expect(json).toHaveAccessibleDescription(/not valid JSON/);
  await json.fill('{"resource": "notes.note", "unheard_of": 1}');
  await page.getByLabel("Edit as JSON").click();
  await expect(json).toHaveAccessibleDescription(/stays as JSON/);
  await json.fill('{"resource": "notes.note", "filter": {"status": "approved"}, "limit": 3}');
  await page.getByLabel("Edit as JSON").uncheck();
  await expect(page.getByLabel("filter.status")).toHaveValue('"approved"');
  await expect(page.getByLabel("limit")).toHaveValue("3");
});

test("a write makes an ordinary Plan, and a member without the right acts only for themselves", async ({
  page,
  tenant,
  notes,
}) => {
  await tenant.apply({
    members: [{ email: WRITER, roles: ["note-taker", "developer"], attributes: { login: "writer" } }],
  });
  await tenant.join(WRITER);
  await openAs(page, `/t/${tenant.slug}/playground`, WRITER);
  await expect(page.getByLabel("Acting for").getByRole("option")).toHaveText([WRITER]);
  await page.getByLabel("Tool", { exact: true }).selectOption("data_mutate");
  await page.getByLabel("resource required").fill("notes.note");
  await page.getByLabel("operation required").selectOption("update");
  await page.getByLabel("input.title").fill("007");
  await page.getByLabel("input.tags").fill('["a"]');
  await page.getByLabel("id required").fill("1");
  await page.getByRole("button", { name: "Call" }).click();
  await expect(page.getByText("This Plan waits in the queue")).toBeVisible();
  await expectAccessible(page);

  const [{ id }] = (await notes.agent.call("plan_list")).plans;
  const { plan } = await notes.agent.call("plan_status", { plan_id: id });
  expect(plan).toMatchObject({
    agent: "assistant",
    principal: WRITER,
    steps: [{ input: { title: "007", tags: ["a"] } }],
  });
  expect(notes.app.writes()).toEqual([]);
  await page.getByRole("link", { name: "Open the Plan" }).click();
  await expect(page).toHaveURL(plan.review_url);
});
