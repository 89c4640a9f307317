import { carryOut, proposeBatch, update } from "@/tests/server/review/helpers";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

const savedRules = async (tenant) => (await tenant.owner.get("/rules")).rules.map((rule) => rule.definition);

test("a rule is checked as it is typed, replayed, and in force only once it is saved", async ({
  page,
  tenant,
  notes,
}) => {
  await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "Good" }));
  await tenant.decide("reject", await notes.proposeUpdate(2, { title: "<b>Bad</b>" }));
  await openAs(page, `/t/${tenant.slug}/rules`);
  await page.getByRole("button", { name: "Add a rule" }).click();
  const form = page.getByRole("dialog");
  const condition = form.getByLabel("Condition", { exact: true });
  await form.getByLabel("Name").fill("short-titles");
  await form.getByLabel("Outcome").selectOption("approve");
  await expect(form.getByText("must name its Connections")).toBeVisible();
  await expect(form.getByLabel("Budget")).toHaveValue("100");
  await form.getByLabel("Budget").fill("2");
  const budget = { steps: 2, per_seconds: 86_400 };
  await form.getByLabel("Connections").fill(`${tenant.crn("notes")},`);

  await condition.fill("size(input.title) <");
  await expect(condition).toHaveAccessibleDescription(/Not a valid CEL condition/);
  await form.getByRole("button", { name: "Put in the draft" }).click();
  await condition.fill("size(input.titel) < 20");
  await expect(form.getByText('Did you mean "title"?')).toBeVisible();
  await expectAccessible(page);
  const when = "has(input.title) && size(input.title) < 20";
  await condition.fill(when);
  await expect(form.getByText("would have approved 2, of which people rejected 1")).toBeVisible();
  await form.getByRole("button", { name: "Put in the draft" }).click();

  await expect(page.getByRole("list", { name: "Where people decided otherwise" })).toContainText(
    "input.title <b>Bad</b>",
  );
  expect(await savedRules(tenant)).toEqual([]);
  await page.getByRole("button", { name: "Save the rules" }).click();
  await expect(page.getByText("Not in effect yet")).toBeHidden();
  expect(await savedRules(tenant)).toEqual([
    { name: "short-titles", connections: [tenant.crn("notes")], when, outcome: "approve", budget },
  ]);
  expect((await notes.proposeUpdate(3, { title: "Short" })).approval).toBe("approved");
  await page.goto((await proposeBatch(notes, [update(1, { title: "A" }), update(2, { title: "B" })])).review_url);
  await expect(page.getByText("its budget was 2 Steps in any day. This Plan needed 2, and 1 had been")).toBeVisible();
});

test("editing and ordering rules loses nothing, not even what someone else saves meanwhile", async ({
  page,
  tenant,
  notes: _,
}) => {
  const two = {
    name: "two",
    operations: ["note.reject"],
    when: "record.status == 'submitted'",
    outcome: "review",
    approvals: 2,
    approvers: { roles: ["approver", "owner"] },
    exclude_principal: true,
    private: true,
    expires_after_seconds: 5400,
  };
  const never = { name: "never", outcome: "reject" };
  await tenant.apply({ rules: [never, two] });
  await openAs(page, `/t/${tenant.slug}/rules`);
  await page.getByRole("button", { name: "Edit two" }).click();
  await page.getByLabel("Approvals").fill("3");
  await page.getByRole("button", { name: "Put in the draft" }).click();
  await page.getByRole("button", { name: "Move two up" }).click();

  await tenant.apply({ rules: [never] });
  await page.getByRole("button", { name: "Save the rules" }).click();
  await expect(page.getByText("Someone else has changed the rules")).toBeVisible();
  expect(await savedRules(tenant)).toEqual([never]);
  await page.getByRole("button", { name: "Save the rules" }).click();
  await expect.poll(() => savedRules(tenant)).toEqual([{ ...two, approvals: 3 }, never]);
});
