import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { stringify } from "yaml";
import { readNote } from "@/tests/support/bindings";
import { countersign } from "@/tests/support/command";
import { test } from "@/tests/support/fixtures";
import { listen } from "@/tests/support/listen";
import { startRecorder } from "@/tests/support/recorder";
import type { Tenant } from "@/tests/support/tenant";

const folder = mkdtempSync(join(tmpdir(), "countersign-apply-"));
afterAll(() => rmSync(folder, { recursive: true }));

const CUSTOMERS = "customers:\n  - key: globex\n    name: Société Globex\n    attributes: { country: NO }\n";
const UNCHANGED = { code: 0, stdout: "No changes: the tenant already matches the file.\n", stderr: "" };

function run({ url, slug, owner }: Tenant, args: string[], env = {}) {
  const [command, ...rest] = args;
  const options = { cwd: folder, env: { COUNTERSIGN_TOKEN: owner.token, ...env } };
  return countersign([command, "--url", url, "--tenant", slug, ...rest], options);
}

function apply(tenant: Tenant, text: string | Buffer, flags: string[] = [], env = {}) {
  writeFileSync(join(folder, "my file.yaml"), text);
  return run(tenant, ["apply", "my file.yaml", ...flags], env);
}

test("erase asks first, and fails while a Plan keeps its values", async ({ tenant, notes }) => {
  await tenant.decide("reject", await notes.proposeUpdate(1, { title: "Ended" }));
  const open = await notes.proposeUpdate(1, { title: "Open" });
  const env = { COUNTERSIGN_URL: tenant.url, COUNTERSIGN_TOKEN: tenant.owner.token };
  const erase = (...flags: string[]) =>
    countersign(["erase", "record", "notes", "note", "1", "--tenant", tenant.slug, ...flags], { env });
  expect(await erase()).toMatchObject({ code: 2, stdout: expect.stringContaining("would erase 1 Step in 1 Plan") });
  expect(await erase("--yes")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`Erased 1 Step in 1 Plan.\nPlan ${open.id} keeps its values.`),
  });
});

test("erase says so when it may have erased a part, and not when it was refused", async ({
  tenant,
  onTestFinished,
}) => {
  const proxy = await startRecorder(tenant.url);
  onTestFinished(proxy.close);
  const env = { COUNTERSIGN_URL: proxy.url, COUNTERSIGN_TOKEN: tenant.owner.token };
  const erase = () => countersign(["erase", "customer", "globex", "--tenant", tenant.slug, "--yes"], { env });
  expect(await erase()).toMatchObject({ code: 1, stderr: expect.not.stringContaining("did not finish") });
  await tenant.apply({ customers: [{ key: "globex" }] });
  proxy.intercept({ method: "POST" }, ({ forward, reset }) => forward().then(reset));
  expect(await erase()).toMatchObject({ code: 3, stderr: expect.stringContaining("did not finish") });
});

test("--dry-run lists the changes that the command then makes", async ({ tenant }) => {
  expect((await apply(tenant, CUSTOMERS, ["--dry-run"])).stdout).toBe(
    "+ customer globex\nDry run: 1 change would be applied.\n",
  );
  expect((await apply(tenant, CUSTOMERS)).stdout).toBe("+ customer globex\nApplied 1 change.\n");
  expect((await tenant.owner.get("/customers")).customers).toEqual([
    { key: "globex", name: "Société Globex", attributes: { country: "NO" }, version: expect.any(String) },
  ]);
});

test("a file means the same however it was saved, or the message names the cause", async ({ tenant }) => {
  const customers = [{ key: "globex", name: "Société Globex", attributes: { country: "NO" } }];
  await tenant.apply({ customers });
  for (const text of [
    `\uFEFF---\n${CUSTOMERS}rules:\n# - { name: later }\n`.replaceAll("\n", "\r\n"),
    `\uFEFF${JSON.stringify({ $schema: "configuration.json", customers }, null, "\t")}`,
  ])
    expect(await apply(tenant, text)).toEqual(UNCHANGED);

  for (const [text, cause] of [
    [Buffer.from(CUSTOMERS, "latin1"), "Save it as UTF-8"],
    [CUSTOMERS.replace("  -", "\t-"), "my file.yaml:2:1: YAML cannot be indented with tabs"],
    ["# Nothing yet.\n", "is empty"],
    ["contract: 1\nkey: notes\n", "This is a Contract"],
  ])
    expect(await apply(tenant, text)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
});

test("a fault that the server finds is reported at its line", async ({ tenant }) => {
  const text = `${CUSTOMERS}members:\n  - email: lead@globex.example\n    roles: [aprover]\n`;
  const { code, stderr } = await apply(tenant, text);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^my file.yaml:7:13: \/members\/0\/roles\/0: .*"approver".*\nNothing was changed.\n$/);
});

test("a secret comes from the environment, and an unset one is named", async ({ tenant, notes }) => {
  const secret = { type: "bearer", token_env: "NOTES_KEY" };
  const text = stringify({ connections: [{ ...notes.configuration.connections[0], secret }] });
  expect((await apply(tenant, text)).stderr).toContain("The environment variable NOTES_KEY is not set");
  expect((await apply(tenant, text, [], { NOTES_KEY: "another-key\r\n" })).code).toBe(0);
  await readNote(notes.agent).catch(() => {});
  expect(notes.app.requests[0].headers.authorization).toBe("Bearer another-key");
});

test("what export prints is taken back unchanged, large integers included", async ({ tenant, notes }) => {
  const context = { legalEntity: { public_id: 9223372036854775807n } };
  await apply(tenant, stringify({ connections: [{ ...notes.configuration.connections[0], context }] }));
  for (const format of ["yaml", "json"]) {
    const { stdout } = await run(tenant, ["export", "--format", format]);
    expect(stdout).toMatch(/public_id"?: 9223372036854775807\n/);
    expect(await apply(tenant, stdout)).toEqual(UNCHANGED);
  }
});

test("no token, and an address that is not Countersign's, each have their exit code", async ({ tenant }) => {
  expect(await apply(tenant, CUSTOMERS, [], { COUNTERSIGN_TOKEN: "" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Set COUNTERSIGN_TOKEN"),
  });
  const other = await listen((_, response) => response.end("Hello"));
  expect(await apply(tenant, CUSTOMERS, ["--url", other.url])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("Correct --url"),
  });
  other.close();
});

test("check and apply print a warning at its line, and succeed", async ({ tenant }) => {
  const applied = await apply(tenant, "roles:\n  - name: lead\n    permissions: [aprovals.decide]\n");
  const checked = await countersign(["check", "my file.yaml"], { cwd: folder });
  const warning = /my file.yaml:3:19: \/roles\/0\/permissions\/0: Warning: .*Did you mean "approvals.decide"\?/;
  for (const result of [applied, checked])
    expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(warning) });
});
