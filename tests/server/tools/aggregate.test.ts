import { expect } from "vitest";
import { connectMcp } from "@/tests/support/mcp";
import { resource, test } from "./small-app";

const fields = {
  id: { type: "integer" },
  name: { type: "string" },
  buyer: { type: "integer", references: "person", read_at: "/buyer/id", name_at: "/buyer/name" },
  seller_id: { type: "integer", references: "person" },
  tags: { type: "array" },
  price: { type: "string" },
  weight: { type: "number" },
  margin: { type: "number", hidden: true },
  history: { type: "string" },
};
const CONTRACT = {
  http: { pagination: { style: "offset", size_param: "limit", max_size: 100 }, total_header: "X-Total" },
  resources: [
    resource("order", { descriptor: { fields }, list: { filters: { name: {} } } }),
    resource("person", { descriptor: { display_field: "name" } }),
  ],
};

const order = (at) => ({
  id: at + 1,
  name: `Order ${at + 1}`,
  buyer: at % 5 === 0 ? null : { id: 1 + (at % 2), name: at % 2 ? "Bo" : "Ann" },
  seller_id: 3,
  tags: at < 10 ? ["gift", "rush"] : [],
  price: "9007199254740.993",
  weight: 0.1,
  margin: 1,
});
const orders = (count) => Array.from({ length: count }, (_, at) => order(at));

function listing(records, onPage = (_offset) => undefined) {
  return ({ path, query }) => {
    if (path === "/persons/3") return { body: { id: 3, name: "Cy" } };
    const offset = Number(query.get("offset"));
    const page = () => records.slice(offset, offset + Number(query.get("limit")));
    return onPage(offset) ?? { body: page(), headers: { "x-total": String(records.length) } };
  };
}

test("groups are counted over every page, named, and summed exactly", async ({ shop, tenant }) => {
  const { agent, requests } = await shop(CONTRACT, listing(orders(250)));
  const aggregate = (args) => agent.call("data_aggregate", { resource: "shop.order", ...args });

  expect(await aggregate({ group_by: "buyer", sum: ["weight"], filter: { name: "a" } })).toEqual({
    groups: [
      { value: 2, label: "Bo", count: 100, sums: { weight: 10 } },
      { value: 1, label: "Ann", count: 100, sums: { weight: 10 } },
      { value: null, count: 50, sums: { weight: 5 } },
    ],
    scanned: 250,
    complete: true,
  });
  expect(requests.map(({ query }) => `${query.get("name")} ${query.get("offset")}`)).toEqual(["a 0", "a 100", "a 200"]);
  expect((await aggregate({ group_by: "seller_id", sum: "price" })).groups).toEqual([
    { value: 3, label: "Cy", count: 250, sums: { price: "2251799813685248.25" } },
  ]);
  expect((await aggregate({ group_by: "tags" })).groups).toMatchObject([
    { value: null, count: 240 },
    { value: "gift", count: 10 },
    { value: "rush", count: 10 },
  ]);
  expect((await aggregate({ group_by: "history" })).note).toContain("No listed record has history");

  await tenant.apply({ roles: [{ name: "clerk", permissions: ["agent.data.read", "shop.order.read"] }] });
  for (const group_by of ["buyer", "seller_id"])
    expect(JSON.stringify(await aggregate({ group_by }))).not.toContain("label");
  await expect(aggregate({ resource: "shop.person" })).rejects.toMatchObject({ code: "not_found" });
});

test("a hidden field is an unknown one, and only numbers are summed", async ({ shop }) => {
  const { agent } = await shop(CONTRACT, listing(orders(3)));
  const issuesOf = async (args) =>
    (await agent.send("POST", "/tools/data_aggregate", { resource: "shop.order", ...args })).body.issues;

  expect(await issuesOf({ group_by: "margin", sum: ["margin", "tags"] })).toMatchObject([
    { path: "/group_by", message: expect.stringContaining("Unknown field") },
    { path: "/sum/0", message: expect.stringContaining("Unknown field") },
    { path: "/sum/1" },
  ]);
  expect(await issuesOf({ sum: ["name"] })).toMatchObject([{ message: expect.stringContaining("no number") }]);
});

test("a count alone takes the App's total, and too many groups are said to be incomplete", async ({ shop }) => {
  const { agent, requests } = await shop(CONTRACT, listing(orders(5_000)));
  expect(await agent.call("data_aggregate", { resource: "shop.order" })).toMatchObject({
    groups: [{ value: null, count: 5_000 }],
    complete: true,
  });
  expect(requests).toHaveLength(1);

  const client = await connectMcp(agent);
  const args = { resource: "shop.order", group_by: "name", sum: ["price"] };
  const { structuredContent, content } = await client.callTool({ name: "data_aggregate", arguments: args });
  expect(structuredContent).toMatchObject({ complete: false, note: expect.stringMatching(/1000 groups.*largest/) });
  expect(content[0].text.length).toBeLessThan(50_000);
  await client.close();
});

test("a list that changes, or is throttled, while it is read is counted truly or called incomplete", async ({
  shop,
}) => {
  const records = orders(250);
  let meanwhile = () => void records.unshift(order(999));
  const { agent } = await shop(
    CONTRACT,
    listing(records, (offset) => (offset === 100 ? meanwhile() : undefined)),
  );
  const aggregate = () => agent.call("data_aggregate", { resource: "shop.order", sum: ["weight"] });

  expect(await aggregate()).toMatchObject({ groups: [{ count: 250 }], complete: true });
  meanwhile = () => void records.shift();
  expect(await aggregate()).toMatchObject({ complete: false, note: expect.stringContaining("Records left the list") });
  meanwhile = () => ({ status: 429, headers: { "retry-after": "3600" } });
  expect(await aggregate()).toMatchObject({ scanned: 100, complete: false });
});
