import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { compileContract } from "@/lib/contract/compile/compile";
import { withValueAt } from "@/lib/contract/values";
import { compiled, resourceOf } from "./fixtures";

const example = /```yaml\n(.*?)```/s.exec(readFileSync("docs/reference/mcp-apps.md", "utf8"))?.[1] ?? "";
const shop = (changes = {}) =>
  Object.entries(changes).reduce((contract, [at, value]) => withValueAt(contract, at, value), parse(example));
const faultsOf = (changes) => compileContract(shop(changes)).issues?.map(({ path, message }) => `${path} ${message}`);
const OPERATIONS = "/resources/0/operations";

it("compiles the reference's example, with schemas and descriptions from the pins", () => {
  const app = compiled(shop());
  const customer = resourceOf(app, "customer");
  expect(supportedOperations(customer).map(({ name, effect, takesId }) => [name, effect, takesId])).toEqual([
    ["customer.list", "read-only", false],
    ["customer.detail", "read-only", true],
    ["customer.update", "reconcilable", true],
  ]);
  expect(customer.operations.update.inputSchema).toEqual({
    type: "object",
    properties: { tier: { type: "string" } },
    required: ["tier"],
  });
  expect(resourceOf(app, "tool").actions.get("close_month")).toMatchObject({
    effect: "non-idempotent",
    description: "Books the month's orders.",
    inputSchema: { required: ["month"] },
  });
});

it.each([
  [{ [`${OPERATIONS}/list`]: { tool: "list_customers" } }, /list\/effect A list runs without approval/],
  [{ [`${OPERATIONS}/list/tool`]: "list_customer" }, /list\/tool .*not among pinned_tools.*list_customers/],
  [{ [`${OPERATIONS}/detail/tool`]: "update_customer" }, /detail\/tool customer.update writes with this tool/],
  [{ "/tools/0/tool": "update_customer" }, /tools\/0\/tool This is the tool of customer.update/],
  [{ [`${OPERATIONS}/update/if_match`]: true }, /update\/if_match This key is for "protocol: http"/],
  [{ [`${OPERATIONS}/update/arguments/level`]: "{input.teir}" }, /arguments\/level The input has no "teir"/],
  [{ "/tools/0/arguments": { shop: ["{shop}"] } }, /tools\/0\/arguments Nothing fills \{shop\}/],
  [{ [`${OPERATIONS}/delete`]: {} }, /delete\/tool Missing/],
  [{ "/pinned_tools/3/input_schema/properties/month/pattern": "(?=a)" }, /tools\/0\/tool The tool's schema cannot/],
])("refuses %j", (changes, fault) => {
  expect(faultsOf(changes)).toEqual([expect.stringMatching(fault)]);
});

it("lets a read and a write share a tool that a constant argument tells apart", () => {
  const shared = {
    [`${OPERATIONS}/detail/tool`]: "update_customer",
    [`${OPERATIONS}/detail/arguments/method`]: "get",
    [`${OPERATIONS}/update/arguments/method`]: "set",
  };
  expect(faultsOf(shared)).toBeUndefined();
  expect(resourceOf(compiled(shop(shared)), "customer").operations.update.reserved.has("method")).toBe(true);
});

it("refuses the keys of MCP in a Contract for HTTP", () => {
  expect(faultsOf({ "/protocol": "http" })).toEqual(
    expect.arrayContaining([expect.stringMatching(/^\/pinned_tools This key is for "protocol: mcp"/)]),
  );
});
