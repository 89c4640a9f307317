import { chromium, expect } from "@playwright/test";
import { planOf } from "@/bench/support/api";
import { atMost, type Measure, median, shown, timed, times } from "@/bench/support/bench";
import { Gateway, OWNER } from "@/bench/support/gateway";
import { startScript } from "@/bench/support/program";
import { retitle, thingsConfiguration } from "@/bench/support/things";
import { findChromium } from "@/tests/support/programs";

const STEPS = 1_000;

/** From opening the review link, in a browser with an empty cache, until the diff shows and the Plan can be approved. */
export const review: Measure = async (bench) => {
  const app = await startScript(bench, "app");
  const gateway = await Gateway.start(bench, thingsConfiguration(app.url));
  const items = times(STEPS, (at) => retitle(at + 1, `A title of its own for ${at + 1}`));
  const plan = await planOf(await gateway.agent(), "data_mutate_batch", { items });
  const browser = await chromium.launch({ executablePath: findChromium() ?? undefined });
  bench.defer(() => browser.close());

  const signingIn = await browser.newPage();
  await signingIn.goto(`${gateway.program.url}/sign-in`);
  await signingIn.getByLabel("Email").fill(OWNER.email);
  await signingIn.getByLabel("Password").fill(OWNER.password);
  await signingIn.getByRole("button", { name: "Sign in", exact: true }).click();
  await signingIn.waitForURL(({ pathname }) => pathname !== "/sign-in");
  const storageState = await signingIn.context().storageState();
  await signingIn.close();

  const ms: number[] = [];
  while (ms.length < (bench.quick ? 3 : 7)) {
    const page = await browser.newPage({ storageState, viewport: { width: 1280, height: 800 } });
    ms.push(
      await timed(async () => {
        await page.goto(plan.review_url, { waitUntil: "commit" });
        await page.waitForFunction(() =>
          ["Approve all 1,000", "Thing 1"].every((text) => document.querySelector("main")?.textContent.includes(text)),
        );
      }),
    );
    await expect(page.getByRole("button", { name: "Approve all 1,000" })).toBeEnabled();
    await page.close();
  }
  const value = `median ${shown(median(ms))} ms, slowest ${shown(Math.max(...ms))} ms`;
  return [{ what: `The review page of ${shown(STEPS)} Steps`, value, target: atMost(1_500, median(ms)) }];
};
