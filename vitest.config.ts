import { defineConfig } from "vitest/config";
import { findGitea, findPostgres } from "./tests/support/programs.ts";

const root = import.meta.dirname;

const onEmbedded = { env: { TEST_DATABASE: "embedded" }, globalSetup: "tests/support/provide-blank-database.ts" };
const onPostgres = { env: { TEST_DATABASE: "postgres" }, globalSetup: "tests/support/provide-postgres.ts" };

function suite(name: string, folders: string[], settings = {}) {
  const include = folders.map((folder) => `tests/${folder}/**/*.test.ts`);
  return { extends: true as const, test: { name, include, ...settings } };
}

export default defineConfig({
  resolve: {
    alias: {
      "@": root,
      "countersign/kit": `${root}/lib/kit/index.ts`,
      "countersign/sdk/ai": `${root}/lib/sdk/ai.ts`,
      "countersign/sdk": `${root}/lib/sdk/index.ts`,
    },
  },
  test: {
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
    // So that the files of one worker can share a server.
    isolate: false,
    // Tests often wait, so three workers fill two cores. Each holds a database of its own.
    maxWorkers: 3,
    // `npm test` says which suites are left out for want of a program.
    projects: [
      suite("unit", ["unit"]),
      suite("embedded", ["server", "embedded"], onEmbedded),
      ...(findPostgres() ? [suite("postgres", ["server", "postgres"], onPostgres)] : []),
      ...(findGitea() ? [suite("gitea", ["gitea"], onEmbedded)] : []),
    ],
  },
});
