import { expect, test } from "vitest";
import { tenantApi } from "@/components/api/routes";

const api = tenantApi("acme");

test("a path parameter stays one segment, whatever it holds", () => {
  expect(api("GET /agents/{agent}", { agent: "a/b?c#d %$&" }).url).toBe(
    "/api/v1/tenants/acme/agents/a%2Fb%3Fc%23d%20%25%24%26",
  );
});

test("the other values make the query, without those that are empty", () => {
  const list = api("GET /apps/{key}/revisions", { key: "notes", limit: 5, cursor: "" });
  expect(list.url).toBe("/api/v1/tenants/acme/apps/notes/revisions?limit=5");
  expect(list.page("a&b").url).toBe(`${list.path}?limit=5&cursor=a%26b`);
});
