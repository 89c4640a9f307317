import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { CLERK, connectLedger, type Ledger, write } from "@/tests/ledger/connect";
import { fault } from "@/tests/ledger/faults";
import { buildServer, Instance } from "@/tests/ledger/instance";
import { tagOf, tagOfRequest, violationsOf } from "@/tests/ledger/oracle";
import type { RecordedRequest } from "@/tests/support/recorder";
import { migratedStorage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

const SEED = Number(process.env.MODEL_SEED ?? 7);
const RUNS = Number(process.env.MODEL_RUNS ?? 2);
/** In each run, so many tenants go through sequences of their own side by side, and suffer the same crashes. */
const TENANTS = 5;
const LENGTH = 45;

const WRITES = [
  (_, tag) => write.create(tag),
  (id, name) => write.update(id, { name }),
  write.entry,
  write.credit,
  write.charge,
];
const slowly = ({ forward }) => forward().then(() => sleep(400));
const throttled = new Set<RecordedRequest>();
const throttle = (exchange) => throttled.add(exchange.request) && fault.answer(429)(exchange);
const FAULTS = [fault.lostRequest, fault.lostAnswer, fault.answer(422), throttle, fault.writeThenAnswer(500), slowly];

/** What the people around the gateway have done and been told. */
class World {
  readonly plans = [];
  readonly approved = new Set<string>();
  /** For each Plan that was stopped: how many writes the App had received by then. */
  readonly stopped = new Map<string, number>();
  #awaiting = [];
  #tags = 0;
  #agent;

  constructor(
    readonly tenant: Tenant,
    readonly ledger: Ledger,
  ) {
    this.#agent = ledger.agent;
  }

  async propose(writes: [kind: number, account: number][], on_error: string) {
    const items = writes.map(([kind, account]) => WRITES[kind](account, `write ${++this.#tags}`));
    const { plan } = await this.#agent.call("data_mutate_batch", { items, on_error });
    this.plans.push(plan);
    this.#awaiting.push(plan);
  }

  async vote(verdict: string) {
    const plan = this.#awaiting.shift();
    if (plan && verdict === "approve") this.approved.add(plan.id);
    if (plan) await this.tenant.decide(verdict, plan);
    return plan;
  }

  async cancel(back: number) {
    const plan = this.plans.at(-back);
    if (!plan) return;
    const { status } = await this.tenant.owner.send("POST", `/plans/${plan.id}/cancel`, {});
    expect([200, 409]).toContain(status);
    this.#stop([plan]);
  }

  async revokeToken() {
    await this.tenant.owner.delete(`/tokens/${this.#agent.tokenId}`);
    this.#stop(this.plans);
    this.#agent = await this.tenant.agent("bookkeeper", { principal: CLERK });
  }

  /** An approval that comes while the principal lacks the right is as good as none. */
  async revokeRole() {
    await this.tenant.apply({ roles: [{ name: "clerk", permissions: ["agent.data.read", "ledger.*"] }] });
    const plan = await this.vote("approve");
    if (plan) this.approved.delete((await this.#agent.ended(plan)).id);
    await this.tenant.apply({ roles: this.ledger.configuration.roles });
  }

  outsideEdit(account: number) {
    this.ledger.app.edit(account, { name: `outside ${++this.#tags}` });
  }

  fault(method: string, kind: number) {
    this.ledger.wire.intercept({ method, times: 1 }, FAULTS[kind]);
  }

  async finish() {
    while (await this.vote("approve"));
    return Promise.all(this.plans.map((plan) => this.#agent.ended(plan)));
  }

  #stop(plans) {
    for (const { id } of plans) if (!this.stopped.has(id)) this.stopped.set(id, this.ledger.wire.writes().length);
    this.#awaiting = this.#awaiting.filter(({ id }) => !this.stopped.has(id));
  }
}

const account = fc.integer({ min: 1, max: 3 });
const writes = fc.array(fc.tuple(fc.nat(WRITES.length - 1), account), { minLength: 1, maxLength: 3 });
const does = (weight: number, name: keyof World, ...args: fc.Arbitrary<unknown>[]) => ({
  weight,
  arbitrary: fc.tuple(fc.constant(name), ...args),
});
const action = fc.oneof(
  does(14, "propose", writes, fc.constantFrom("stop", "continue")),
  does(14, "vote", fc.constantFrom("approve", "approve", "approve", "approve", "reject")),
  does(7, "fault", fc.constantFrom("POST", "POST", "PATCH"), fc.nat(FAULTS.length - 1)),
  does(3, "outsideEdit", account),
  does(3, "cancel", fc.integer({ min: 1, max: 3 })),
  does(1, "revokeToken"),
  does(1, "revokeRole"),
);
const sequence = fc.array(action, { minLength: LENGTH, maxLength: LENGTH });
const scenario = fc.record({
  sequences: fc.array(sequence, { minLength: TENANTS, maxLength: TENANTS }),
  crashesAfter: fc.uniqueArray(fc.nat(LENGTH - 1), { minLength: 2, maxLength: 3 }),
});

async function openWorld(url: string, operatorToken: string): Promise<World> {
  const tenant = await Tenant.create(url, operatorToken);
  const ledger = await connectLedger(tenant, { ifMatch: true }, { timeout_ms: 3_000 });
  onTestFinished(ledger.close);
  return new World(tenant, ledger);
}

async function expectPromisesKept({ tenant, ledger, approved, stopped }: World, plans): Promise<void> {
  const received = ledger.wire.writes();
  expect(violationsOf({ plans, approved, received, applied: ledger.app.applied, throttled })).toEqual([]);
  for (const { id, steps } of plans) {
    const late = new Set(received.slice(stopped.get(id) ?? received.length).map(tagOfRequest));
    // Only the Step that had its mark may still arrive.
    expect(steps.filter((step) => late.has(tagOf(step.input, step.id))).length).toBeLessThanOrEqual(1);
  }
  expect(await tenant.owner.get("/audit/verify")).toMatchObject({ broken: null });
}

test("the promises hold through random proposals, votes, cancellations, revocations, edits, faults and crashes", {
  timeout: RUNS * 240_000,
}, async () => {
  const [server, storage] = [await buildServer(), await migratedStorage()];
  storage.env.COUNTERSIGN_LIMIT_LEASE_SECONDS = "2";
  const instance = await Instance.start(server.program, storage);
  onTestFinished(() => instance.kill().then(server.remove).then(storage.remove));
  const token = await setUp(instance.url);
  const seen = new Set<string>();

  const property = fc.asyncProperty(fc.noBias(scenario), async ({ sequences, crashesAfter }) => {
    const worlds = await Promise.all(sequences.map(() => openWorld(instance.url, token)));
    for (let turn = 0; turn < LENGTH; turn++) {
      const actions = sequences.map((each) => each[turn]);
      await Promise.all(actions.map(([name, ...args], index) => worlds[index][name](...args)));
      for (const [name] of actions) seen.add(name);
      if (!crashesAfter.includes(turn)) continue;
      await instance.kill();
      await instance.start();
      seen.add("restart");
    }
    await Promise.all(
      worlds.map(async (world) => {
        const plans = await world.finish();
        await expectPromisesKept(world, plans);
        for (const { status } of plans.flatMap(({ steps }) => steps)) seen.add(status);
      }),
    );
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });

  expect([...seen]).toEqual(
    expect.arrayContaining(["restart", "revokeToken", "revokeRole", "succeeded", "failed", "stale", "skipped"]),
  );
});
