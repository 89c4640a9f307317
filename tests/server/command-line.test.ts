import { expect, test } from "vitest";
import { COMMANDS } from "@/lib/cli/all-commands";
import { VERSION } from "@/lib/platform/package-root";
import { countersign } from "@/tests/support/command";

test("--version and --help answer on standard output", async () => {
  expect(await countersign(["--version"])).toEqual({ code: 0, stdout: `${VERSION}\n`, stderr: "" });
  const help = await countersign(["--help"]);
  expect(help.code).toBe(0);
  for (const command of COMMANDS) expect(help.stdout).toMatch(new RegExp(`^  ${command.name()} .*\\w`, "m"));
});

test.each([[["serv"]], [["serve", "--port", "many"]], [["apply"]]])("wrong usage exits with 2: %j", async (args) => {
  expect(await countersign(args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("--help") });
});

test.each([
  [{ DATABASE_URL: "postgres://127.0.0.1/countersign" }, "COUNTERSIGN_SECRET: Required with DATABASE_URL"],
  [{ COUNTERSIGN_SECRET: "short" }, "COUNTERSIGN_SECRET: Must have 32 characters or more"],
  [{ COUNTERSIGN_URL: "countersign.example.com" }, "COUNTERSIGN_URL: Must be an address such as"],
  [{ COUNTERSIGN_LIMIT_PLAN_STEPS: "1e" }, "COUNTERSIGN_LIMIT_PLAN_STEPS: Must be a whole number"],
])("the server names a wrong setting and does not start: %j", async (env, message) => {
  const result = await countersign(["serve", "--port", "0"], { env });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});
