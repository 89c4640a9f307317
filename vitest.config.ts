import { defineConfig } from "vitest/config";

const root = import.meta.dirname;

export default defineConfig({
  resolve: { alias: { "@": root, "countersign/kit": `${root}/lib/kit/index.ts` } },
  test: {
    testTimeout: 30_000,
    hookTimeout: 120_000,
    projects: [{ extends: true, test: { name: "unit", include: ["tests/unit/**/*.test.ts"] } }],
  },
});
