import { validate } from "@readme/openapi-parser";
import Ajv from "ajv/dist/2020";
import { expect } from "vitest";
import { ROUTES } from "@/lib/admin/all-routes";
import { Client } from "@/tests/support/client";
import { test } from "@/tests/support/fixtures";

const read = (gateway) => new Client(gateway.url).get("/openapi.json");

test("openapi.json is valid, and has each route and tool once", async ({ gateway }) => {
  const document = await read(gateway);

  expect(await validate(structuredClone(document))).toMatchObject({ valid: true });
  const missing = ROUTES.filter(({ path, method }) => !document.paths[path]?.[method.toLowerCase()]);
  expect(missing.map(({ path }) => path)).toEqual(["/api/v1/tools/{name}"]);
  expect(Object.keys(document.paths).filter((path) => path.startsWith("/api/v1/tools/"))).toHaveLength(14);
  const ids = Object.values(document.paths).flatMap((methods) => Object.values(methods).map((one) => one.operationId));
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

test("real requests and answers fit their schemas", async ({ gateway, tenant, notes }) => {
  const { paths, components } = await read(gateway);
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const faults = (part, value) => {
    const [{ schema }] = Object.values(part.content);
    return ajv.validate({ ...schema, components }, value) ? [] : ajv.errors;
  };
  const mutate = paths["/api/v1/tools/data_mutate"].post;
  const args = { resource: "notes.note", operation: "update", id: "1", input: { title: "A new title" } };
  const { plan } = await notes.agent.call("data_mutate", args);
  const problem = (await notes.agent.send("POST", "/tools/data_mutate", {})).body;
  const review = paths["/api/v1/tenants/{slug}/plans/{id}"].get;

  expect(faults(paths["/api/v1/tenants/{slug}/apply"].post.requestBody, notes.configuration)).toEqual([]);
  expect(faults(mutate.requestBody, args)).toEqual([]);
  expect(faults(mutate.responses[200], { plan })).toEqual([]);
  expect(faults(mutate.responses.default, problem)).toEqual([]);
  expect(faults(review.responses[200], await tenant.owner.get(`/plans/${plan.id}`))).toEqual([]);
  expect(faults(mutate.responses[200], { plan: { ...plan, status: "lost" } })).not.toEqual([]);
});
