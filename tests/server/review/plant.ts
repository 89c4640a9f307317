import { expect } from "vitest";
import { comment, proposeBatch, revise, update } from "./helpers";

/** Two Plans, one in review and one that went wrong, with a planted value in every place that can hold one. */
export async function plant(tenant, notes, insider) {
  const app = structuredClone(notes.configuration.apps[0]);
  app.resources[0].descriptor.fields.tags.references = "note";
  // Without its probe, a comment whose answer is lost is unknown at once.
  app.resources[1].operations.create = { effect: "non-idempotent" };
  await tenant.apply({ apps: [app], agents: notes.configuration.agents });
  for (const id of [1, 2, 3]) await notes.direct.send("PATCH", `/notes/${id}`, { title: "planted label" });
  await notes.direct.send("PATCH", "/notes/4", { title: "planted name" });

  const items = [
    update(1, { title: "planted input" }, { reason: "planted step" }),
    update(2, { title: "planted respelt" }),
    update(3, { title: "planted stale" }),
    comment("4", "planted lost"),
  ];
  const proposed = await proposeBatch(notes, items, { reason: "planted reason", on_error: "continue" });
  const revised = await revise(insider, proposed, [
    { index: 0, input: { body: "planted edit" }, comment: "planted note" },
  ]);
  const open = await proposeBatch(notes, [update(3, { title: "planted open", tags: ["4"] })]);
  await notes.direct.send("PATCH", "/notes/3", { title: "planted drift" });
  notes.app.intercept({ method: "PATCH", path: /\/2$/ }, async ({ respond }) =>
    respond(
      await notes.direct
        .send("PATCH", "/notes/2", { title: "PLANTED RESPELT" })
        .then(({ body }) => ({ status: 200, body })),
    ),
  );
  notes.app.intercept({ method: "POST" }, ({ respond }) =>
    respond({ status: 500, body: { message: "planted error" } }),
  );
  await tenant.decide("approve", revised, insider, "planted vote");
  const ended = await notes.agent.ended(proposed);
  expect(ended.steps.map(({ status }) => status)).toEqual(["succeeded", "succeeded", "stale", "unknown"]);
  return [open, ended];
}
