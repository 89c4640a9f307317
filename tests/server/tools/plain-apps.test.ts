import { expect } from "vitest";
import { resource, test } from "./small-app";

test("a Resource that declares no field lists whole records, but for what is hidden", async ({ shop }) => {
  const descriptor = { fields: { api_key: { hidden: true } } };
  const resources = [resource("item", { descriptor }), resource("box", { descriptor, http: { declared_only: true } })];
  const { agent } = await shop({ resources }, () => ({ body: [{ id: 1, name: "a", api_key: "k" }] }));
  expect((await agent.call("data_query", { resource: "shop.item" })).records).toEqual([{ id: 1, name: "a" }]);
  expect((await agent.call("data_query", { resource: "shop.box" })).records).toEqual([{ id: 1 }]);
});

test("a single record with no id has a diff, a stale check and a read back", async ({ shop, tenant }) => {
  const route = { path: "/settings" };
  const settings = { ...resource("settings"), operations: { detail: route, update: route } };
  const http = { content_type: "application/merge-patch+json" };
  const record = { name: "Old" };
  const app = await shop({ http, resources: [settings] }, ({ text }) => {
    if (text) record.name = "Cut";
    return text ? { status: 204 } : { body: record };
  });
  expect(await app.agent.call("data_detail", { resource: "shop.settings" })).toEqual({ record });
  const update = { resource: "shop.settings", operation: "update", input: { name: "New" } };
  const { plan } = await app.agent.call("data_mutate", update);
  expect(plan.steps[0].changes).toEqual([{ field: "name", before: "Old", after: "New" }]);
  record.name = "Changed meanwhile";
  await tenant.approve(plan);
  expect((await app.agent.ended(plan)).steps[0].status).toBe("stale");

  expect((await app.carryOut("data_mutate", update)).steps).toMatchObject([
    { status: "succeeded", mismatches: [{ field: "name", expected: "New", actual: "Cut" }] },
  ]);
  expect(app.writes()).toMatchObject([{ url: "/settings", headers: { "content-type": http.content_type } }]);
});
