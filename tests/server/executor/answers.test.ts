import { describe, expect } from "vitest";
import { resource, test } from "@/tests/server/tools/small-app";

const create = { resource: "shop.item", operation: "create", input: { name: "Lamp" } };
const update = { resource: "shop.item", operation: "update", id: "1", input: { name: "Lamp" } };
const ship = { resource: "shop.item", action: "ship", id: "1" };
const shipping = { key: "ship", permission: "shop.item.update", method: "POST", path: "/items/{item:id}/ship" };

const contract = (more = {}, action = {}) => ({
  resources: [resource("item", { descriptor: { actions: [{ ...shipping, ...action }] }, ...more })],
});
const stepOf = async (app, item) => (await app.carryOut("data_mutate_batch", { items: [item] })).steps[0];

/** Reads find item 1 as it is in `item`, and every write gets `answer` and changes nothing. */
const answering =
  (answer, item = { id: 1, name: "Chair" }) =>
  ({ method }) =>
    method === "GET" ? { body: item } : answer;

const SIGN_IN = { headers: { "content-type": "text/html" }, body: "\n<div><form>Sign in</form></div>" };

describe("a 2xx that does not bear out a write", () => {
  test.for([
    ["a sign-in page", SIGN_IN],
    ["a page with 201", { status: 201, body: "<!DOCTYPE html><title>Portal</title>" }],
    ["ok: false", { body: { ok: false, error: "over_quota" } }],
    ["success: false beside an id", { body: { success: false, id: "request-7" } }],
    ["a list of errors", { body: { errors: [{ message: "Name is taken" }] } }],
    ["status: error", { body: { status: "ERROR" } }],
    ["false", { body: "false" }],
  ])("%s is unknown for a create, an update and an action, and each is sent once", async ([, answer], { shop }) => {
    const app = await shop(contract(), answering(answer));
    for (const item of [create, update, ship]) expect((await stepOf(app, item)).status).toBe("unknown");
    expect(app.writes().map(({ path }) => path)).toEqual(["/items", "/items/1", "/items/1/ship"]);
  });

  test("an answer of another form is unknown for a create, and an update is believed once a read shows it", async ({
    shop,
  }) => {
    const item = { id: 1, name: "Chair" };
    const app = await shop(contract(), ({ method, text }) => {
      if (method === "PATCH") Object.assign(item, JSON.parse(text));
      return { body: method === "GET" ? item : { message: "Thank you" } };
    });
    expect(await stepOf(app, create)).toMatchObject({ status: "unknown", id: null });
    expect(await stepOf(app, update)).toMatchObject({ status: "succeeded", mismatches: [], error: null });
  });

  test.for([
    ["no body", { status: 204 }],
    ["the status's name", { body: "OK" }],
    ["ok: true", { body: { ok: true } }],
    ["a record with an error of its own", { body: { id: 1, name: "Lamp", error: "Bulb is missing" } }],
  ])("%s is a yes", async ([, answer], { shop }) => {
    const app = await shop(contract(), answering(answer, { id: 1, name: "Lamp" }));
    expect(await stepOf(app, create)).toMatchObject({ status: "succeeded", mismatches: [] });
  });
});

describe("a success condition", () => {
  test.for([
    [{ at: "/ok" }, { ok: false, error: "over_quota" }],
    [
      { at: "/result/code", equals: 0 },
      { result: { code: 17 }, message: "over_quota" },
    ],
    [{ at: "/fault", equals: null }, { fault: "over_quota" }],
  ])("%j fails a write and refuses a read, in the App's words", async ([success, body], { shop }) => {
    const app = await shop({ ...contract(), http: { success } }, () => ({ body }));
    const words = expect.stringContaining("over_quota");
    expect(await stepOf(app, create)).toMatchObject({
      status: "failed",
      error: { code: "app_rejected", detail: words },
    });
    for (const [tool, args] of [["data_query"], ["data_detail", { id: "1" }]]) {
      await expect(app.agent.call(tool, { resource: "shop.item", ...args })).rejects.toMatchObject({
        code: "app_rejected",
        detail: words,
      });
    }
  });

  test("an answer that meets it is a yes in any form, and a page is still in doubt", async ({ shop }) => {
    const answers = [{ body: { code: 0, status: "failed" } }, SIGN_IN];
    const app = await shop({ ...contract(), http: { success: { at: "/code", equals: 0 } } }, () => answers.shift());
    expect((await stepOf(app, create)).status).toBe("succeeded");
    expect((await stepOf(app, { ...create, input: { name: "Desk" } })).status).toBe("unknown");
  });

  test("without one, an error is still not taken for a record", async ({ shop }) => {
    const app = await shop(contract(), () => ({ body: { ok: false, error: "not_authed" } }));
    await expect(app.agent.call("data_mutate", update)).rejects.toMatchObject({ code: "app_rejected" });
  });
});

describe("202", () => {
  const QUEUED = { status: 202, body: { id: 1, state: "queued" } };
  const settling = (seconds: number) => ({
    operations: { update: { path: "/items/{item:id}", pending: { settle_seconds: seconds } } },
  });

  test("the Step waits until the write shows, and keeps a rival off its record", async ({ shop, tenant }) => {
    const item = { id: 1, name: "Chair" };
    const app = await shop(contract(), answering(QUEUED, item));
    const { plan } = await app.agent.call("data_mutate", update);
    const { plan: rival } = await app.agent.call("data_mutate", { ...update, input: { name: "Desk" } });
    await tenant.approve(plan);
    const now = async () => (await app.agent.call("plan_status", { plan_id: plan.id })).plan.steps[0];
    await expect.poll(now).toMatchObject({ status: "running", error: { code: "pending" } });
    await tenant.approve(rival);
    const reads = app.requests.length;
    await expect.poll(() => app.requests.length).toBeGreaterThan(reads + 1);
    item.name = "Lamp";

    expect((await app.agent.ended(plan)).steps).toMatchObject([
      { status: "succeeded", mismatches: [], error: null, result: { name: "Lamp" } },
    ]);
    expect((await app.agent.ended(rival)).steps).toMatchObject([{ status: "stale" }]);
    expect(app.writes()).toHaveLength(1);
    const { attempts } = await tenant.owner.get(`/plans/${plan.id}/steps/0/attempts`);
    expect(attempts).toMatchObject([{ outcome: "pending", status: 202 }]);
  });

  test("a write that does not show in time is unknown, until a check finds it", async ({ shop, tenant }) => {
    const item = { id: 1, name: "Chair" };
    const app = await shop(contract(settling(1)), answering(QUEUED, item));
    const plan = await app.carryOut("data_mutate", update);
    expect(plan.steps[0].status).toBe("unknown");
    item.name = "Lamp";
    expect(await tenant.owner.post(`/plans/${plan.id}/steps/0/check`)).toMatchObject({ resolved: true });
    expect(app.writes()).toHaveLength(1);
  });

  test("a job's id is never taken for the record's, though an answer with the record gives one", async ({ shop }) => {
    const lamp = { id: 1, name: "Lamp" };
    const answers = [QUEUED, { status: 202, body: lamp }];
    const app = await shop(contract(), ({ method }) => (method === "GET" ? { body: lamp } : answers.shift()));
    const step = (dedupe_key) => app.carryOut("data_mutate", { ...create, dedupe_key }).then(({ steps }) => steps[0]);
    expect(await step("a")).toMatchObject({ status: "unknown", id: null, mismatches: [] });
    expect(await step("b")).toMatchObject({ status: "succeeded", id: "1", mismatches: [] });
  });

  test.for([
    [{}, "unknown"],
    [{ pending: { final: true } }, "succeeded"],
  ])("an action with nothing to look for and %j ends %s", async ([declared, status], { shop }) => {
    const app = await shop(contract({}, declared), answering({ status: 202, body: { job: "j-1" } }));
    expect((await stepOf(app, ship)).status).toBe(status);
  });
});

test("the id of a queued create's job does not reach a later Step", async ({ shop }) => {
  const operations = { create: { path: "/items", pending: { final: true } } };
  const app = await shop(contract({ operations }), answering({ status: 202, body: { id: "job-7" } }));
  const items = [create, { ...create, input: { name: { $step: 0, path: "/id" } } }];
  const { steps } = await app.carryOut("data_mutate_batch", { items });
  expect(steps.map(({ status }) => status)).toEqual(["succeeded", "failed"]);
  expect(app.writes()).toHaveLength(1);
});

test("a 409 is no conflict while the record's version is the one that was sent", async ({ shop }) => {
  const versioned = contract({
    descriptor: { fields: { id: {}, name: {}, lockVersion: {} } },
    operations: { update: { path: "/items/{item:id}", version_field: "lockVersion" } },
  });
  versioned.resources[0].descriptor.mutation = resource("item").descriptor.mutation;
  const taken = { status: 409, body: { message: "Name is taken" } };
  const app = await shop(versioned, answering(taken, { id: 1, name: "Chair", lockVersion: 3 }));
  expect(await stepOf(app, update)).toMatchObject({
    status: "failed",
    error: { detail: expect.stringContaining("Name is taken") },
  });
});

test("a Step that waits tells nobody to try again, and says so if it has been accepted", async ({
  gateway,
  shop,
  tenant,
}) => {
  const limit = { status: 429, headers: { "retry-after": "600.5" } };
  const answers = [{ status: 201, body: { id: 1, name: "Lamp" } }];
  const app = await shop(contract(), () => answers.shift() ?? limit);
  for (const [name, detail] of [
    [
      "Lamp",
      "The App accepted this Step, but it is not read back yet. The App answered 429. The gateway will try again.",
    ],
    ["Desk", "The App answered 429. The gateway will try again."],
  ]) {
    const { plan } = await app.agent.call("data_mutate", { ...create, input: { name } });
    await tenant.approve(plan);
    const now = async () => (await app.agent.call("plan_status", { plan_id: plan.id })).plan.steps[0];
    await expect.poll(now).toMatchObject({ error: { detail } });
    const { dueAt } = await gateway.services.database.unsafe.plan.findFirst({ where: { id: plan.id } });
    expect(Math.round((dueAt - Date.now()) / 300_000)).toBe(2);
  }
});

describe("charset", () => {
  const inCharset = (charset: string, bytes: Buffer) => () => ({
    headers: { "content-type": `application/json${charset && `; charset=${charset}`}` },
    bytes,
  });
  const KOELN = '{"id":1,"name":"Köln"}';

  test.for([
    ["ISO-8859-1", Buffer.from(KOELN, "latin1")],
    ['"windows-1252"', Buffer.from(KOELN, "latin1")],
    ["UTF-16LE", Buffer.from(KOELN, "utf16le")],
    ["", Buffer.from(`\uFEFF${KOELN}`)],
    ["utf8mb4", Buffer.from(KOELN)],
    ["utf-8, application/json; charset=utf-8", Buffer.from(KOELN)],
  ])("an answer is decoded as declared: %s", async ([charset, bytes], { shop }) => {
    const app = await shop(contract(), inCharset(charset, bytes));
    const { plan } = await app.agent.call("data_mutate", update);
    expect(plan.steps[0].changes).toEqual([{ field: "name", before: "Köln", after: "Lamp" }]);
  });

  test("windows-1252 has its euro sign and its quotes", async ({ shop }) => {
    const app = await shop(
      contract(),
      inCharset("windows-1252", Buffer.from('{"id":1,"name":"\x93\x80\x94"}', "latin1")),
    );
    expect((await app.agent.call("data_mutate", update)).plan.steps[0].changes).toMatchObject([{ before: "“€”" }]);
  });

  test("a PUT carries a value back whole to an App that also reads in the charset of its answers", async ({ shop }) => {
    let item = { id: 1, name: "Chair", city: "Köln" };
    const properties = { name: {}, city: {} };
    const replacing = resource("item", {
      descriptor: {
        fields: { id: {}, ...properties },
        mutation: { create_input_schema: { type: "object" }, update_input_schema: { type: "object", properties } },
      },
      operations: { update: { method: "PUT", path: "/items/{item:id}", replaces: true } },
    });
    const app = await shop({ resources: [replacing] }, ({ method, text }) => {
      if (method === "PUT") item = { id: 1, ...JSON.parse(Buffer.from(text).toString("latin1")) };
      return inCharset("ISO-8859-1", Buffer.from(JSON.stringify(item), "latin1"))();
    });
    expect(await stepOf(app, update)).toMatchObject({ status: "succeeded", mismatches: [] });
    expect(item).toEqual({ id: 1, name: "Lamp", city: "Köln" });
  });

  test("a refusal counts though its words do not decode", async ({ shop }) => {
    const app = await shop(contract(), () => ({ status: 422, bytes: Buffer.from("Ungültig", "latin1") }));
    expect((await stepOf(app, create)).status).toBe("failed");
  });

  test.for(["", "utf-8", "no-such-charset"])(
    "bytes that are not text in %j are an error",
    async (charset, { shop }) => {
      const app = await shop(contract(), inCharset(charset, Buffer.from(KOELN, "latin1")));
      await expect(app.agent.call("data_mutate", update)).rejects.toMatchObject({
        code: "app_error",
        detail: expect.stringContaining("charset"),
      });
    },
  );
});
