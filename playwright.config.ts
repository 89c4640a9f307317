import { defineConfig } from "@playwright/test";
import { findChromium, findGitea, findPostgres, findRedmine, findToolbox } from "./tests/support/programs";

// `npm test` says when these are left out.
const leftOut = [
  ...(findGitea() ? [] : ["**/gitea/**"]),
  ...(findRedmine() ? [] : ["**/redmine/**"]),
  ...(findToolbox() ? [] : ["**/toolbox/**"]),
];

/** Hundreds of writes to a real Gitea take minutes, so this is run before a release. */
const SLOW = "**/gitea/batch-review.spec.ts";

const LONG = ["**/redmine/*.spec.ts", "**/demo.spec.ts"];

export default defineConfig({
  projects: [
    // These start servers of their own. They go first, so that no worker is left with one at the end.
    { name: "long", testDir: "e2e", testMatch: LONG, testIgnore: leftOut },
    { name: "console", testDir: "e2e", testIgnore: ["**/package/**", SLOW, ...LONG, ...leftOut] },
    { name: "slow", testDir: "e2e", testMatch: SLOW },
    { name: "package", testDir: "e2e/package", fullyParallel: true, timeout: 600_000 },
  ],
  globalSetup: [
    "./tests/support/provide-embedded.ts",
    ...(findPostgres() ? ["./tests/support/provide-postgres.ts"] : []),
  ],
  forbidOnly: true,
  // Tests often wait, so three workers fill two cores.
  workers: 3,
  timeout: 300_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    actionTimeout: 20_000,
    reducedMotion: "reduce",
    viewport: { width: 1280, height: 800 },
    launchOptions: { executablePath: findChromium() ?? undefined },
    screenshot: "only-on-failure",
  },
});
