import { create, update } from "@/tests/server/review/helpers";
import { openChat } from "./support/chat-host";
import { expect, test } from "./support/fixtures";
import { PHONE } from "./support/layout";

const MARKUP = "<img src=x onerror=alert(1)><b>Bold</b>";

test("a chat's card shows the diff, opens the review page, and turns to completed by itself", async ({
  page,
  tenant,
  notes,
}) => {
  const chat = await openChat(page, notes.agent);
  const { title } = (await notes.direct.get("/notes/1")).data;
  const { card, plan } = await chat.call("data_mutate", { ...update(1, { title: MARKUP }), reason: MARKUP });

  await expect(card.getByRole("status")).toHaveText("Awaiting");
  await expect(card.getByRole("listitem")).toContainText("in Notes (notes)");
  await expect(card.getByRole("definition")).toHaveText(`${title}→${MARKUP}`);
  await expect(card.getByRole("blockquote")).toHaveText(MARKUP);
  await expect(card.getByRole("button")).toHaveText(["Review in Countersign"]);
  await card.getByRole("button").click();
  await expect.poll(() => chat.opened).toEqual([plan.review_url]);
  await card.getByRole("button").click();
  await expect(card.getByText("This chat did not open the page.")).toContainText(plan.review_url);

  await expect(card.getByRole("article")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await chat.setTheme("dark");
  await expect(card.getByRole("article")).toHaveCSS("background-color", "rgb(22, 23, 26)");
  expect(notes.app.writes()).toEqual([]);

  await tenant.approve(plan);
  await expect(card.getByRole("status")).toHaveText("Completed");
  await expect(card.getByText("The App has applied every approved Step.")).toBeVisible();
  expect(notes.app.writes()).toHaveLength(1);

  const refused = await chat.call("data_mutate", update(1, { colour: "red" }));
  await expect(refused.card.getByText("The proposal ended in an error.")).toBeVisible();

  const items = Array.from({ length: 30 }, (_, index) => create({ title: `Note ${index}`, body: "Text" }));
  const batch = await chat.call("data_mutate_batch", { items });
  await expect(batch.card.getByRole("listitem")).toHaveCount(25);
  await expect(batch.card.getByText("This card shows 25 of 30 Steps.")).toBeVisible();
  await page.setViewportSize(PHONE);
  await tenant.decide("reject", batch.plan, tenant.owner, "Too many.");
  await expect(batch.card.getByRole("status")).toHaveText("Rejected");
  await expect(batch.card.getByText("Too many.")).toBeVisible();
  expect(await batch.card.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);

  const revoke = () => tenant.owner.delete(`/tokens/${notes.agent.tokenId}`);
  const last = await chat.call("data_mutate", { resource: "notes.note", operation: "delete", id: "2" }, revoke);
  await expect(last.card.getByText("This card could not be brought up to date.")).toBeVisible();

  expect(new Set(chat.asked)).toEqual(new Set(["plan_status", "readResource"]));
  await chat.close();
});
