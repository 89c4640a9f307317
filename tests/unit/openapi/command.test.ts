import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { VERSION } from "@/lib/platform/package-root";
import { countersign } from "../../support/command";
import { call, document, integer, object, pair, string } from "../../support/openapi";

const cwd = mkdtempSync(join(tmpdir(), "import-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const run = (...args: string[]) => countersign(args, { cwd });
const save = (name: string, text: string) => writeFileSync(join(cwd, name), text);
const desk = (fields) =>
  JSON.stringify(document({ ...pair("/tickets", object(fields)), ...pair("/tags", object({ id: integer })) }));

test("an import passes check, and a second one keeps an edit", async () => {
  save("api.json", desk({ id: integer, password: string }));
  const first = await run("import", "api.json", "--resources", "ticket", "--key", "help");
  expect(first.stderr).toContain("ticket: Hidden, because they look like secrets: password.");
  save("help.yaml", first.stdout.replace("title: Ticket", "title: Case"));
  expect((await run("check", "help.yaml")).code).toBe(0);

  save("api.json", desk({ id: integer, title: string }));
  const { resources } = JSON.parse((await run("import", "api.json", "--into", "help.yaml", "--format", "json")).stdout);

  expect(resources).toMatchObject([
    { permissions: { read: "help.ticket.read" }, descriptor: { title: "Case", fields: { title: string } } },
  ]);
});

test("--put-merges says that an update leaves other fields alone", async () => {
  const ticket = object({ id: integer, title: string });
  save(
    "put.json",
    JSON.stringify(document({ "/tickets/{id}": { get: call(ticket), put: call(ticket, { body: ticket }) } })),
  );
  const { resources } = JSON.parse((await run("import", "put.json", "--put-merges", "--format", "json")).stdout);
  expect(resources[0].operations.update).toMatchObject({ method: "PUT", replaces: false });
});

test("the command explains itself, and wrong usage exits with 2", async () => {
  const [help, version, wrong] = await Promise.all([run("--help"), run("--version"), run("import", "--nosuch")]);
  expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining("Exit codes") });
  expect(version).toMatchObject({ code: 0, stdout: `${VERSION}\n` });
  expect(wrong).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("Add --help") });
});

test("a fault names the file, prints no Contract, and sets the exit code", async () => {
  save("broken.yaml", "openapi: 3.0.0\npaths: ]");
  expect(await run("import", "broken.yaml")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^broken.yaml: .* at line 2/),
  });
  expect(await run("import", "missing.yaml")).toMatchObject({ code: 2, stdout: "" });
});
