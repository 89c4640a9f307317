import { defineConfig } from "@playwright/test";
import { findChromium, findGitea } from "./tests/support/programs";

export default defineConfig({
  testDir: "e2e",
  // `npm test` says when these are left out.
  testIgnore: findGitea() ? [] : ["**/gitea/**"],
  globalSetup: "./tests/support/provide-blank-database.ts",
  forbidOnly: true,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 800 },
    launchOptions: { executablePath: findChromium() ?? undefined },
    screenshot: "only-on-failure",
  },
});
