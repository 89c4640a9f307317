import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { FAULT_POINTS } from "@/lib/executor/fault-points";
import { connectLedger, type Ledger, statusesOf, write } from "@/tests/ledger/connect";
import { buildServer, Instance } from "@/tests/ledger/instance";
import { overMcp } from "@/tests/ledger/mcp";
import { tagOf, tagOfRequest } from "@/tests/ledger/oracle";
import { migratedStorage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

const WRITES = {
  idempotent: (_, tag) => write.create(tag),
  "reconcilable by a marker": write.entry,
  "reconcilable by a read": (id, name) => write.update(id, { name }),
  "non-idempotent": write.charge,
};

const ONCE = { status: "succeeded", received: 1, applied: 1 };
const NEVER_SENT = { status: "unknown", received: 0, applied: 0 };

/** Only a crash between the mark and the stored answer leaves any doubt. */
const DOUBTFUL = {
  marked: { "reconcilable by a read": NEVER_SENT, "non-idempotent": NEVER_SENT },
  sent: { idempotent: { ...ONCE, received: 2 }, "non-idempotent": { ...ONCE, status: "unknown" } },
};

const CASES = FAULT_POINTS.flatMap((point) =>
  Object.keys(WRITES).flatMap((effect) =>
    ["HTTP", "MCP"].map((protocol) => ({ point, effect, protocol, tag: `${effect} at ${point}, over ${protocol}` })),
  ),
);

// One kill serves all cases: each has a Plan of its own, which waits at its point.
describe("after kill -9", () => {
  const plans = new Map();
  const cleanUps: (() => unknown)[] = [];
  let ledger: Ledger;
  let tenant: Tenant;

  beforeAll(async () => {
    const [server, storage] = [await buildServer(), await migratedStorage()];
    Object.assign(storage.env, {
      COUNTERSIGN_LIMIT_LEASE_SECONDS: "4",
      COUNTERSIGN_LIMIT_CONNECTION_WRITES: "100",
      COUNTERSIGN_LIMIT_TENANT_STEPS: "100",
    });
    cleanUps.push(server.remove, storage.remove);
    const instance = await Instance.start(server.program, storage, { PARK: "yes" });
    cleanUps.push(() => instance.kill());
    tenant = new Tenant(instance.url, await setUp(instance.url));
    ledger = await connectLedger(tenant, { withMcp: true }, { timeout_ms: 4_000 });
    cleanUps.push(ledger.close);

    plans.set("in review", await ledger.propose(write.charge(1, "in review"), { dedupe_key: "kept" }));
    for (const { point, effect, protocol, tag } of CASES) {
      const items = [WRITES[effect](ledger.app.add(), tag), write.charge(ledger.app.add(), `after ${tag}`)];
      const plan = await ledger.propose(protocol === "MCP" ? items.map(overMcp) : items, { reason: point });
      plans.set(tag, await tenant.approve(plan));
    }
    await vi.waitFor(() => expect(instance.parked.size).toBe(CASES.length), 20_000);
    await instance.kill();
    await instance.start();
  });

  afterAll(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });

  const countsOf = (tag: string) => ({
    received: ledger.wire.writes().filter((request) => tagOfRequest(request) === tag).length,
    applied: ledger.app.applied.filter(({ body, id }) => tagOf(body, id) === tag).length,
  });

  test.for(CASES)("a Step is applied at most once, and reported truly: $tag", async ({ point, effect, tag }) => {
    const [status, next] = statusesOf(await ledger.agent.ended(plans.get(tag)));
    expect({ status, ...countsOf(tag) }).toEqual(DOUBTFUL[point]?.[effect] ?? ONCE);
    const skipped = { status: "skipped", received: 0, applied: 0 };
    expect({ status: next, ...countsOf(`after ${tag}`) }).toEqual(status === "succeeded" ? ONCE : skipped);
  });

  test("a proposal that was acknowledged is still in review, under its key", async () => {
    const plan = await ledger.propose(write.charge(1, "in review"), { dedupe_key: "kept" });
    expect(plan).toMatchObject({ id: plans.get("in review").id, approval: "awaiting" });
    expect(await ledger.finish(plan)).toMatchObject({ status: "completed" });
  });

  test("the audit chain is whole", async () => {
    expect(await tenant.owner.get("/audit/verify")).toMatchObject({ broken: null });
  });
});
