import { text } from "node:stream/consumers";
import { carryOut } from "@/tests/server/review/helpers";
import { expectAccessible, openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

test("the audit log leads from a Plan to its record and back, and exports what it shows", async ({
  page,
  tenant,
  notes,
}) => {
  await notes.agent.call("data_detail", { resource: "notes.note", id: "1" });
  await notes.agent.call("data_detail", { resource: "notes.note", id: "2" });
  const plan = await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "A" }));
  await openAs(page, plan.review_url);
  await page.getByRole("link", { name: "Events" }).click();
  await page.getByLabel("Type of event").selectOption("All but calls");
  const events = page.getByRole("list", { name: "Events" }).getByRole("listitem");
  const story = [
    /Plan ended/,
    /Step ended.*Succeeded/,
    /Step sent/,
    /Plan approved/,
    new RegExp(`Vote cast note.update.*${plan.id.slice(-6)}.*owner@example.com`),
    /Plan proposed/,
  ];
  await expect(events).toHaveText(story);

  await page.getByRole("button", { name: "Step ended" }).click();
  await expect(page.getByRole("link", { name: "Open the Plan" })).toHaveAttribute(
    "href",
    new URL(plan.review_url).pathname,
  );
  await expectAccessible(page);
  await page.getByRole("button", { name: "Only events of this Record" }).click();
  await page.getByRole("button", { name: "Remove the filter by Plan" }).click();
  await page.getByLabel("Type of event").selectOption("All events");
  await page.reload();
  await expect(events).toHaveText([...story, /note.detail #1/]);

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("menuitem", { name: "JSON Lines" }).click();
  const lines = (await text(await (await download).createReadStream())).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).type)).toEqual([
    "plan.ended",
    "step.ended",
    "step.marked",
    "plan.approved",
    "plan.decided",
    "plan.proposed",
    "call",
  ]);

  await page.getByLabel("To", { exact: true }).fill("2020-01-01");
  await expect(page.getByText("No event matches")).toBeVisible();

  await page.getByRole("button", { name: "Verify" }).click();
  const { events: links, head } = await tenant.owner.get("/audit/verify");
  await expect(page.getByRole("dialog")).toContainText(`The chain of ${links} events is intact`);
  await expect(page.getByRole("dialog")).toContainText(head);
});

test("a Plan's last event reads Failed only if a Step did", async ({ page, tenant, notes }) => {
  notes.app.intercept({ method: "PATCH" }, ({ respond }) => respond({ status: 422, body: { error: "No" } }));
  await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "A" }));
  await tenant.decide("reject", await notes.proposeUpdate(2, { title: "B" }));
  await openAs(page, `/t/${tenant.slug}/audit?type=plan.ended`);
  const events = page.getByRole("list", { name: "Events" }).getByRole("listitem");
  await expect(events).toHaveText([/Plan ended.*Nothing written/, /Plan ended.*Failed/]);
});

test("the overview charts outcomes, decisions and errors", async ({ page, tenant, notes }) => {
  await carryOut(tenant, notes, await notes.proposeUpdate(1, { title: "A" }));
  await tenant.decide("reject", await notes.proposeUpdate(2, { title: "B" }));
  await notes.agent.send("POST", "/tools/data_detail", { resource: "notes.note", id: "999" });
  await openAs(page, `/t/${tenant.slug}/overview`);
  for (const period of ["Last 24 hours", "Last 90 days"]) {
    await page.getByLabel("Period").selectOption(period);
    await expect(page.getByRole("definition")).toHaveText(["2", "2", "0", "< 1 min"]);
    const legends = page.getByRole("figure").getByRole("list");
    await expect(legends).toHaveText([
      /Completed 1.*Rejected 1/,
      /decided 2/,
      /Answered 2Errors 1/,
      /Succeeded 1Errors 0/,
    ]);
  }
});

test("a Run's page says what a list read, and leads from a refused call to its cause", async ({
  page,
  tenant,
  notes,
}) => {
  await notes.agent.call("data_query", { resource: "notes.note", filter: { status: "draft" } });
  const statements = [{ effect: "allow", connections: ["*"], operations: ["note.list"] }];
  await tenant.apply({ policies: [{ name: "notes-access", statements }] });
  await expect(notes.proposeUpdate(1, { title: "A" })).rejects.toMatchObject({ code: "forbidden" });
  const [run] = (await tenant.owner.get("/runs")).runs;
  await openAs(page, `${tenant.url}/t/${tenant.slug}/runs/${run.id}`);

  await expect(page.getByText(/^Listed \d+ records, filtered by status: \d/)).toBeVisible();
  await expect(page.getByText("Refused on notes.note. Check: The agent's Policies.")).toBeVisible();
  await page.getByRole("link", { name: "Why?" }).click();
  await expect(page.getByRole("status").filter({ hasText: "Refused" })).toContainText("allows note.update");
});
