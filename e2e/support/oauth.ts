import type { Page } from "@playwright/test";
import { listen } from "@/tests/support/listen";
import { connectByOAuth, memoryProvider } from "@/tests/support/oauth";
import { signInTo } from "./browser";

interface Options {
  agent: string;
  /** The tenant's slug, where the member has several. */
  tenant?: string;
  /** Who signs in on the way. Left out, the page is signed in already. */
  email?: string;
  clientName?: string;
  /** Runs on the consent page, before Allow is pressed. */
  beforeAllowing?: () => Promise<void>;
}

/** Gives the official MCP client only the server's address, and consents in the browser, which it leaves on a blank page. */
export async function signInMcp(page: Page, url: string, options: Options) {
  const listener = await listen((_, response) => response.end("Signed in."));
  const callback = `${listener.url}/callback`;
  try {
    return await connectByOAuth(url, memoryProvider(callback, options.clientName), async ({ href }) => {
      await (options.email ? signInTo(page, href, options.email) : page.goto(href));
      if (options.tenant) await page.getByLabel("Tenant").selectOption(options.tenant);
      await page.getByLabel("Agent").selectOption(options.agent);
      await options.beforeAllowing?.();
      await page.getByRole("button", { name: "Allow" }).click();
      await page.waitForURL(`${callback}?**`);
      return page.url();
    });
  } finally {
    listener.close();
  }
}
