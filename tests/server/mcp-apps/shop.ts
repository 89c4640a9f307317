import { onTestFinished } from "vitest";
import { errorResult, pinsOf, type StandInTool, startMcpServer, textResult } from "@/tests/support/mcp-server";
import type { Tenant } from "@/tests/support/tenant";

export const CLERK = "clerk@example.com";
export const SHOP_TOKEN = "the-secret-of-the-shop";

const object = (properties = {}) => ({ type: "object", properties });
const [id, text] = [{ type: "integer" }, { type: "string" }];

/** Gives the agent "clerk" a Connection `shop` to this App. */
export async function connectServer(tenant: Tenant, contract, settings: object) {
  const crn = tenant.crn("shop");
  await tenant.apply({
    apps: [contract],
    connections: [{ name: "shop", app: contract.key, secret: { type: "bearer", token: SHOP_TOKEN }, ...settings }],
    roles: [{ name: "clerk", permissions: ["agent.data.read", "agent.data.write", "shop.*"] }],
    members: [{ email: CLERK, roles: ["clerk"] }],
    policies: [{ name: "all", statements: [{ effect: "allow", connections: [crn], operations: ["*"] }] }],
    agents: [{ name: "clerk", policies: ["all"], bindings: { shop: { crn } } }],
  });
  const agent = await tenant.agent("clerk", { principal: CLERK });
  const propose = async (item: object) => (await agent.call("data_mutate_batch", { items: [item] })).plan;
  const finish = async (plan) => (await agent.ended(await tenant.approve(plan))).steps[0];
  return { agent, propose, finish, run: async (item: object) => finish(await propose(item)) };
}

export function shopContract(pinned_tools: object[], { mcp = {}, operations = {}, mutation = undefined } = {}) {
  return {
    contract: 1,
    key: "shop",
    name: "Shop",
    protocol: "mcp",
    mcp: { absent: [{ error: "No such" }], ...mcp },
    pinned_tools,
    resources: [
      {
        key: "widget",
        model: { name: "Widget" },
        permissions: { read: "shop.widget.read", update: "shop.widget.update" },
        descriptor: {
          display_field: "name",
          mutation,
          fields: { id, name: text, parts: { type: "array" }, cost: { hidden: true } },
        },
        operations: {
          list: { tool: "list_widgets", effect: "read-only" },
          detail: { tool: "get_widget", effect: "read-only", arguments: { id: "{widget:id}" } },
          update: { tool: "update_widget", arguments: { id: "{widget}" } },
          ...operations,
        },
      },
    ],
    tools: [
      { key: "ship", permission: "shop.tool.ship", tool: "ship" },
      { key: "report", permission: "shop.tool.report", tool: "report", effect: "read-only" },
    ],
  };
}

export const rename = (name: string, id = "1") => ({
  resource: "shop.widget",
  operation: "update",
  id,
  input: { name },
});
export const ship = { resource: "shop.tool", action: "ship", input: { to: "Lisbon" } };

/** A stand-in server with two widgets, connected to the tenant until the test ends. */
export async function connectShop(tenant: Tenant, { generation = 2026, settings = {}, ...changes } = {}) {
  const widgets: Record<string, unknown>[] = [1, 2].map((id) => ({
    id,
    name: `Widget ${id}`,
    cost: "cost-of-a-widget",
  }));
  const find = (input) => widgets.find((widget) => widget.id === input.id);
  const tools: StandInTool[] = [
    { name: "list_widgets", inputSchema: object(), run: () => textResult({ widgets }) },
    {
      name: "get_widget",
      inputSchema: object({ id }),
      run: (input) => (find(input) ? textResult(find(input)) : errorResult("No such widget")),
    },
    {
      name: "update_widget",
      inputSchema: object({ id, name: text }),
      run: (input) => textResult(Object.assign(find(input), input)),
    },
    {
      name: "ship",
      description: "Ships an order.",
      inputSchema: object({ to: text }),
      run: () => textResult("Shipped."),
    },
    { name: "report", inputSchema: object(), run: () => textResult("All is well.") },
  ];
  const server = await startMcpServer(tools, { generation });
  onTestFinished(server.close);
  const contract = shopContract(pinsOf(tools), changes);
  const connected = await connectServer(tenant, contract, { base_url: server.url, ...settings });
  const tool = (name: string) => server.tools.find((each) => each.name === name);
  return { ...connected, server, widgets, contract, tool };
}
