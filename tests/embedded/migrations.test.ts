import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "@/tests/support/gateway";
import { migratedStorage } from "@/tests/support/storage";

test("the migrations make exactly the schema", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "scripts/migration.ts"]);
  expect(stdout).toContain("The migrations match the schema.");
});

test("a database of a newer version is refused", async () => {
  const storage = await migratedStorage();
  onTestFinished(storage.remove);
  const server = await startGateway({ storage });
  await server.services.database.unsafe.$executeRaw`
    INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('later', '', '29990101000000_later')`;
  await server.close();

  await expect(startGateway({ storage })).rejects.toThrow("29990101000000_later, from a newer Countersign");
});
