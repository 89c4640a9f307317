import { expect, onTestFinished, test } from "vitest";
import { rotateSecret } from "@/lib/cli/rotate-secret";
import { readNote } from "@/tests/support/bindings";
import { Agent } from "@/tests/support/client";
import { startGateway } from "@/tests/support/gateway";
import { connectNotes } from "@/tests/support/notes";
import { MASTER_SECRET, migratedStorage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

test("the master secret is rotated while an instance serves, and the old one is then of no use", async () => {
  const storage = await migratedStorage();
  const first = await startGateway({ storage });
  const notes = await connectNotes(new Tenant(first.url, await setUp(first.url)));
  onTestFinished(() => notes.close().finally(storage.remove));
  await first.close();
  const next = { COUNTERSIGN_SECRET: "the-next-master-secret-of-tests-as-long" };
  const both = { ...next, COUNTERSIGN_PREVIOUS_SECRET: MASTER_SECRET };
  const read = async ({ url }) => (await readNote(new Agent(url, notes.agent.token))).record.id;

  const during = await startGateway({ storage, env: both });
  onTestFinished(during.close);
  expect(await read(during)).toBe(1);
  expect(await rotateSecret({ ...storage.env, ...both }, storage)).toContain("Re-encrypted 1 stored secret(s).");
  expect(await read(during)).toBe(1);

  const after = await startGateway({ storage, env: next });
  onTestFinished(after.close);
  expect(await read(after)).toBe(1);
  await expect(startGateway({ storage })).rejects.toThrow("encrypted under another master secret");
});
