import { describe, expect } from "vitest";
import { resource, test } from "@/tests/server/tools/small-app";
import { WRITER } from "@/tests/support/notes";

const update = (name = "Lamp") => ({ resource: "shop.item", operation: "update", id: "1", input: { name } });
const path = "/items/{item:id}";

describe("version_field", () => {
  const schema = {
    type: "object",
    required: ["lockVersion"],
    properties: { name: { type: "string" }, lockVersion: { type: "integer" } },
  };
  const versioned = (http = {}) => ({
    http,
    resources: [
      resource("item", {
        descriptor: {
          fields: { id: {}, name: {}, lockVersion: { type: "integer" } },
          mutation: { update_input_schema: schema },
        },
        operations: { update: { path, version_field: "lockVersion" }, delete: { path, version_field: "lockVersion" } },
      }),
    ],
  });

  /** `meanwhile` runs between the gateway's read and its write. */
  function lockingApp(parse: (text: string) => Record<string, unknown> = JSON.parse) {
    const state = { item: { id: 1, name: "Chair", lockVersion: 4 }, isGone: false, meanwhile: () => {} };
    const handle = ({ method, text, query }) => {
      if (method === "GET") return state.isGone ? undefined : { body: state.item };
      state.meanwhile();
      const { lockVersion, name } = method === "DELETE" ? Object.fromEntries(query) : parse(text);
      if (String(lockVersion) !== String(state.item.lockVersion)) return { status: 409, body: { message: "Stale" } };
      state.isGone = method === "DELETE";
      Object.assign(state.item, { name, lockVersion: state.item.lockVersion + 1 });
      return { status: 204 };
    };
    return { state, handle };
  }

  test.for([
    ["json", JSON.parse, '{"name":"Lamp","lockVersion":5}'],
    ["form", (text) => Object.fromEntries(new URLSearchParams(text)), "name=Lamp&lockVersion=5"],
  ])("the gateway sends the version that it checked, as %s", async ([format, parse, sent], { shop, tenant }) => {
    const { state, handle } = lockingApp(parse);
    const app = await shop(versioned({ format }), handle);
    const remove = { resource: "shop.item", operation: "delete", id: "1" };
    const { plan } = await app.agent.call("data_mutate_batch", { items: [update(), update("Desk"), remove] });
    expect(plan.steps[0].changes).toEqual([{ field: "name", before: "Chair", after: "Lamp" }]);
    state.item.lockVersion++;

    const { steps } = await app.agent.ended(await tenant.approve(plan));
    expect(steps).toMatchObject(Array(3).fill({ status: "succeeded", mismatches: [] }));
    expect([app.writes()[0].text, app.writes()[2].url]).toEqual([sent, "/items/1?lockVersion=7"]);
    const { attempts } = await tenant.owner.get(`/plans/${plan.id}/steps/0/attempts`);
    expect(attempts[0].request.body).toBe(sent);
  });

  test("a conflict is stale, and an agent cannot choose the version", async ({ shop }) => {
    const { state, handle } = lockingApp();
    const app = await shop(versioned(), handle);
    state.meanwhile = () => Object.assign(state.item, { name: "Theirs", lockVersion: 5 });
    expect((await app.carryOut("data_mutate", update())).steps).toMatchObject([
      { status: "stale", drift: [{ field: "name", after: "Theirs" }] },
    ]);
    await expect(app.agent.call("data_mutate", { ...update(), input: { lockVersion: 9 } })).rejects.toMatchObject({
      issues: [{ path: "/input/lockVersion" }],
    });
  });
});

test.for([
  ["weak", "succeeded", 'W/"7"'],
  [true, "failed", undefined],
])(
  "with if_match: %s, an App that demands a weak ETag makes the Step %s",
  async ([if_match, status, sent], { shop }) => {
    const item = { id: 1, name: "Chair" };
    const contract = { resources: [resource("item", { operations: { update: { path, if_match } } })] };
    const app = await shop(contract, ({ method, headers, text }) => {
      if (method !== "GET" && headers["if-match"] !== 'W/"7"') return { status: 412 };
      return { headers: { etag: 'W/"7"' }, body: Object.assign(item, JSON.parse(text || "{}")) };
    });
    expect((await app.carryOut("data_mutate", update())).steps[0].status).toBe(status);
    expect(app.writes().map(({ headers }) => headers["if-match"])).toEqual([sent]);
  },
);

describe("who_am_i", () => {
  const contract = { who_am_i: { header: "X-Act-As", path: "/me", at: "/user/login" }, resources: [resource("item")] };
  const asPerson = { headers: { "x-act-as": "{principal.email}" } };
  const actingApp = (state) => (request) => {
    const login = state.obeys ? request.headers["x-act-as"].toUpperCase() : "admin";
    return { body: request.path === "/me" ? { user: { login } } : { id: 1, name: "Lamp" } };
  };

  test("an App that ignores the header gets neither a read nor a write", async ({ shop }) => {
    const app = await shop(contract, actingApp({ obeys: false }), asPerson);
    const create = { resource: "shop.item", operation: "create", input: { name: "Lamp" } };
    await expect(app.agent.call("data_detail", { resource: "shop.item", id: "1" })).rejects.toMatchObject({
      code: "forbidden",
      detail: expect.stringContaining(WRITER),
    });
    expect((await app.carryOut("data_mutate", create)).steps).toMatchObject([
      { status: "failed", error: { code: "forbidden" } },
    ]);
    expect(new Set(app.requests.map((request) => request.path))).toEqual(new Set(["/me"]));
  });

  test("reads share a check, and each write has its own", async ({ shop, tenant }) => {
    const state = { obeys: true };
    const app = await shop(contract, actingApp(state), asPerson);
    expect((await app.carryOut("data_mutate", update())).status).toBe("completed");
    expect(app.requests.filter((request) => request.path === "/me")).toHaveLength(2);

    const { plan } = await app.agent.call("data_mutate", update("Desk"));
    state.obeys = false;
    expect((await app.agent.ended(await tenant.approve(plan))).status).toBe("failed");
    expect(app.writes()).toHaveLength(1);
  });

  test("a Connection that names nobody is not checked", async ({ shop }) => {
    const app = await shop(contract, actingApp({ obeys: false }));
    await app.agent.call("data_detail", { resource: "shop.item", id: "1" });
    expect(app.requests.map((request) => request.path)).toEqual(["/items/1"]);
  });
});
