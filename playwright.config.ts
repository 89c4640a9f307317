import { defineConfig } from "@playwright/test";
import { findChromium, findGitea } from "./tests/support/programs";

export default defineConfig({
  projects: [
    // `npm test` says when Gitea's are left out.
    { name: "console", testDir: "e2e", testIgnore: ["**/package/**", ...(findGitea() ? [] : ["**/gitea/**"])] },
    { name: "package", testDir: "e2e/package", fullyParallel: true, timeout: 600_000 },
  ],
  globalSetup: "./tests/support/provide-embedded.ts",
  forbidOnly: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    actionTimeout: 20_000,
    viewport: { width: 1280, height: 800 },
    launchOptions: { executablePath: findChromium() ?? undefined },
    screenshot: "only-on-failure",
  },
});
