import { comment, create, proposeBatch, update } from "@/tests/server/review/helpers";
import { APPROVER } from "@/tests/support/notes";
import { OWNER } from "@/tests/support/tenant";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

const stepsOf = (page) => page.getByRole("region", { name: "Steps" }).getByRole("listitem");
const button = (page, name) => page.getByRole("button", { name });

test.describe("in Korean", () => {
  test.use({ locale: "ko" });

  test("a diff shows words, items and hidden characters under their labels, and warns of what has changed", async ({
    page,
    tenant: _,
    notes,
  }) => {
    const { data: note } = await notes.direct.get("/notes/1");
    const input = {
      title: "Invoice \u202Efdp.exe",
      body: note.body.replace("38 minutes", "41 minutes"),
      tags: ["incident", "proxy"],
    };
    const plan = await proposeBatch(notes, [
      update(1, input),
      { resource: "notes.note", operation: "delete", id: "2" },
    ]);
    await notes.proposeUpdate(1, { private: true });
    await notes.direct.send("PATCH", "/notes/2", { title: "Wanted after all" });
    await openAs(page, plan.review_url);

    await expect(stepsOf(page)).toHaveText([
      /Delete Note.*has changed since the proposal.*Wanted after all/s,
      /Update Note.*Another open Plan also writes to this record/s,
    ]);
    const edit = stepsOf(page).last();
    await expect(edit.getByRole("term")).toHaveText(["제목", "본문", "Tags"]);
    await expect(edit.locator("del")).toHaveText(["Checkout outage review", "38", "− payments"]);
    await expect(edit.locator("ins")).toHaveText(["Invoice U+202Efdp.exe", "41", "+ proxy"]);
    await expect(edit.getByRole("link", { name: "Open in Notes" })).toHaveAttribute("href", note.web_url);
    await expectAccessible(page);
  });
});

test("an input is edited in a form, which keeps what was typed when it is refused", async ({
  page,
  tenant: _,
  notes,
}) => {
  const plan = await notes.proposeUpdate(1, {
    title: "A",
    body: "One\r\nTwo",
    attendees: [{ name: "Sales" }],
    tags: ["a", "b"],
  });
  await openAs(page, plan.review_url);
  await button(page, "Edit").click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Title", { exact: true }).fill("Better");
  await button(form, "Add to Attendees").click();
  await form.getByLabel("Name").last().fill("Support");
  await button(form, "Remove item 1 of Tags").click();
  await form.getByLabel("Tags, item 1").fill("Not A Tag");
  await form.getByLabel("Add a field").selectOption("Private");
  await button(form, "Save edit").click();

  await expect(form.getByLabel("Tags, item 1")).toHaveAttribute("aria-invalid", "true");
  await expect(form.getByLabel("Title", { exact: true })).toHaveValue("Better");
  await expectAccessible(page);
  await form.getByLabel("Tags, item 1").fill("c");
  await page.keyboard.press("Control+Enter");
  await expect(stepsOf(page).getByText("Edited", { exact: true })).toBeVisible();
  await expect(stepsOf(page).getByText("Before a reviewer edited it, the proposal was:")).toBeVisible();
  await button(page, "Approve").click();

  await notes.agent.ended(plan);
  expect(notes.app.writes().map(({ body }) => body)).toEqual([
    {
      title: "Better",
      body: "One\r\nTwo",
      attendees: [{ name: "Sales" }, { name: "Support" }],
      tags: ["c"],
      private: true,
    },
  ]);
});

test("two people on one Plan each see what the other did", async ({ page, browser, tenant, notes }) => {
  await tenant.apply({ rules: [{ name: "two", outcome: "review", approvals: 2 }] });
  await tenant.join(APPROVER);
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), update(2, { title: "B" })]);
  const other = await browser.newPage();
  await Promise.all([openAs(page, plan.review_url), openAs(other, plan.review_url, APPROVER)]);
  await expect(
    page.getByText(`The rule “two” needs 2 approvals. Can still decide: ${APPROVER}, ${OWNER}.`),
  ).toBeVisible();

  await page.getByLabel("Comment").fill("Fine by me.");
  await button(page, "Approve all 2").click();
  await expect(other.getByRole("list", { name: "Decisions" })).toContainText(
    `${OWNER} approved this just nowFine by me.`,
  );

  await other.getByRole("checkbox", { name: "Include Step 2" }).uncheck();
  await button(other, "Approve 1, leave out 1").click();
  await expect(page.getByText(`${APPROVER} revised this Plan while you were reading it`)).toBeVisible();
  await expect(button(page, "Approve 1, leave out 1")).toBeDisabled();
  await button(page, "Look again").click();
  await button(page, "Approve 1, leave out 1").click();
  await expect(other.getByText("The App has applied every approved Step.")).toBeVisible();
  expect(notes.app.writes()).toHaveLength(1);
  await other.close();
});

test("a decision is shown only once the server has it, and one that fails keeps the marks and the comment", async ({
  page,
  tenant: _,
  notes,
}) => {
  const plan = await proposeBatch(notes, [update(1, { title: "A" }), update(2, { title: "B" })]);
  await openAs(page, plan.review_url);
  await page.getByRole("checkbox", { name: "Include Step 1" }).uncheck();
  await page.getByLabel("Why Step 1 is left out").fill("Wrong note.");
  await page.reload();
  await page.getByLabel("Comment").fill("The rest is fine.");
  await page.route(/\/decision\b/, (route) => route.abort(), { times: 1 });
  await button(page, "Approve 1, leave out 1").click();
  await expect(page.getByText("The server did not answer.")).toBeVisible();
  await expect(page.getByText("Awaiting", { exact: true })).toBeVisible();

  await button(page, "Approve 1, leave out 1").click();
  expect(await notes.agent.ended(plan)).toMatchObject({
    decisions: [{ comment: "The rest is fine." }],
    steps: [{ status: "excluded", comment: "Wrong note." }, { status: "succeeded" }],
  });
});

test("a Plan shows its progress, and then is proposed again or undone", async ({ page, tenant: _, notes }) => {
  const plan = await proposeBatch(notes, [
    comment("1", "For good."),
    update(2, { title: "B" }),
    update(3, { title: "C" }),
  ]);
  const second = notes.app.hold({ method: "PATCH" });
  await openAs(page, plan.review_url);
  await button(page, "Approve all 3").click();
  await expect(page.getByText("1 of 3 Steps")).toBeVisible();
  await notes.direct.send("PATCH", "/notes/3", { title: "Changed meanwhile" });
  second.release();
  await expect(page.getByText("2 succeeded, 1 stale")).toBeVisible();

  await button(page, "Propose the rest again").click();
  // The Step's own diff, and then what someone changed since the first Plan.
  await expect(stepsOf(page).locator("del")).toHaveText(["Changed meanwhile", "Support backlog triage"]);
  await expect(stepsOf(page)).toContainText("Changed since");
  await page.getByRole("link", { name: "An earlier Plan" }).click();
  await expect(page.getByText("Proposed again in")).toBeVisible();
  await button(page, "Undo").click();
  await expect(page.getByRole("dialog", { name: "1 Step cannot be undone" })).toContainText("Step 1: For good.");
  await page.getByRole("link", { name: "Review the new Plan" }).click();
  await expect(stepsOf(page).locator("ins")).toHaveText(["Pricing page rewrite"]);
});

test("of 1,000 Steps only those in sight are drawn, and any can be reached and left out", async ({
  page,
  tenant: _,
  notes,
}) => {
  const items = Array.from({ length: 1000 }, (_, at) =>
    create(at === 700 ? { title: "Odd one" } : { title: "Weekly sync", tags: ["sync"] }),
  );
  const plan = await proposeBatch(notes, items);
  await openAs(page, plan.review_url);
  await expect(stepsOf(page).nth(1)).toContainText("Odd one");
  await expect(stepsOf(page).nth(2)).toContainText("999 records");

  const last = page.getByRole("checkbox", { name: "Include Step 1000:" });
  await expect(async () => {
    await page.keyboard.press("End");
    await expect(last).toBeInViewport({ timeout: 1000 });
  }).toPass({ timeout: 20_000 });
  expect(await stepsOf(page).count()).toBeLessThan(80);
  await last.uncheck();
  await expect(button(page, "Approve 999, leave out 1")).toBeVisible();

  await page.keyboard.press("f");
  await expect(stepsOf(page)).toHaveCount(2);
  await page.getByRole("checkbox", { name: "Include Create Note, 999 records" }).click();
  await button(page, "Approve 1, leave out 999").click();
  expect((await notes.agent.ended(plan)).counts).toEqual({ succeeded: 1, excluded: 999 });
});

test("an old link leads to the Plan that replaced it, and an open page stays where it is", async ({
  page,
  tenant: _,
  notes,
}) => {
  const old = await notes.proposeUpdate(1, { title: "Outage reveiw" });
  await openAs(page, old.review_url);
  await expect(button(page, "Approve")).toBeVisible();
  const plan = await notes.proposeUpdate(1, { title: "Outage review" }, { replaces: old.id });
  await expect(page.getByRole("link", { name: "Open the new Plan" })).toBeVisible();
  await expect(button(page, "Approve")).toBeHidden();

  await page.reload();
  await expect(page).toHaveURL(plan.review_url);
  const changed = page.getByRole("region", { name: "What changed" });
  await expect(changed.locator("del, ins")).toHaveText(["Outage reveiw", "Outage review"]);
  await expectAccessible(page);
  await changed.getByRole("link", { name: "an earlier Plan" }).click();
  await expect(page.getByText("The agent replaced this Plan")).toBeVisible();
});
