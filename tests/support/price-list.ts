import { text } from "node:stream/consumers";
import { listen } from "./listen";
import type { Tenant } from "./tenant";

const fields = { name: { type: "string", label: "Name" }, price: { type: ["number", "null"], label: "Price" } };
const contract = {
  contract: 1,
  key: "prices",
  name: "Price list",
  resources: [
    {
      key: "product",
      model: { name: "Product" },
      permissions: { read: "prices.product.read", update: "prices.product.update", delete: "prices.product.delete" },
      descriptor: {
        title: "Catalogue item",
        display_field: "name",
        fields: { id: { type: "integer" }, name: fields.name, price: { type: "number", label: "Price" } },
        mutation: {
          update_input_schema: {
            type: "object",
            properties: { name: { type: "string" }, price: { type: fields.price.type } },
          },
        },
      },
      operations: {
        list: { method: "GET", path: "/products" },
        detail: { method: "GET", path: "/products/{product:id}" },
        update: { method: "PATCH", path: "/products/{product:id}" },
        delete: { method: "DELETE", path: "/products/{product:id}" },
      },
    },
  ],
};

/** An App of `count` products, whose prices lie between 20 and 100, and the agent "pricer" for it. */
export async function connectPriceList(tenant: Tenant, count: number) {
  const products = Array.from({ length: count }, (_, at) => ({
    id: at + 1,
    name: `Product ${at + 1}`,
    price: (2000 + ((at * 3696) % 7993)) / 100,
  }));
  const { url, close } = await listen(async (request, response) => {
    const product = products[Number(request.url.split("/")[2]) - 1];
    if (request.method === "PATCH") Object.assign(product, JSON.parse(await text(request)));
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(product ?? products));
  });
  const crn = tenant.crn("prices");
  await tenant.apply({
    apps: [contract],
    connections: [{ name: "prices", app: "prices", base_url: url, secret: null }],
    roles: [{ name: "buyer", permissions: ["agent.data.read", "agent.data.write", "prices.*"] }],
    members: [{ email: "buyer@example.com", roles: ["buyer"] }],
    policies: [{ name: "prices", statements: [{ effect: "allow", connections: [crn], operations: ["*"] }] }],
    agents: [{ name: "pricer", policies: ["prices"], bindings: { prices: { crn } } }],
  });
  const agent = await tenant.agent("pricer", { principal: "buyer@example.com" });
  const update = (id: number, input: object) => ({
    resource: "prices.product",
    operation: "update",
    id: String(id),
    input,
  });
  return {
    products,
    agent,
    close,
    update,
    rise: (id: number, factor = 1.05) => update(id, { price: Math.round(products[id - 1].price * factor * 100) / 100 }),
    propose: async (items: object[], more = {}) => (await agent.call("data_mutate_batch", { items, ...more })).plan,
  };
}
