import { expect } from "vitest";
import { compileContract } from "@/lib/contract/compile/compile";
import { choose } from "@/lib/importer/select";
import { OWNER } from "@/tests/support/tenant";
import { test } from "./tools/small-app";

async function given(tenant, key, base_url) {
  const { apps } = await tenant.owner.get("/ready-made-apps");
  const { contract_json, hints, settings, withheld } = apps.find((app) => app.key === key);
  const { headers, reserved_params, credential } = hints;
  const secret = { ...credential, token: "t0ken" };
  return { withheld, app: { ...settings, contract_json, base_url, headers, reserved_params, secret } };
}

test("any one Resource of a ready-made App can be chosen alone", async ({ tenant }) => {
  const { apps } = await tenant.owner.get("/ready-made-apps");
  expect(apps).toMatchObject([
    { key: "gitea", taken: false, hints: { base_url: "/api/v1" } },
    { key: "redmine", taken: false, hints: { credential: { type: "header", name: "X-Redmine-API-Key" } } },
  ]);
  for (const contract of apps.map((app) => JSON.parse(app.contract_json))) {
    for (const { key } of contract.resources) expect(compileContract(choose(contract, [key])).issues).toBeUndefined();
  }
});

test("connecting gives the member a name in the App, and changes none that they have", async ({ tenant, serve }) => {
  const server = await serve(() => ({ body: { data: [] } }));
  const { app, withheld } = await given(tenant, "gitea", server.origin);
  const grant = { writable: ["label"], agent: "assistant" };
  await tenant.owner.post("/connect", { ...app, ...grant, withheld, attributes: { login: "ada" } });
  const agent = await tenant.agent("assistant", { principal: OWNER });
  await agent.call("data_query", { resource: "gitea.repository" });
  expect(server.requests).toMatchObject([{ headers: { sudo: "ada" } }]);
  expect((await agent.call("data_describe", { resource: "gitea.label" })).operations).toMatchObject({
    update: { allowed: true },
    delete: { allowed: false },
  });

  const other = { ...(await given(tenant, "redmine", server.origin)).app, writable: [], agent: "assistant" };
  await expect(tenant.owner.post("/connect", { ...other, attributes: { login: "grace" } })).rejects.toMatchObject({
    issues: [{ path: "/attributes/login" }],
  });
  expect(await tenant.owner.get("/ready-made-apps")).toMatchObject({
    apps: [{ taken: true }, { taken: false }],
    attributes: { login: "ada" },
  });
});

test("the test read fails where the App does not act as the person", async ({ tenant, serve }) => {
  const server = await serve(({ path }) => ({
    body: path === "/users/current.json" ? { user: { login: "robot" } } : { projects: [] },
  }));
  const { app } = await given(tenant, "redmine", server.origin);
  const contract_json = JSON.stringify(choose(JSON.parse(app.contract_json), ["project"]));
  const resultsAs = async (login) =>
    (await tenant.owner.post("/contracts/test", { ...app, contract_json, attributes: { login } })).results;
  expect(await resultsAs("robot")).toMatchObject([{ outcome: "empty" }]);
  expect(await resultsAs("ada")).toMatchObject([
    { outcome: "failed", message: expect.stringContaining("ignores the header") },
  ]);
});
