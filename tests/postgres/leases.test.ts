import { expect, onTestFinished, test } from "vitest";
import { statusesOf, write } from "@/tests/ledger/connect";
import { openLedger } from "@/tests/ledger/fixtures";
import { buildServer, Instance } from "@/tests/ledger/instance";
import { Agent } from "@/tests/support/client";
import { serve } from "@/tests/support/command";
import { startGateway } from "@/tests/support/gateway";
import { migratedStorage, type Storage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

/** Started only once the first instance holds the Plans, so that it is certain which has them. */
async function startRival(storage: Storage, { token }: Agent) {
  const rival = await startGateway({ storage });
  onTestFinished(rival.close);
  return { database: rival.services.database.unsafe, agent: new Agent(rival.url, token) };
}

test("a rival takes over within 20 seconds, and the worker that lost its lease can only leave evidence", async () => {
  const [server, storage] = [await buildServer(), await migratedStorage()];
  const first = await Instance.start(server.program, storage);
  onTestFinished(() => first.kill().then(server.remove).then(storage.remove));
  const tenant = new Tenant(first.url, await setUp(first.url));
  const ledger = await openLedger(tenant, {}, { timeout_ms: 60_000 });
  const unmarked = await ledger.propose(write.charge(1));
  const marked = await ledger.propose([write.charge(2), write.charge(3)]);
  const holds = [ledger.wire.hold({ path: "/accounts/1" }), ledger.wire.hold({ method: "POST" })];
  await Promise.all([tenant.approve(unmarked), tenant.approve(marked), ...holds.map(({ arrived }) => arrived)]);

  const { database, agent } = await startRival(storage, ledger.agent);
  const lease = () => database.plan.findUniqueOrThrow({ where: { id: marked.id } });
  const { leaseToken, dueAt } = await lease();
  await expect.poll(async () => (await lease()).dueAt).not.toEqual(dueAt);
  expect(await lease()).toMatchObject({ leaseToken });

  first.signal("SIGSTOP");
  const frozenAt = Date.now();
  expect(statusesOf(await agent.ended(unmarked))).toEqual(["succeeded"]);
  expect(statusesOf(await agent.ended(marked))).toEqual(["unknown", "skipped"]);
  expect(Date.now() - frozenAt).toBeLessThan(20_000);

  // The old worker's read shows the record as approved, so that only its lost lease can stop it.
  ledger.app.edit(1, { charges: 0 });
  for (const { release } of holds) release();
  first.signal("SIGCONT");
  const step = `/plans/${marked.id}/steps/0`;
  await expect.poll(() => tenant.owner.get(`${step}/attempts`)).toMatchObject({ attempts: [{ outcome: "accepted" }] });
  expect(statusesOf(await ledger.read(marked))).toEqual(["unknown", "skipped"]);
  expect(await tenant.owner.post(`${step}/check`)).toMatchObject({ resolved: true });
  expect(ledger.wire.writes().map(({ path }) => path)).toEqual(["/accounts/2/charge", "/accounts/1/charge"]);
});

test("SIGTERM lets the Step in flight finish, and leaves the next to another instance", async () => {
  const storage = await migratedStorage();
  const first = await serve(storage);
  onTestFinished(() => first.stop("SIGKILL").then(storage.remove));
  const tenant = new Tenant(first.url, await setUp(first.url));
  const ledger = await openLedger(tenant);
  const inFlight = ledger.wire.hold({ method: "POST" });
  const plan = await tenant.approve(await ledger.propose([write.charge(1), write.charge(2)]));
  await inFlight.arrived;

  const exited = first.stop("SIGTERM");
  await expect.poll(first.output).toContain("Stopping");
  inFlight.release();
  expect(await exited).toBe(0);
  expect(ledger.wire.writes()).toHaveLength(1);

  const { agent } = await startRival(storage, ledger.agent);
  expect(statusesOf(await agent.ended(plan))).toEqual(["succeeded", "succeeded"]);
  expect(ledger.wire.writes()).toHaveLength(2);
});
