import { readdirSync } from "node:fs";
import { basename, dirname, posix, sep } from "node:path";
import { DEMO } from "@/lib/cli/demo/configuration";
import { Client } from "@/tests/support/client";
import { serve } from "@/tests/support/command";
import { quickestStorage } from "@/tests/support/storage";
import { accessibilityFaults, openAs } from "./support/browser";
import { test as base, expect } from "./support/fixtures";
import { excessWidth, PHONE } from "./support/layout";

/** Every page of the console, as its folder names it: `/t/[slug]/plans/[id]`. */
const ROUTES = readdirSync("app", { recursive: true })
  .filter((file) => basename(file) === "page.tsx")
  .map((file) => posix.join("/", ...dirname(file).split(sep)))
  .sort();
const REDIRECTS = ["/", "/t/[slug]"];

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async demo({}, use) {
    const storage = await quickestStorage();
    const server = await serve(storage, { flags: ["--demo"] });
    await use(server);
    await server.stop();
    storage.remove();
  },
  // The demo is a server of its own.
  baseURL: undefined,
});

/** What follows a route's address, for the pages that would otherwise have little to show. */
async function samplesOf(page, url) {
  const tenant = `${url}/api/v1/tenants/${DEMO.tenant}`;
  const ask = async (path, data) => {
    const method = data ? "POST" : "GET";
    const answer = await page.request.fetch(tenant + path, { method, data, headers: { origin: url } });
    await expect(answer).toBeOK();
    return answer.json();
  };
  const { plans } = await ask("/plans");
  const planOf = (test) => plans.find(test).id;
  const redirect_uri = `${url}/api/health`;
  const { client_id } = await new Client(url).post("/api/oauth/register", { redirect_uris: [redirect_uri] });
  const consent = { client_id, redirect_uri, code_challenge: "c".repeat(43), code_challenge_method: "S256" };
  const at = `/t/${DEMO.tenant}`;
  return {
    "/authorize": [`/authorize?response_type=code&${new URLSearchParams(consent)}`],
    "/connect-link": [(await ask("/connections/notes/connect-links", {})).url],
    "/invitation": [(await ask("/invitations", { email: DEMO.editor })).url],
    "/t/[slug]/agents/[name]": [`${at}/agents/assistant`],
    "/t/[slug]/apps/[key]": [`${at}/apps/notes`],
    "/t/[slug]/apps/[key]/[resource]": [`${at}/apps/notes/note`],
    "/t/[slug]/connections/[name]": [`${at}/connections/notes`],
    "/t/[slug]/plans/[id]": [
      plans[0].id,
      planOf(({ totals }) => totals.update > 5),
      planOf(({ counts }) => counts.stale),
    ].map((id) => `${at}/plans/${id}`),
    "/t/[slug]/runs/[id]": [`${at}/runs/${(await ask("/runs")).runs[0].id}`],
  };
}

const loading = (page) => page.getByRole("status", { name: "Loading" });

test("every page is accessible in both themes, and fits a phone", async ({ page, demo }) => {
  test.setTimeout(400_000);
  const desktop = page.viewportSize();
  const faults = [];
  async function check(address) {
    await page.setViewportSize(desktop);
    await page.goto(new URL(address, demo.url).href);
    await expect(page.getByRole("heading", { level: 1 }).filter({ hasNotText: /…$/ })).toBeVisible();
    await expect(loading(page)).toHaveCount(0);
    const found = await accessibilityFaults(page);
    await page.setViewportSize(PHONE);
    const excess = await excessWidth(page);
    if (excess > 0) found.push(`${excess} px too wide for a phone`);
    faults.push(...found.map((fault) => `${address}: ${fault}`));
  }

  await check("/sign-in");
  await openAs(page, demo.url, DEMO.owner, DEMO.password);
  const samples = await samplesOf(page, demo.url);
  for (const route of ROUTES.filter((each) => ![...REDIRECTS, "/sign-in"].includes(each))) {
    for (const address of samples[route] ?? [route.replace("[slug]", DEMO.tenant)]) {
      expect(address, "A page with a parameter needs a sample").not.toContain("[");
      await check(address);
    }
  }
  await check("/no-such-page");
  expect(faults).toEqual([]);
});

base("every page of a tenant shows that it is loading, and why it could not", async ({ page, tenant }) => {
  const detail = "The sample fault.";
  let answered: Promise<void>;
  let answer: () => void;
  await openAs(page, `/t/${tenant.slug}/plans`);
  await page.route(`**/api/v1/tenants/${tenant.slug}/**`, async (route) => {
    await answered;
    const body = JSON.stringify({ status: 409, code: "unavailable", detail });
    await route.fulfill({ status: 409, contentType: "application/problem+json", body });
  });

  const startEmpty = ["/t/[slug]/connect", "/t/[slug]/configuration"];
  for (const route of ROUTES.filter((each) => each.startsWith("/t/[slug]/") && !startEmpty.includes(each))) {
    answered = new Promise((resolve) => {
      answer = resolve;
    });
    await page.goto(route.replace("[slug]", tenant.slug).replaceAll(/\[\w+]/g, "sample"));
    const main = page.getByRole("main");
    await expect.soft(loading(main).first(), route).toBeVisible({ timeout: 10_000 });
    answer();
    await expect
      .soft(main.getByRole("alert").filter({ hasText: detail }).first(), route)
      .toBeVisible({ timeout: 10_000 });
  }
});
