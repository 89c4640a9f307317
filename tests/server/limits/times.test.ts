import { expect } from "vitest";
import { statusesOf, write } from "@/tests/ledger/connect";
import { fault } from "@/tests/ledger/faults";
import { openLedger } from "@/tests/ledger/fixtures";
import { testWith } from "@/tests/support/own-gateway";

const SECONDS = 3;

const test = testWith({
  COUNTERSIGN_LIMIT_REVIEW_SECONDS: String(SECONDS),
  COUNTERSIGN_LIMIT_EXECUTION_SECONDS: String(SECONDS),
  COUNTERSIGN_LIMIT_RUN_SECONDS: String(SECONDS),
  COUNTERSIGN_LIMIT_REPEATS: "1",
  COUNTERSIGN_LIMIT_TENANT_STEPS: "1",
});

// One test, so that the three times pass together.
test("review, execution and a Run each end when their time is up", async ({ tenant }) => {
  const ledger = await openLedger(tenant);
  const read = { resource: "ledger.account", id: "1" };
  const inRun = { "countersign-run": (await ledger.agent.post("/runs")).id };
  await ledger.agent.call("data_detail", read, inRun);
  const undecided = await ledger.propose(write.charge(1));
  ledger.wire.intercept({ method: "POST" }, fault.answer(429, { "retry-after": "60" }));
  const late = await ledger.run([write.create("Put off"), write.create("Never sent")]);

  expect(late.status).toBe("failed");
  expect(statusesOf(late).at(-1)).toBe("skipped");
  expect(await ledger.agent.ended(undecided)).toMatchObject({ approval: "expired", status: "failed" });
  expect(ledger.wire.writes()).toHaveLength(1);
  await expect(ledger.agent.call("data_detail", read, inRun)).rejects.toMatchObject({
    code: "unavailable",
    detail: expect.stringContaining("end of its life"),
  });
  // A caller that names no Run is given a new one.
  await ledger.agent.call("data_detail", read);
});

test("a write whose answers are lost is repeated only so often", async ({ tenant }) => {
  const ledger = await openLedger(tenant);
  ledger.wire.intercept({ method: "POST" }, fault.lostAnswer);
  const plan = await ledger.run(write.create("Travel"));
  expect(plan.steps).toMatchObject([{ status: "unknown", error: { detail: expect.stringContaining("sent 2 times") } }]);
  expect(ledger.wire.writes()).toHaveLength(2);
});

test("a tenant runs only so many Steps at once, whatever their Connections", async ({ tenant, notes, other }) => {
  const ledger = await openLedger(tenant);
  const hold = notes.app.hold({ method: "PATCH" });
  await tenant.approve(await notes.proposeUpdate(1, { title: "Holds the only place" }));
  await hold.arrived;
  const second = await tenant.approve(await ledger.propose(write.charge(1)));
  const theirs = await other.tenant.approve(await other.notes.proposeUpdate(1, { title: "Theirs" }));

  expect((await other.notes.agent.ended(theirs)).status).toBe("completed");
  expect(ledger.wire.writes()).toEqual([]);
  hold.release();
  expect((await ledger.agent.ended(second)).status).toBe("completed");
});
