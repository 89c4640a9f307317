import { proposeBatch, update } from "@/tests/server/review/helpers";
import { openAs } from "./support/browser";
import { expect, test } from "./support/fixtures";

const markup = (word) => `<img src=x onerror=alert(1) data-injected><b>${word}</b>`;

test("markup in a title, a reason, a comment or an App's error is text on every page that shows it", async ({
  page,
  tenant,
  notes,
}) => {
  await notes.direct.send("PATCH", "/notes/1", { title: markup("title") });
  await notes.agent.send("POST", "/tools/data_detail", { resource: "notes.note", id: markup("id") });
  const plan = await proposeBatch(notes, [update(1, { title: markup("input") })], { reason: markup("reason") });
  const base = `/t/${tenant.slug}`;
  async function expectAsText(...words) {
    for (const word of words) await expect(page.locator("body")).toContainText(markup(word));
    await expect(page.locator("[data-injected]")).toHaveCount(0);
  }

  await openAs(page, `${base}/plans`);
  await expectAsText("title");
  await page.keyboard.press("j");
  await expectAsText("reason", "input");
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("dialog")).toContainText(markup("title"));

  notes.app.intercept({ method: "PATCH" }, ({ respond }) =>
    respond({ status: 500, body: { message: markup("error") } }),
  );
  await tenant.decide("approve", plan, tenant.owner, markup("comment"));
  await page.goto(plan.review_url);
  await expectAsText("title", "input", "reason", "comment", "error");
  await page.goto(`${base}/attention`);
  await expectAsText("title");
  await page.keyboard.press("j");
  await expectAsText("title", "error");
  await page.goto(`${base}/audit?record=${encodeURIComponent(markup("id"))}`);
  await expect(page.getByRole("list", { name: "Events" })).toContainText(markup("id"));
  await expectAsText("id");
});

test("the browser refuses scripts that a page did not bring, and no page can be framed", async ({
  browser,
  tenant,
}) => {
  // A page of its own, because the usual one fails a test on any breach of the policy.
  const page = await browser.newPage();
  const address = `${tenant.url}/t/${tenant.slug}/plans`;
  await openAs(page, address);
  const policyOf = async () => (await page.request.get(address)).headers()["content-security-policy"];
  expect(await policyOf()).not.toBe(await policyOf());
  expect(await policyOf()).not.toMatch(/script-src[^;]*unsafe/);

  const refused = await page.evaluate(() => {
    const seen = new Set();
    return new Promise((done) => {
      document.addEventListener(
        "securitypolicyviolation",
        ({ effectiveDirective }) => seen.add(effectiveDirective).size === 2 && done([...seen].sort()),
      );
      document.body.insertAdjacentHTML(
        "beforeend",
        `<img src="data:," onerror="document.title = 'ran'"><style>body { display: none }</style>`,
      );
    });
  });
  expect(refused).toEqual(["script-src-attr", "style-src-elem"]);
  expect(await page.title()).not.toBe("ran");

  // The health check is no page, so nothing but the framed page's own policy stands in the way.
  await page.goto(`${tenant.url}/api/health`);
  const complaint = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors 'none'"));
  await page.evaluate((src) => document.body.append(Object.assign(document.createElement("iframe"), { src })), address);
  await complaint;
  await page.close();
});
