import { expect, onTestFinished } from "vitest";
import { Agent } from "@/tests/support/client";
import { countersign } from "@/tests/support/command";
import { startGateway } from "@/tests/support/gateway";
import { emptyStorage, type Storage } from "@/tests/support/storage";
import { Tenant } from "@/tests/support/tenant";
import { statusesOf, write } from "./connect";
import { fault, ONE_POST } from "./faults";
import { openGateway, openLedger } from "./fixtures";

/** Text that a careless format would bend. */
const AWKWARD = 'A "quote", a \\ and (a,b)\r\n\u2028 {NULL} 😀';

export async function openStorage(): Promise<Storage> {
  const storage = await emptyStorage();
  onTestFinished(storage.remove);
  return storage;
}

export function runOn({ dataDir, env }: Storage, ...args: string[]) {
  return countersign([...args, "--data-dir", dataDir], { env });
}

/** Leaves a database with a Plan that has ended, one half done and one in review, and its server stopped. */
export async function workInProgress(storage: Storage) {
  const { tenant, token, close } = await openGateway({ storage });
  const ledger = await openLedger(tenant);
  const ended = await ledger.run(write.create(AWKWARD), { reason: AWKWARD, dedupe_key: "ended" });
  const inReview = await ledger.propose(write.charge(1));
  ledger.wire.intercept({ ...ONE_POST, path: /credit/ }, fault.answer(429, { "retry-after": "3600" }));
  const halfDone = await tenant.approve(await ledger.propose([write.charge(2), write.credit(3), write.charge(3)]));
  await expect.poll(async () => (await ledger.read(halfDone)).steps[1].error).not.toBeNull();
  const { head } = await tenant.owner.get("/audit/verify");
  await close();

  /** Starts a server on a database, and hands it to `look`. */
  async function visit<Result>(on: Storage, look: (tenant: Tenant, agent: Agent) => Promise<Result>) {
    const server = await startGateway({ storage: on });
    return look(new Tenant(server.url, token), new Agent(server.url, ledger.agent.token)).finally(server.close);
  }

  async function openSteps({ owner }: Tenant): Promise<string[][]> {
    return Promise.all([inReview, halfDone].map(async ({ id }) => statusesOf((await owner.get(`/plans/${id}`)).plan)));
  }

  return {
    head,
    expectUntouched: (on: Storage) =>
      visit(on, async (again) => {
        expect(await openSteps(again)).toEqual([["pending"], ["succeeded", "pending", "pending"]]);
      }),
    /** All data is there, no unfinished Step runs, and new work does. */
    expectRestored: (on: Storage) =>
      visit(on, async (restored, agent) => {
        const sent = ledger.wire.writes().length;
        expect(await openSteps(restored)).toEqual([["unknown"], ["succeeded", "unknown", "unknown"]]);
        await expect(restored.approve(inReview)).rejects.toMatchObject({ code: "already_decided" });
        const { plan: same } = await agent.call("data_mutate", { ...write.create(AWKWARD), dedupe_key: "ended" });
        expect(same).toMatchObject({ id: ended.id, hash: ended.hash, steps: ended.steps });

        const { plan } = await agent.call("data_mutate", write.entry(1));
        expect(await agent.ended(await restored.approve(plan))).toMatchObject({ status: "completed" });
        expect(ledger.wire.writes()).toHaveLength(sent + 1);
        expect(await restored.owner.get(`/audit/verify?expect=${head}`)).toMatchObject({ broken: null });
      }),
  };
}
