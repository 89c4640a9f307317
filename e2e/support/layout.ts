import { expect, type Page } from "@playwright/test";

export const PHONE = { width: 390, height: 844 };

/** Nothing makes the page scroll sideways. What scrolls within itself, such as a wide table, may. */
export async function expectNoOverflow(page: Page): Promise<void> {
  const excess = () => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
  await expect.poll(excess, { message: `${page.url()} is wider than the screen`, timeout: 5000 }).toBe(0);
}
