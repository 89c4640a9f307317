import { expect } from "vitest";
import { statusesOf } from "@/tests/server/review/helpers";
import { resource, test } from "@/tests/server/tools/small-app";

const link = resource("link", { descriptor: { fields: { id: {}, to: { references: "task" } } } });

test.for([
  ["by the Plan's own delete of a link does not count", false, "succeeded"],
  ["by someone else before that counts", true, "stale"],
])("a change of a record %s", async ([, isEdited, status], { tenant, shop }) => {
  const records = new Map([
    ["/links/1", { id: 1, to: 7 }],
    ["/tasks/7", { id: 7, name: "Launch", links: 1 }],
  ]);
  const { agent } = await shop({ resources: [resource("task"), link] }, ({ method, path }) => {
    if (method === "GET") return records.has(path) ? { body: records.get(path) } : undefined;
    records.delete(path);
    if (path === "/links/1") records.get("/tasks/7").links = 0;
    return { status: 204 };
  });
  const items = [
    { resource: "shop.link", operation: "delete", id: "1" },
    { resource: "shop.task", operation: "delete", id: "7" },
  ];
  const { plan } = await agent.call("data_mutate_batch", { items });
  if (isEdited) records.get("/tasks/7").name = "Relaunch";
  await tenant.approve(plan);
  expect(statusesOf(await agent.ended(plan))).toEqual(["succeeded", status]);
});
