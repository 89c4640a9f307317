import { expect } from "vitest";
import { loadRun } from "@/lib/bindings/run";
import { findPlan, planHash } from "@/lib/plans/plan";
import { loadStepsAt } from "@/lib/plans/step-revisions";
import { stored } from "@/lib/plans/stored-step";
import { test } from "@/tests/support/fixtures";
import { carryOut, proposeBatch, revise, update } from "./helpers";

test("every revision of a Plan can be read again, and gives the hash that it had", async ({
  gateway,
  tenant,
  notes,
}) => {
  const revisions = [await proposeBatch(notes, [update(1, { title: "Proposed" }), update(2, { title: "B" })])];
  for (const edits of [
    [{ index: 0, excluded: true, comment: "Not yet." }],
    [
      { index: 0, excluded: false, input: { title: "Corrected" } },
      { index: 1, excluded: true },
    ],
    [{ index: 0, input: { title: "Final" } }],
  ])
    revisions.push(await revise(tenant.owner, revisions.at(-1), edits));
  const { id } = await carryOut(tenant, notes, revisions.at(-1));

  const { database } = gateway.services;
  const scope = await database.freshScope((await database.unsafe.plan.findFirstOrThrow({ where: { id } })).tenantId);
  const plan = await findPlan(scope.db, { id });
  const run = await loadRun(scope, plan.runId);
  const history = [];
  for (const revision of [1, 2, 3, 4]) {
    const steps = await loadStepsAt(scope.db, id, revision);
    history.push([stored.content(steps[0]).input.title, steps[0].comment, planHash({ ...plan, revision }, run, steps)]);
  }
  expect(history).toEqual([
    ["Proposed", null, revisions[0].hash],
    ["Proposed", "Not yet.", revisions[1].hash],
    ["Corrected", null, revisions[2].hash],
    ["Final", null, revisions[3].hash],
  ]);
});

test("a stored Step names its format, one without is the first, and any other is refused", async ({
  gateway,
  notes,
}) => {
  const { id } = await notes.proposeUpdate(1, { title: "A" });
  const row = await gateway.services.database.unsafe.step.findFirstOrThrow({ where: { planId: id } });
  const { format, protocol, ...first } = JSON.parse(row.content);
  const read = (content) => stored.content({ content: JSON.stringify(content) });

  expect({ format, protocol }).toEqual({ format: 2, protocol: "http" });
  expect(read(first)).toEqual({ ...first, format: 1, protocol: "http" });
  expect(() => read({ ...first, format: 3 })).toThrow("A newer version");
  expect(() => read({ ...first, changes: "none" })).toThrow("changes");
});
