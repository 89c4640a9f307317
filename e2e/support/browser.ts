import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { OWNER, PASSWORD } from "@/tests/support/tenant";

/** Opens a page of the console, signed in by the requests that the form makes. This spares a page load. */
export async function openAs(page: Page, address: string, email = OWNER, password = PASSWORD): Promise<void> {
  const auth = `${URL.canParse(address) ? new URL(address).origin : ""}/api/auth`;
  const { csrfToken } = await (await page.request.get(`${auth}/csrf`)).json();
  const form = { csrfToken, email, password, json: "true" };
  await expect(await page.request.post(`${auth}/callback/credentials`, { form })).toBeOK();
  await page.goto(address);
}

/** Opens a page of the console as a person does, through the sign-in form. */
export async function signInTo(page: Page, address: string, email = OWNER, password = PASSWORD): Promise<void> {
  await page.goto(address);
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
  await page.waitForURL(({ pathname }) => pathname !== "/sign-in");
}

const AXE = readFileSync("node_modules/axe-core/axe.min.js", "utf8");

/** A theme changes only colours. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

/** Runs in the page, so that only the faults come back. Without `only`, all rules run. */
async function findFaults(only?: string[]): Promise<string[]> {
  // Colours that are still changing would be measured half way.
  const isChanging = (one) => one.effect?.getComputedTiming().endTime !== Number.POSITIVE_INFINITY;
  while (document.getAnimations().some(isChanging)) await new Promise(requestAnimationFrame);
  const { violations } = await window.axe.run({ resultTypes: ["violations"], runOnly: only });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

/** The serious faults that axe finds in the page as it is now, dark and light. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  const faults: string[] = [];
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const found = await page.evaluate(findFaults, colorScheme === "dark" ? COLOUR_RULES : undefined);
    faults.push(...found.map((fault) => `${colorScheme}, ${fault}`));
  }
  return faults;
}

/** For what only an action brings up, such as a dialog. `pages.spec.ts` checks every page as it opens. */
export async function expectAccessible(page: Page): Promise<void> {
  expect(await accessibilityFaults(page)).toEqual([]);
}
