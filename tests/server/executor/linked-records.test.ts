import { expect } from "vitest";
import { reviewOf, statusesOf } from "@/tests/server/review/helpers";
import { resource, test } from "@/tests/server/tools/small-app";

const link = resource("link", { descriptor: { fields: { id: {}, to: { references: "task" } } } });
const throttleFor = (seconds: number) => () => ({ status: 429, headers: { "retry-after": String(seconds) } });

/** Proposes to delete a link and then its task, whose count of links falls in between. `hinder` may answer first. */
async function proposeDeletes(shop, hinder = (_request, _unlink) => undefined) {
  const records = new Map([
    ["/links/1", { id: 1, to: 7 }],
    ["/tasks/7", { id: 7, name: "Launch", links: 1 }],
  ]);
  function unlink() {
    records.delete("/links/1");
    records.get("/tasks/7").links = 0;
  }
  let isProposed = false;
  const { agent, writes } = await shop({ resources: [resource("task"), link] }, ({ method, path }) => {
    const hindered = isProposed && hinder(`${method} ${path}`, unlink);
    if (hindered) return hindered;
    if (method === "GET") return records.has(path) ? { body: records.get(path) } : undefined;
    if (path === "/links/1") unlink();
    records.delete(path);
    return { status: 204 };
  });
  const items = [
    { resource: "shop.link", operation: "delete", id: "1" },
    { resource: "shop.task", operation: "delete", id: "7" },
  ];
  const { plan } = await agent.call("data_mutate_batch", { items });
  isProposed = true;
  return { agent, plan, writes, task: records.get("/tasks/7") };
}

/** Gives `answer` in place of the App's own, the `nth` time that it gets this request. */
function onRequest(wanted: string, nth: number, answer) {
  let count = 0;
  return (request, unlink) => request === wanted && ++count === nth && answer(unlink);
}

test.for([
  ["by the Plan's own delete of a link does not count", false, "succeeded"],
  ["by someone else before that counts", true, "stale"],
])("a change of a record %s", async ([, isEdited, status], { tenant, shop }) => {
  const { agent, plan, task } = await proposeDeletes(shop);
  if (isEdited) task.name = "Relaunch";
  await tenant.approve(plan);
  expect(statusesOf(await agent.ended(plan))).toEqual(["succeeded", status]);
});

test.for([
  ["does the write later", "DELETE /links/1", 1, (unlink) => setTimeout(unlink, 300) && { status: 202 }],
  ["throttles the read back", "GET /links/1", 2, throttleFor(1)],
  ["throttles the read of the linked record before the write", "GET /tasks/7", 1, throttleFor(1)],
  ["throttles the read of the linked record after the write", "GET /tasks/7", 2, throttleFor(1)],
])(
  "a side effect is still the Plan's own where the App %s",
  async ([, request, nth, answer], { tenant, shop, gateway }) => {
    const { agent, plan, writes } = await proposeDeletes(shop, onRequest(request, nth, answer));
    await tenant.approve(plan);
    expect(statusesOf(await agent.ended(plan))).toEqual(["succeeded", "succeeded"]);
    expect(writes().map(({ path }) => path)).toEqual(["/links/1", "/tasks/7"]);
    const keeping = { planId: plan.id, watched: { not: null } };
    expect(await gateway.services.database.unsafe.step.count({ where: keeping })).toBe(0);
  },
);

test("a Step that waits to read a linked record again says that it was applied", async ({ tenant, shop }) => {
  const { plan } = await proposeDeletes(shop, onRequest("GET /tasks/7", 2, throttleFor(90)));
  await tenant.approve(plan);
  await expect
    .poll(async () => (await reviewOf(tenant.owner, plan)).steps[0])
    .toMatchObject({ status: "running", error: { detail: expect.stringMatching(/^The App applied this Step.*429/) } });
});

test("a linked record that cannot be read for an hour is not waited for, and its change counts", async ({
  tenant,
  shop,
}) => {
  const { agent, plan } = await proposeDeletes(shop, onRequest("GET /tasks/7", 2, throttleFor(3600)));
  await tenant.approve(plan);
  expect(statusesOf(await agent.ended(plan))).toEqual(["succeeded", "stale"]);
});

test("a person's edit during a long wait is not taken for a side effect", async ({ tenant, shop, gateway }) => {
  async function anHourPasses() {
    task.name = "Relaunch";
    const endedAt = new Date(Date.now() - 3_600_000);
    await gateway.services.database.unsafe.attempt.updateMany({ where: { planId: plan.id }, data: { endedAt } });
    return throttleFor(1)();
  }
  const { agent, plan, task, writes } = await proposeDeletes(shop, onRequest("GET /links/1", 2, anHourPasses));
  await tenant.approve(plan);
  expect(statusesOf(await agent.ended(plan))).toEqual(["succeeded", "stale"]);
  expect(writes()).toHaveLength(1);
});
