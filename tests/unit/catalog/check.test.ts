import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { parse } from "yaml";
import { checkFile } from "@/lib/cli/check-file";
import { countersign } from "@/tests/support/command";

const folder = mkdtempSync(join(tmpdir(), "check-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(text: string | Buffer) {
  const file = join(folder, "app.yaml");
  writeFileSync(file, text);
  return file;
}

const CONTRACT = `contract: 1
key: shop
name: Shop
resources:
  - key: item
    model: { name: Item }
    permissions: { read: shop.item.read }
    operations:
      list: { path: /items }
      detail: { path: "/items/{item:id}" }
      delete: { path: "/items/{item:id}" }
  - key: ledger
    model: { name: Ledger }
`;

const REPORT = `Shop (shop)
  item: list, detail
    no create: The Contract gives no route for it. Name the route under operations.create.
    no update: The Contract gives no route for it. Name the route under operations.update.
    no delete: The Resource declares no permission for it. Add permissions.delete.
  ledger is left out: It declares no permissions. A Resource needs both to take part.

The Contract has no faults.`;

test("the command lists what is supported and why the rest is not, or each fault with file, line and cure", async () => {
  expect(await countersign(["check", saved(CONTRACT)])).toEqual({ code: 0, stdout: `${REPORT}\n`, stderr: "" });

  saved(CONTRACT.replace("shop.item.read", "item.read").replace("list:", "lsit:"));
  expect(await countersign(["check", "app.yaml"], { cwd: folder })).toEqual({
    code: 1,
    stdout: "",
    stderr: `app.yaml:7:20: /resources/0/permissions/read: "item.read" is not this App's to declare. Start it with "shop.".
app.yaml:9:7: /resources/0/operations/lsit: Unknown key "lsit". Did you mean "list"? Valid choices: list, detail, create, update, delete.
2 faults.
`,
  });
  expect((await countersign(["check", "missing.yaml"], { cwd: folder })).code).toBe(2);
});

test.for([
  ["a BOM and CRLF", `\uFEFF${CONTRACT.replaceAll("\n", "\r\n")}`],
  ["CR alone", CONTRACT.replaceAll("\n", "\r")],
  ["markers around the document", `%YAML 1.1\n---\n${CONTRACT}...\n`],
  [
    "JSON indented with tabs, naming its schema",
    JSON.stringify({ $schema: "contract.json", ...parse(CONTRACT) }, null, "\t"),
  ],
])("a file with %s gives the same report", ([, text]) => {
  expect(checkFile(saved(text))).toBe(REPORT);
});

const aliases = Array.from({ length: 3 }, (_, at) => `a${at + 1}: &a${at + 1} [${Array(20).fill(`*a${at}`)}]`);

test.for([
  ["a repeated key", `${CONTRACT}name: Other\n`, ":14:1: This key is given twice"],
  ["a path that is not quoted", CONTRACT.replace('"/items/{item:id}"', "/items/{item:id}"), /:10:\d+: .*quote a value/],
  ["a Markdown fence", `\`\`\`yaml\n${CONTRACT}`, ':1:1: This line is no "key: value". Remove a Markdown fence'],
  ["a no-break space", "contract:\u00a01\nkey: a\n", "put a plain space after the colon"],
  ["a colon in a value", "contract: 1\nname: Ledger: new\n", ':2:7: This value holds ": "'],
  ["a tab", CONTRACT.replace("  - key: ledger", "\t- key: ledger"), ":12:1: YAML cannot be indented with tabs"],
  ["two documents", `${CONTRACT}---\n${CONTRACT}`, ":14:1: A second document starts here"],
  ["no version", CONTRACT.replace("contract: 1\n", ""), "/contract: Missing."],
  [
    "aliases that stand for gigabytes",
    [`a0: &a0 ${"x".repeat(500_000)}`, ...aliases].join("\n"),
    "Simplify its aliases",
  ],
  ["an alias within itself", "apps: &apps [*apps]", "Simplify its aliases"],
  ["nothing", "", "neither a Contract"],
  ["an OpenAPI document", "openapi: 3.1.0", "countersign import"],
  ["Latin-1 text", Buffer.from("name: é\n", "latin1"), "Save it as UTF-8"],
])("a file with %s is refused with its cause", ([, text, cause]) => {
  expect(() => checkFile(saved(text))).toThrow(cause);
});

test("a configuration is checked in every section, without the variables that hold its secrets", () => {
  const text = readFileSync(new URL("../../../examples/gitea/countersign.yaml", import.meta.url), "utf8");
  expect(checkFile(saved(text))).toContain(
    "  issue: list, detail, create, update, close, reopen, set_labels, clear_milestone\n",
  );
  const line = text.split("\n").findIndex((each) => each.includes("base_url")) + 1;
  expect(() => checkFile(saved(text.replace("base_url: http://", "base_url: ")))).toThrow(
    `:${line}:5: /connections/0/base_url: Must be an address`,
  );
});
