import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { stringifyJson } from "@/lib/platform/json";
import { test as base } from "@/tests/support/fixtures";
import { WRITER } from "@/tests/support/notes";
import type { Tenant } from "@/tests/support/tenant";

export interface Received {
  method: string;
  /** With its query, as it was sent. */
  url: string;
  path: string;
  query: URLSearchParams;
  headers: Record<string, unknown>;
  /** Not parsed, so that a test sees the very digits and encoding. */
  text: string;
  origin: string;
}
type Answer = { status?: number; headers?: Record<string, string>; body?; bytes?: Buffer };
type Handler = (request: Received) => Answer | undefined | Promise<Answer | undefined>;

/** An App whose whole behaviour is one function. Where that gives nothing, it answers 404. */
export async function listen(handle: Handler) {
  const requests: Received[] = [];
  const server = createServer(async (incoming, response) => {
    const { method = "", url = "", headers } = incoming;
    const { pathname: path, searchParams: query } = new URL(url, origin);
    const request = { method, url, path, query, headers, origin, text: await text(incoming) };
    requests.push(request);
    const { status = 200, body, ...answer } = (await handle(request)) ?? { status: 404 };
    response.writeHead(status, { "content-type": "application/json", ...answer.headers });
    response.end(answer.bytes ?? (typeof body === "object" ? stringifyJson(body) : body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    requests,
    writes: () => requests.filter(({ method }) => method !== "GET"),
    async close() {
      await new Promise((closed) => server.close(closed).closeAllConnections());
    },
  };
}

/** A Resource at /<key>s with all five operations. `more` is laid over it, one level deep. */
export function resource(key: string, { descriptor = {}, operations = {}, ...more } = {}, collection = `/${key}s`) {
  const member = { path: `${collection}/{${key}:id}` };
  const input = { type: "object", additionalProperties: false, properties: { name: { type: "string" } } };
  return {
    key,
    model: { name: key },
    permissions: Object.fromEntries(
      ["read", "create", "update", "delete"].map((kind) => [kind, `shop.${key}.${kind}`]),
    ),
    descriptor: {
      fields: { id: { type: "integer" }, name: { type: "string" } },
      mutation: { create_input_schema: input, update_input_schema: input },
      ...descriptor,
    },
    operations: {
      list: { path: collection },
      create: { path: collection },
      detail: member,
      update: member,
      delete: member,
      ...operations,
    },
    ...more,
  };
}

export async function connect(tenant: Tenant, origin: string, contract: object, connection: object) {
  const crn = tenant.crn("shop");
  const configuration = {
    apps: [{ contract: 1, key: "shop", name: "Shop", ...contract }],
    connections: [{ name: "shop", app: "shop", base_url: origin, ...connection }],
    roles: [{ name: "clerk", permissions: ["agent.data.read", "agent.data.write", "shop.*"] }],
    members: [{ email: WRITER, roles: ["clerk"] }],
    policies: [{ name: "all", statements: [{ effect: "allow", connections: [crn], operations: ["*"] }] }],
    agents: [{ name: "assistant", policies: ["all"], bindings: { shop: { crn } } }],
  };
  await tenant.apply(configuration);
  const agent = await tenant.agent("assistant", { principal: WRITER });
  return {
    agent,
    configuration,
    /** Proposes, approves, and gives the Plan once it has ended. */
    async carryOut(tool: string, args: unknown) {
      const { plan } = await agent.call(tool, args);
      await tenant.approve(plan);
      return agent.ended(plan);
    },
  };
}

type Server = Awaited<ReturnType<typeof listen>>;
type Shop = (
  contract: object,
  handle: Handler,
  connection?: object,
) => Promise<Server & Awaited<ReturnType<typeof connect>>>;

/** `shop` starts a small App, and binds the agent "assistant" to it under that name. */
export const test = base.extend<{ serve: typeof listen; shop: Shop }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  async serve({}, use) {
    const servers: Server[] = [];
    await use(async (handle) => {
      const server = await listen(handle);
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.close()));
  },
  shop: ({ tenant, serve }, use) =>
    use(async (contract, handle, connection = {}) => {
      const server = await serve(handle);
      return { ...server, ...(await connect(tenant, server.origin, contract, connection)) };
    }),
});

/** Follows next_cursor to its end, with each limit in turn, and gives the pages. */
export async function pagesOf(agent, tool: string, args: object, limits: number[]) {
  const pages = [];
  for (let cursor = null; pages.length === 0 || cursor !== null; cursor = pages.at(-1).next_cursor) {
    const limit = limits[pages.length % limits.length];
    pages.push({ ...(await agent.call(tool, { ...args, limit, cursor })), limit });
  }
  return pages;
}
