import { expect, test } from "vitest";
import { runChaos } from "@/tests/chaos/run";

test("a short chaos run breaks no promise", async () => {
  const env = { COUNTERSIGN_LIMIT_LEASE_SECONDS: "4" };
  const { havoc, statuses, ...result } = await runChaos({ steps: 200, seed: "1", strikeEvery: 35, env });

  expect(result).toMatchObject({ violations: [], openPlans: 0, chain: { broken: null } });
  expect(Object.keys(havoc)).toEqual(
    expect.arrayContaining(["instances killed", "database restarts", "database freezes"]),
  );
  expect(statuses.filter((status) => status === "succeeded").length).toBeGreaterThan(100);
  expect(result.succeededOverMcp).toBeGreaterThan(30);
}, 300_000);
