import { defineConfig } from "vitest/config";
import { NODE_FLAGS } from "./tests/support/node-flags.ts";
import { findGitea, findPostgres } from "./tests/support/programs.ts";

const root = import.meta.dirname;

const onEmbedded = { env: { TEST_DATABASE: "embedded" }, globalSetup: "tests/support/provide-embedded.ts" };
const onPostgres = { env: { TEST_DATABASE: "postgres" }, globalSetup: "tests/support/provide-postgres.ts" };
const hasPostgres = findPostgres() !== null;
const gitea = findGitea() ? ["gitea/**/*"] : [];

/** What `npm test` repeats on the embedded database. CI adds the main promises, and the tests that tell the two apart. */
const ON_BOTH = {
  "main-job": ["server/main-job"],
  promises: [
    "server/main-job",
    "server/process",
    "server/limits/clearing",
    "server/executor/crash",
    "server/executor/dedupe",
    "server/executor/audit-chain",
    "server/upgrade",
  ],
};
const serverOnEmbedded = (hasPostgres && ON_BOTH[process.env.TEST_ON_BOTH]) || ["server/**/*"];

function suite(name: string, files: string[], settings = {}) {
  const include = files.map((file) => `tests/${file}.test.ts`);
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
    // The first test of a worker also starts its server, and the machine may be busy.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    teardownTimeout: 60_000,
    // A larger young generation is collected less often.
    execArgv: [...NODE_FLAGS, "--min-semi-space-size=16"],
    expect: { poll: { timeout: 20_000 } },
    // A second run need not transform the source again.
    experimental: { fsModuleCache: true },
    // So that the files of one worker can share a server.
    isolate: false,
    // Tests often wait, so three workers fill two cores. Each holds a database of its own.
    maxWorkers: 3,
    // `npm test` says which suites are left out for want of a program.
    projects: [
      suite("unit", ["unit/**/*"]),
      suite("embedded", ["embedded/**/*", ...serverOnEmbedded, ...(hasPostgres ? [] : gitea)], onEmbedded),
      ...(hasPostgres ? [suite("postgres", ["postgres/**/*", "server/**/*", ...gitea], onPostgres)] : []),
    ],
  },
});
