import { describe, expect } from "vitest";
import { resource, test } from "./small-app";

const items = { resource: "shop.item" };
const contract = { resources: [resource("item")] };
const taking = (schema) => ({
  resources: [resource("item", { descriptor: { mutation: { create_input_schema: schema } } })],
});
const create = (input) => ({ ...items, operation: "create", input });
const range = (length, make) => Array.from({ length }, (_, at) => make(at));

test("each way in which an App fails has its code, with the App's own words", async ({ shop }) => {
  let answer = {};
  const app = await shop(contract, () => answer);
  for (const [given, code, words] of [
    [{ status: 400, body: { errors: [{ field: "q", message: "too short" }] } }, "app_rejected", "q: too short"],
    [{ status: 401, body: "bad token" }, "app_rejected", "bad token. An owner must check the Connection's secret"],
    [{ status: 404 }, "not_found", "answered 404"],
    [{ status: 503, body: "<html>Down</html>" }, "app_error", "answered 503. Try again later"],
    [{ status: 302, headers: { location: "/sign-in" } }, "app_error", "never follows"],
    [{ body: "<html>Sign in</html>" }, "app_error", "records_at"],
    [{ body: { data: [] } }, "app_error", "records_at"],
  ]) {
    answer = given;
    await expect(app.agent.call("data_query", items)).rejects.toMatchObject({
      code,
      detail: expect.stringContaining(words),
    });
  }
  expect(new Set(app.requests.map(({ url }) => url))).toEqual(new Set(["/items"]));
});

test("an App that is slow or down fails the call, and no Plan is made", async ({ shop }) => {
  const app = await shop(contract, () => new Promise(() => {}), { timeout_ms: 200 });
  const update = { ...items, operation: "update", id: "1", input: { name: "a" } };
  await expect(app.agent.call("data_query", items)).rejects.toMatchObject({ status: 504, code: "app_timeout" });
  await expect(app.agent.call("data_mutate", update)).rejects.toMatchObject({ code: "app_timeout" });
  await app.close();
  await expect(app.agent.call("data_mutate", update)).rejects.toMatchObject({ status: 502, code: "app_error" });
  expect((await app.agent.call("plan_list")).plans).toEqual([]);
  expect((await app.agent.call("data_describe", items)).title).toBe("item");
});

describe("a hostile schema", () => {
  test("is refused with every fault, fetches nothing, and leaves the revision in use", async ({
    shop,
    serve,
    tenant,
  }) => {
    const remote = await serve(() => ({ body: { type: "string" } }));
    const app = await shop(contract, () => undefined);
    const properties = {
      remote: { $ref: `${remote.origin}/schema.json` },
      endless: { $ref: "#/properties/endless" },
      ahead: { pattern: "(?=a)" },
      vast: { pattern: "(abcdefghijklmnop){1000}" },
    };
    const { body } = await tenant.owner.send("POST", "/apply", {
      apps: [{ ...app.configuration.apps[0], ...taking({ properties }) }],
    });
    expect(body.issues.map(({ path }) => path.split("/").at(-2)).sort()).toEqual([
      "ahead",
      "endless",
      "remote",
      "vast",
    ]);
    expect(remote.requests).toEqual([]);
    expect((await app.agent.call("data_describe", items)).operations.create.input_schema.properties).toEqual({
      name: { type: "string" },
    });
  });

  test("cannot make its patterns costly together", async ({ shop }) => {
    const properties = Object.fromEntries(range(3000, (at) => [`p${at}`, { pattern: `${at}(abcd){1000}` }]));
    await expect(shop(taking({ properties }), () => undefined)).rejects.toMatchObject({
      detail: expect.stringContaining("too large together"),
    });
  });

  test("cannot keep the check of an input busy", async ({ shop }) => {
    const properties = {
      slow: { pattern: "^(a+)+$" },
      wide: { pattern: "(a|b)*a[ab]{900}c" },
      many: { items: { anyOf: range(300, (at) => ({ const: at })) } },
    };
    const { agent } = await shop(taking({ properties }), () => undefined);
    const codeOf = async (input) => (await agent.send("POST", "/tools/data_mutate", create(input))).body.code;
    expect(await codeOf({ slow: `${"a".repeat(50_000)}!` })).toBe("invalid_input");
    expect(await codeOf({ wide: "ab".repeat(500_000) })).toBe("too_large");
    expect(await codeOf({ many: range(500_000, () => -1) })).toBe("too_large");
  });
});
