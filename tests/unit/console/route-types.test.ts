import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";

const root = join(import.meta.dirname, "../../..");

/** Edits to the real routes, each with the part of the console that must then fail. */
const CHANGES = [
  ["a removed route", "attention.ts", "/audit/verify`", "/audit/check`", "audit/verify-chain.tsx"],
  ["a renamed path parameter", "run-log.ts", "/runs/{id}", "/runs/{run}", "runs/run-page.tsx"],
  ["a renamed field of an answer", "invitations.ts", "has_account: z", "known: z", "sign-in/invitation-form.tsx"],
  ["a renamed list", "members.ts", "{ customers: z.array", "{ rows: z.array", "customers/customers-page.tsx"],
  ["a renamed query parameter", "single-sign-on.ts", "{ tenant: text", "{ slug: text", "sign-in/provider-buttons.tsx"],
  ["a renamed field of a body", "tokens.ts", "expires_in: life", "ttl: life", "tokens/personal-token-dialog.tsx"],
];

const RIGHT = [
  `api("POST /plans/{id}/decision", { id }).send({ verdict: "approve", hash: id })`,
  `api("GET /plans/counts").send().then(({ awaiting }) => awaiting.toFixed())`,
  `api("GET /audit/export", { format: "csv", agent: "" }).url`,
  `usePages(api("GET /agents", { search: id }), "agents").data?.[0]?.name`,
];

const WRONG = {
  "a method that the path lacks": `api("DELETE /plans/{id}", { id })`,
  "a missing path parameter": `api("GET /plans/{id}")`,
  "a misnamed path parameter": `api("GET /plans/{id}", { plan: id })`,
  "a wrong value in a query": `api("GET /audit/export", { format: "xml" })`,
  "an unknown query parameter in a spread": `api("GET /agents", { search: id, ...{ colour: id } })`,
  "a missing body": `api("POST /plans/{id}/decision", { id }).send()`,
  "a wrong value in a body": `api("POST /plans/{id}/decision", { id }).send({ verdict: "maybe", hash: id })`,
  "an unknown field of a body": `api("POST /apps/{key}/state", { key: id }).send({ disabled: true, ...{ id } })`,
  "an unknown field deep in a body": `api("POST /plans/{id}/revise", { id }).send({ hash: id, steps: [{ index: 0, id }] })`,
  "an answer type given to a hook": `useApi<{ mine: string }>(api("GET /plans/counts"))`,
  "an answer type given to a variable": `const mine: Promise<{ mine: string }> = api("GET /plans/counts").send()`,
  "a write used as a read": `useApi(api("POST /plans/{id}/cancel", { id }))`,
  "an address in place of a route": `useApi("/api/v1/me")`,
};

const PREAMBLE = [
  `import type { TenantApi } from "@/components/api/routes";`,
  `import { useApi } from "@/components/api/use-api";`,
  `import { usePages } from "@/components/api/use-pages";`,
  `declare const api: TenantApi, id: string;`,
];
const CALLS = [...PREAMBLE, ...RIGHT, ...Object.values(WRONG)];

/** Runs the compiler once, on a copy of `lib` with the changes made. */
function typeErrors(folder) {
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  for (const file of readdirSync(join(root, "lib"), { recursive: true }).filter((name) => name.endsWith(".ts"))) {
    let text = readFileSync(join(root, "lib", file), "utf8");
    for (const [, routes, from, to] of CHANGES) {
      if (file !== join("admin/routes", routes)) continue;
      expect(text).toContain(from);
      text = text.replace(from, to);
    }
    // The server still gives its types, but is not checked itself, which would take most of the time.
    write(join("lib", file), `// @ts-nocheck\n${text}`);
  }
  write("calls.ts", CALLS.join("\n"));
  const paths = { "@/lib/*": ["./lib/*"], "@/*": [join(root, "*")] };
  const files = ["calls.ts", ...CHANGES.map((change) => join(root, "components", change.at(-1)))];
  const compilerOptions = { paths, incremental: false };
  write("tsconfig.json", JSON.stringify({ extends: join(root, "tsconfig.json"), compilerOptions, files, include: [] }));
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"), "junction");
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  const options = { cwd: folder, encoding: "utf8" };
  return spawnSync(process.execPath, [tsc, "--singleThreaded", "--pretty", "false"], options).stdout;
}

describe("the console's type check", () => {
  let errors = "";
  const placeOf = (call) => `calls.ts(${CALLS.indexOf(call) + 1},`;

  beforeAll(() => {
    const folder = mkdtempSync(join(tmpdir(), "route-types-"));
    try {
      errors = typeErrors(folder);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });

  test("passes the calls that fit their routes", () => {
    for (const line of [...PREAMBLE, ...RIGHT]) expect(errors).not.toContain(placeOf(line));
  });

  test.each(CHANGES)("fails on %s", (_, _routes, _from, _to, page) => {
    expect(errors).toContain(`components/${page}(`);
  });

  test.each(Object.entries(WRONG))("fails on %s", (_, call) => {
    expect(errors).toContain(placeOf(call));
  });
});
