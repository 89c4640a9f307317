import { expect, type Page } from "@playwright/test";

export const PHONE = { width: 390, height: 844 };

/** By how much the page scrolls sideways, once it has been drawn. What scrolls within itself, such as a table, may. */
export function excessWidth(page: Page): Promise<number> {
  return page.evaluate(async () => {
    await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    return document.documentElement.scrollWidth - document.documentElement.clientWidth;
  });
}

export async function expectNoOverflow(page: Page): Promise<void> {
  const message = `${page.url()} is wider than the screen`;
  await expect.poll(() => excessWidth(page), { message, timeout: 5000 }).toBe(0);
}
