import { describe, expect } from "vitest";
import { PERMISSIONS } from "@/lib/access/permissions";
import { ROUTES } from "@/lib/admin/all-routes";
import { TOOLS } from "@/lib/gateway/call-tool";
import { type Route, TENANT } from "@/lib/http/route";
import { GLOBEX_NOTE } from "@/tests/support/bindings";
import { Client } from "@/tests/support/client";
import { test, type World } from "./world";

const nameOf = ({ method, path }: Route) => `${method} ${path.replace(TENANT, "")}`;
const GUARDED = ROUTES.filter(({ permission }) => permission !== "public");
const OF_TENANT = GUARDED.filter(({ path }) => path.startsWith(TENANT));
const OF_AGENTS = GUARDED.filter(({ permission }) => permission === "agent");
const namesSomething = (route: Route) => /\{(?!slug|name}$)|connections\/\{/.test(route.path);

/** Each is the same for everyone, or is opened by a secret of its own. A new public route must be thought about. */
const PUBLIC = [
  /^GET \/(\.well-known\/.*|api\/(health|metrics|v1\/(openapi\.json|schemas\/.*|sign-in-options)))$/,
  /^GET \/single-sign-on\/\{name}(\/callback)?$/,
  /^POST \/api\/slack\/\{slug}$/,
  /^POST \/api\/oauth\/(register|token|revoke)$/,
  /^POST \/api\/v1\/(setup|password-resets|(invitations|password-resets)\/(preview|accept))$/,
  /^POST \/api\/v1\/connect-links\/(preview|enter|authorize|complete)$/,
  /^GET \/api\/v1\/connect-links\/clients\/\{tenant}$/,
];

/** What a member with no permission may ask. The answer holds only their own, and the names of agents. */
const OPEN_TO_MEMBERS = [
  "GET /agents",
  "GET /agents/{agent}",
  "GET /attention",
  "GET /corrections",
  "GET /personal-tokens",
  "GET /plans",
  "GET /plans/counts",
  "GET /slack/link",
  "GET /tokens",
  "POST /consent",
  "POST /personal-tokens",
];

/** Sends a route's request with the real ids of the world, under its own tenant unless another is named. */
function drive(world: World, client: Client, route: Route, slug = world.tenant.slug) {
  const path = route.path.replace("{slug}", slug).replace(/([\w-]+)\/\{\w+}/g, (_, kind) => {
    if (!world.params[kind]) throw new Error(`${nameOf(route)}: give the world one of "${kind}" for it to name.`);
    return `${kind}/${world.params[kind]}`;
  });
  const input = world.inputs[nameOf(route)] ?? {};
  if (route.method === "POST") return client.send("POST", path, input);
  return client.send(route.method, `${path}?${new URLSearchParams(input)}`);
}

/** For each route, its status and whether its answer told anything of Globex's work. */
async function outcomes(world: World, client: Client, routes: Route[], slug?: string) {
  const found = [];
  for (const route of routes) {
    const { status, body } = await drive(world, client, route, slug);
    const tells = world.secrets.some((secret) => JSON.stringify(body).includes(secret));
    found.push({ route: nameOf(route), status, tells, detail: body.detail });
  }
  return found;
}

/** The outcomes that tell something, or whose status is not one of these. */
async function breaches(world: World, client: Client, routes: Route[], statuses: number[], slug?: string) {
  expect(routes).not.toEqual([]);
  return (await outcomes(world, client, routes, slug)).filter(
    ({ status, tells }) => tells || !statuses.includes(status),
  );
}

async function stateOf({ tenant: { owner }, notes }: World) {
  const { events } = await owner.get("/audit?without_calls=true&limit=500");
  return {
    events: events.filter(({ type }) => !["run.admitted", "audit.exported"].includes(type)).map(({ id }) => id),
    sent: notes.app.requests.length,
  };
}

const grant = ({ tenant }: World, name: string, permissions: readonly string[]) =>
  tenant.apply({ roles: [{ name, permissions }] });

test("no route is public but those that are meant to be", () => {
  const open = ROUTES.filter(({ permission }) => permission === "public").map(nameOf);
  expect(open.filter((name) => !PUBLIC.some((pattern) => pattern.test(name)))).toEqual([]);
});

describe("every route, with real ids", () => {
  test("refuses no token, and a token of the wrong kind", async ({ world }) => {
    const ofPeople = GUARDED.filter((route) => !OF_AGENTS.includes(route));
    expect(await breaches(world, new Client(world.tenant.url), GUARDED, [401])).toEqual([]);
    expect(await breaches(world, world.agent, ofPeople, [401])).toEqual([]);
    expect(await breaches(world, world.tenant.owner, OF_AGENTS, [401])).toEqual([]);
  });

  test("does not exist for another tenant, under either slug", async ({ world }) => {
    const { stranger, ownerOfBoth, slug } = world.other;
    const [naming, others] = [OF_TENANT.filter(namesSomething), OF_TENANT.filter((route) => !namesSomething(route))];
    const before = await stateOf(world);

    for (const client of [stranger, ownerOfBoth]) expect(await breaches(world, client, OF_TENANT, [404])).toEqual([]);
    for (const client of [stranger, world.tenant.owner])
      expect(await breaches(world, client, naming, [404], slug)).toEqual([]);
    const told = (await outcomes(world, stranger, others, slug)).filter(({ tells }) => tells);

    expect(told).toEqual([]);
    expect(JSON.stringify(await stranger.get("/api/v1/me"))).not.toContain(world.tenant.slug);
    expect(await stateOf(world)).toEqual(before);
  });

  test("refuses a member with no permission", async ({ world }) => {
    const open = OF_TENANT.filter((route) => OPEN_TO_MEMBERS.includes(nameOf(route)));
    const closed = [...OF_TENANT, ...GUARDED.filter(({ permission }) => permission === "operator")];
    const before = await stateOf(world);

    // Anyone may link and unlink their own Slack account.
    const linking = OF_TENANT.filter((route) => /^(POST|DELETE) \/slack\/link$/.test(nameOf(route)));
    expect(await breaches(world, world.nobody, linking, [204, 409])).toEqual([]);
    const others = closed.filter((route) => !open.includes(route) && !linking.includes(route));
    expect(await breaches(world, world.nobody, others, [403, 404])).toEqual([]);

    expect(await stateOf(world)).toEqual(before);
    expect(await breaches(world, world.nobody, open, [200, 403, 422])).toEqual([]);
  });

  test("refuses a member with every permission but its own", async ({ world }) => {
    for (const permission of PERMISSIONS) {
      const routes = OF_TENANT.filter((route) => route.permission === permission);
      if (routes.length === 0) continue;
      await grant(world, "nobody", ["notes.*", ...PERMISSIONS.filter((other) => other !== permission)]);
      expect(await breaches(world, world.nobody, routes, [403])).toEqual([]);
    }
  });

  test("keeps one customer's work from an owner who is limited to another", async ({ world }) => {
    const ofGlobex =
      /\/(plans|runs|tokens|connections|customers|connect-links|notices)\/\{|^POST .*\/(tokens|consent|connections|connect-links)$/;
    // A Connection's settings are configuration, which is the whole tenant's.
    const naming = OF_TENANT.filter(
      (route) => ofGlobex.test(nameOf(route)) && nameOf(route) !== "GET /connections/{name}",
    );
    const reading = OF_TENANT.filter(({ method }) => method === "GET");
    const before = await stateOf(world);

    expect(await breaches(world, world.ofInitech, naming, [403, 404])).toEqual([]);
    expect((await outcomes(world, world.ofInitech, reading)).filter(({ tells }) => tells)).toEqual([]);

    expect(await stateOf(world)).toEqual(before);
  });

  test("does not exist for another caller", async ({ world }) => {
    const before = await stateOf(world);
    for (const [who, agent] of Object.entries(world.otherCallers)) {
      expect(await breaches(world, agent, OF_AGENTS.filter(namesSomething), [404]), who).toEqual([]);
      await expect(agent.get(`/handles/${world.waiting.id}`), who).rejects.toMatchObject({ status: 404 });
    }
    expect(await stateOf(world)).toEqual(before);
  });
});

describe("every tool, over HTTP and MCP", () => {
  function argumentsOf({ waiting }: World) {
    const note = { resource: "notes.note", id: GLOBEX_NOTE };
    const write = { resource: "notes.note", operation: "create", input: { title: "Another" } };
    return {
      data_catalog: {},
      data_describe: { resource: "notes.note" },
      data_query: { resource: "notes.note" },
      data_aggregate: { resource: "notes.note", group_by: "title" },
      data_detail: note,
      data_preview: { ...note, action: "readiness" },
      data_verify: { items: [write] },
      data_mutate: write,
      data_action: { ...note, action: "submit" },
      data_mutate_batch: { items: [write] },
      plan_status: { plan_id: waiting.id },
      plan_list: {},
      plan_cancel: { plan_id: waiting.id },
      app_navigation_read: {},
    };
  }

  /** For each tool, called in the world's Run: "ok" or its error's code, which must be the same on both faces. */
  async function codesOf(world: World, agent: Client, tools = TOOLS) {
    const headers = { "countersign-run": world.run.id, accept: "application/json, text/event-stream" };
    const codes = {};
    for (const { name } of tools) {
      const args = argumentsOf(world)[name];
      const { body } = await agent.send("POST", `/tools/${name}`, args, headers);
      const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } };
      const { result } = await agent.post("/api/mcp", call, headers);
      codes[name] = body.code ?? body.items?.[0].code ?? "ok";
      if (name !== "plan_cancel" || body.code)
        expect(result.isError ? JSON.parse(result.content[0].text).error.code : undefined, name).toBe(body.code);
    }
    return codes;
  }
  const each = (tools, code) => Object.fromEntries(tools.map(({ name }) => [name, code]));

  test("finds neither the Run nor the Plans of another caller", async ({ world }) => {
    const before = await stateOf(world);
    for (const [who, agent] of Object.entries(world.otherCallers)) {
      expect(await codesOf(world, agent), who).toEqual({ ...each(TOOLS, "not_found"), plan_list: "ok" });
      expect((await agent.call("plan_list")).plans, who).toEqual([]);
    }
    expect(await stateOf(world)).toEqual(before);
  });

  test("gives no data to a principal who has lost their permissions", async ({ world, onTestFinished }) => {
    await grant(world, "note-taker", []);
    onTestFinished(() => world.tenant.apply({ roles: world.notes.configuration.roles }));
    const tools = TOOLS.filter(({ name }) => !name.startsWith("plan_"));
    const routes = OF_AGENTS.filter((route) => namesSomething(route) && nameOf(route) !== "GET /api/v1/runs/{id}");
    const before = await stateOf(world);

    expect(await codesOf(world, world.agent, tools)).toEqual(each(tools, "forbidden"));
    expect(await breaches(world, world.agent, routes, [403])).toEqual([]);
    expect(JSON.stringify(await world.agent.call("plan_status", { plan_id: world.waiting.id }))).not.toContain(
      "Between",
    );

    expect(await stateOf(world)).toEqual(before);
  });

  test("serves the rightful caller", async ({ world }) => {
    expect(await codesOf(world, world.agent)).toEqual(each(TOOLS, "ok"));
  });
});

// Last, because it changes the world. Without it, a stale id or a misspelt path would pass for a refusal above.
test("the same requests reach the real things for those whose they are", async ({ world }) => {
  const deletions = ["DELETE /connect-links/{id}", "DELETE /tokens/{id}", "DELETE /customers/{key}"];
  const rank = (route: Route) => (route.method === "GET" ? -2 : deletions.indexOf(nameOf(route)));
  const ofOwner = OF_TENANT.toSorted((a, b) => rank(a) - rank(b));
  const found = await outcomes(world, world.agent, OF_AGENTS.filter(namesSomething));
  for (const route of ofOwner) {
    // An earlier request has replaced the link.
    if (nameOf(route) === deletions[0])
      world.params["connect-links"] = (await world.tenant.owner.post("/connections/notes/connect-links")).id;
    found.push(...(await outcomes(world, world.tenant.owner, [route])));
  }

  expect(found.filter(({ status }) => [401, 403, 404].includes(status) || status >= 500)).toEqual([]);
  const telling = found.filter(({ tells }) => tells).map(({ route }) => route);
  const lists = ["attention", "audit", "audit/export", "connect-links", "notices", "plans", "runs", "tokens"];
  expect(telling).toEqual(expect.arrayContaining(lists.map((list) => `GET /${list}`)));
});
