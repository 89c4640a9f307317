import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { countersign } from "../../support/command";
import { document, integer, object, pair, string } from "../../support/openapi";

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

test("a fault names the file, prints no Contract, and sets the exit code", async () => {
  save("broken.yaml", "openapi: 3.0.0\npaths: ]");
  expect(await run("import", "broken.yaml")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^broken.yaml: .* at line 2/),
  });
  expect(await run("import", "missing.yaml")).toMatchObject({ code: 2, stdout: "" });
});
