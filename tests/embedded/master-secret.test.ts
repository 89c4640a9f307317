import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { rotateSecret } from "@/lib/cli/rotate-secret";
import { changeConnection, readNote } from "@/tests/support/bindings";
import { Agent } from "@/tests/support/client";
import { countersign } from "@/tests/support/command";
import { dumpOf } from "@/tests/support/dump";
import { startGateway } from "@/tests/support/gateway";
import { connectNotes } from "@/tests/support/notes";
import { guardByOAuth } from "@/tests/support/oauth-app";
import { MASTER_SECRET, migratedStorage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

const NEXT_SECRET = "the-next-master-secret-of-tests-as-long";

/** A server that holds an App's secret. `inFolder` leaves the master secret to the data folder. */
async function serverWithSecrets({ inFolder = false } = {}) {
  const storage = await migratedStorage();
  if (inFolder) delete storage.env.COUNTERSIGN_SECRET;
  const server = await startGateway({ storage });
  const tenant = new Tenant(server.url, await setUp(server.url));
  const notes = await connectNotes(tenant);
  onTestFinished(() => notes.close().finally(storage.remove));
  return { storage, server, tenant, notes };
}

const keyIdsIn = (dump: string) => [...new Set(dump.match(/\bv1\.[0-9a-f]{8}\./g))];

test("the command moves every stored secret under a new master secret in the data folder", async () => {
  const { storage, server, tenant, notes } = await serverWithSecrets({ inFolder: true });
  const oauth = await guardByOAuth(tenant, notes);
  onTestFinished(oauth.close);
  await changeConnection(tenant, notes, { secret: { ...oauth.secret, refresh_token: await oauth.newRefreshToken() } });
  await readNote(notes.agent);
  await tenant.owner.post("/connections/notes/connect-links");
  const webhook = { url: `${notes.app.url}/hook`, secret: `whsec_${"A".repeat(32)}` };
  await tenant.apply({ notifications: [{ events: ["step.unknown"], webhook }] });
  const before = keyIdsIn(await dumpOf(server.services));
  await server.close();
  const secretInFolder = () => readFileSync(join(storage.dataDir, "secret"), "utf8");
  const old = secretInFolder();

  const rotated = await countersign(["rotate-secret", "--data-dir", storage.dataDir]);

  expect(rotated).toMatchObject({ code: 0, stdout: expect.stringContaining("Re-encrypted 4 stored secret(s).") });
  expect(secretInFolder()).not.toBe(old);
  const restarted = await startGateway({ storage });
  onTestFinished(restarted.close);
  expect((await readNote(new Agent(restarted.url, notes.agent.token))).record.id).toBe(1);
  expect(oauth.tokenEndpoint.requests).toHaveLength(1);
  expect(keyIdsIn(await dumpOf(restarted.services))).toEqual([expect.not.stringContaining(before[0])]);
});

test("a wrong master secret stops the start, and a lost one costs only the secrets under it", async () => {
  const { storage, server, tenant, notes } = await serverWithSecrets();
  await server.close();
  const env = { COUNTERSIGN_SECRET: NEXT_SECRET };
  const { dataDir } = storage;

  await expect(startGateway({ storage, env })).rejects.toThrow("The operator must set COUNTERSIGN_SECRET to that one");
  await expect(rotateSecret(env, { dataDir })).rejects.toThrow("COUNTERSIGN_PREVIOUS_SECRET to the old one");
  await expect(
    rotateSecret({ ...env, COUNTERSIGN_PREVIOUS_SECRET: `not-${MASTER_SECRET}` }, { dataDir }),
  ).rejects.toThrow("Nothing was changed");
  expect(await rotateSecret(env, { dataDir, abandonLost: true })).toContain("Gave up 1,");

  const restarted = await startGateway({ storage, env });
  onTestFinished(restarted.close);
  const agent = new Agent(restarted.url, notes.agent.token);
  await expect(readNote(agent)).rejects.toMatchObject({
    detail: expect.stringContaining("an owner must set it again"),
  });
  expect(notes.app.requests).toEqual([]);
  await changeConnection(new Tenant(restarted.url, tenant.owner.token), notes, {});
  expect((await readNote(agent)).record.id).toBe(1);
});
