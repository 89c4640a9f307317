import { proposeBatch, reviewOf, update } from "@/tests/server/review/helpers";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";
import { expectNoOverflow, PHONE } from "./support/layout";

test("an agent is stopped after 200 bad writes, and all are undone but for a record that a person has edited", async ({
  page,
  tenant,
  notes,
}) => {
  const ids = [];
  for (let at = 0; at < 100; at++)
    ids.push((await notes.direct.post("/notes", { title: `Note ${at}` }, { "x-acting-user": "writer" })).data.id);
  const titles = () => Promise.all(ids.map(async (id) => (await notes.direct.get(`/notes/${id}`)).data.title));
  const before = await titles();

  // Each note is written twice: first under a rule, and then by a vote.
  await tenant.apply({
    rules: [{ name: "tidy", connections: ["*"], when: "input.title == 'Bad'", outcome: "approve" }],
  });
  for (const title of ["Bad", "Worse"]) {
    const plans = [];
    for (let at = 0; at < 100; at += 10)
      plans.push(
        await proposeBatch(
          notes,
          ids.slice(at, at + 10).map((id) => update(id, { title })),
        ),
      );
    for (const plan of plans) if (plan.approval === "awaiting") await tenant.approve(plan);
    for (const plan of plans) await notes.agent.ended(plan);
  }
  const open = await notes.proposeUpdate(1, { title: "Worst" });
  await notes.direct.send("PATCH", `/notes/${ids[42]}`, { title: "A person's" });

  await openAs(page, `/t/${tenant.slug}/agents/assistant`);
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click({ timeout: 60_000 });
  const rows = page.getByRole("list", { name: "Plans that wrote" }).locator("> li");
  await press("Stop and undo");
  await press("Stop");
  await expect(page.getByText("Stopped assistant, and cancelled 1 open Plan.", { exact: true })).toBeVisible();
  await expect(page.getByRole("heading", { name: "200 writes in 20 Plans" })).toBeVisible();
  await expect(rows.filter({ hasText: "approved by the rule “tidy”" })).toHaveCount(10);
  await expect(rows.filter({ hasText: "approved by owner@" })).toHaveCount(10);
  await page.getByLabel("Written since").fill("2999-01-01T00:00");
  await expect(page.getByText("No writes since then")).toBeVisible();
  await page.getByLabel("Written since").fill("2020-01-01T00:00");
  await press("Make Undo Plans");
  await press("Review 20 Undo Plans");
  await expect(page.getByRole("dialog").locator("ins")).toHaveCount(198);
  await press("Approve 20 Plans");

  await expect(rows.filter({ hasText: "Completed" })).toHaveCount(20, { timeout: 90_000 });
  expect(await titles()).toEqual(before.with(42, "A person's"));
  await expect(rows.filter({ hasText: "10 written, 9 undone" })).toHaveText(Array(2).fill(/Note 42|A person's|Bad/));
  await expect(page.getByText("Its record has changed since")).toHaveCount(2);
  await expect(page.getByRole("button", { name: /Undo Plans/ })).toHaveCount(0);
  expect((await reviewOf(tenant.owner, open)).approval).toBe("cancelled");
  await expect(notes.proposeUpdate(1, { title: "Again" })).rejects.toMatchObject({ code: "unavailable" });
  await expectAccessible(page);
  await page.setViewportSize(PHONE);
  await expectNoOverflow(page);
});
