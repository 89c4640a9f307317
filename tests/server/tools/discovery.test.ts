import { describe, expect } from "vitest";
import { notesContract } from "@/examples/notes/contract";
import { connectMcp } from "@/tests/support/mcp";
import { pagesOf, resource, test } from "./small-app";

const allowing = (...permissions: string[]) => ({
  roles: [{ name: "note-taker", permissions: ["agent.data.read", "agent.data.write", ...permissions] }],
});
const names = ({ resources }) => resources.map((each) => each.resource);

describe("data_catalog", () => {
  test("lists what the caller may read, each with the operations open to them", async ({ notes, tenant }) => {
    await tenant.apply(allowing("notes.note.read", "notes.note.approve"));
    expect(await notes.agent.call("data_catalog")).toEqual({
      resources: [
        {
          resource: "notes.note",
          title: "Note",
          description: expect.stringContaining("one meeting"),
          // "reject" needs notes.note.approve: a permission is never derived from a key.
          operations: ["note.list", "note.detail", "note.approve", "note.reject", "note.readiness"],
        },
      ],
      next_cursor: null,
    });
  });

  test("ranks by name, then title, description and actions", async ({ shop }) => {
    const action = {
      key: "send_invoice",
      permission: "shop.order.send",
      method: "POST",
      path: "/orders/{order:id}/send",
    };
    const resources = [
      resource("order", { descriptor: { actions: [action] } }),
      resource("payment", { descriptor: { description: "Settles an invoice." } }),
      resource("bill", { descriptor: { title: "Supplier invoice" } }),
      resource("InvoiceLine"),
      resource("invoice"),
      resource("customer", { descriptor: { title: "顧客台帳" } }),
    ];
    const { agent } = await shop({ resources }, () => undefined);
    const found = async (search) => names(await agent.call("data_catalog", { search }));
    expect(await found("Invoices")).toEqual([
      "shop.invoice",
      "shop.InvoiceLine",
      "shop.bill",
      "shop.payment",
      "shop.order",
    ]);
    expect(await found("line")).toEqual(["shop.InvoiceLine"]);
    expect(await found("台帳")).toEqual(["shop.customer"]);
    expect(await found("zebra")).toEqual([]);
  });

  test("finds one tool among a hundred by its description, of those that the caller may use", async ({
    shop,
    tenant,
  }) => {
    const tool = (key, description) => ({
      key,
      description,
      permission: `shop.${key}`,
      method: "POST",
      path: `/${key}`,
    });
    const tools = Array.from({ length: 98 }, (_, at) =>
      tool(`op${at}`, `Gets report ${at} of a customer in the shop.`),
    );
    tools.splice(60, 0, tool("rx7", "Sends money back to a customer's card."), tool("rx8", "Sends a parcel back."));
    const { agent } = await shop({ resources: [resource("customer"), resource("card")], tools }, () => undefined);
    const first = async (search) => (await agent.call("data_catalog", { search })).resources[0];

    const found = await first("send the money back to a customer");
    expect(found.resource).toBe("shop.tool");
    expect(found.operations).toEqual(["tool.rx7", "tool.rx8", "tool.op0", "tool.op1", "tool.op2"]);
    expect(found.matches[0]).toEqual({ action: "rx7", description: tools[60].description, effect: "non-idempotent" });
    expect((await first("parcels")).operations).toEqual(["tool.rx8"]);
    expect((await first("customer")).resource).toBe("shop.customer");
    expect((await first("tools")).operations).toHaveLength(100);

    await tenant.apply({
      roles: [{ name: "clerk", permissions: ["agent.data.read", "agent.data.write", "shop.rx7"] }],
    });
    expect(await first("parcels")).toBeUndefined();
  });

  test("pages to a null cursor, and leaves out a Resource without a model or permissions", async ({ shop }) => {
    const keys = Array.from({ length: 12 }, (_, at) => `kind${at}`);
    const leftOut = [resource("secret", { permissions: undefined }), resource("draft", { model: undefined })];
    const { agent } = await shop({ resources: [...leftOut, ...keys.map((key) => resource(key))] }, () => undefined);
    const pages = await pagesOf(agent, "data_catalog", {}, [4]);
    expect(pages.map((page) => page.resources.length)).toEqual([4, 4, 4]);
    expect(pages.flatMap(names)).toEqual(keys.map((key) => `shop.${key}`));
    await expect(agent.call("data_query", { resource: "shop.secret" })).rejects.toMatchObject({ code: "not_found" });
  });
});

test("a search for what cannot be done gives the reason", async ({ shop }) => {
  const upload = { name: "Attach a file", reason: "The gateway sends no files." };
  const resources = [resource("order"), resource("refund", { model: undefined })];
  const { agent } = await shop({ resources, not_offered: [upload] }, () => undefined);
  const search = (search) => agent.call("data_catalog", { search });

  expect(await search("attaching files to an order")).toMatchObject({
    resources: [{ resource: "shop.order" }],
    not_offered: [{ binding: "shop", ...upload }],
  });
  expect((await search("refunds")).not_offered).toMatchObject([{ reason: expect.stringContaining("no model") }]);
  expect(await search("order")).not.toHaveProperty("not_offered");
  expect(await search("payroll")).toMatchObject({ resources: [], note: expect.stringContaining("an owner must add") });
});

describe("data_describe", () => {
  test("always fits over MCP, and its notes lead to all that HTTP gives", async ({ shop }) => {
    const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`p${at}`, make(at)]));
    const object = (count, make = (at) => ({ type: "string", description: `Value ${at}. `.repeat(8) })) => ({
      type: "object",
      properties: many(count, make),
    });
    const order = resource("order", {
      descriptor: {
        mutation: { create_input_schema: object(150), update_input_schema: object(4, () => object(200)) },
        actions: Object.keys(many(400, String)).map((key) => ({
          key,
          permission: `shop.order.${key}`,
          description: "Does one of many things to an order.",
          method: "POST",
          path: `/orders/{order:id}/${key}`,
        })),
      },
    });
    const { agent } = await shop({ resources: [order] }, () => undefined);
    const client = await connectMcp(agent);
    const ask = async (args) => {
      const call = { name: "data_describe", arguments: { resource: "shop.order", ...args } };
      const { content, isError, structuredContent } = await client.callTool(call);
      expect([isError, content[0].text.length < 50_000]).toEqual([false, true]);
      return structuredContent;
    };
    const whole = await agent.call("data_describe", { resource: "shop.order" });

    const { operations, actions } = await ask({});
    expect(operations.create.input_schema).toEqual({ folded: "Call data_describe with operation create." });
    expect((await ask({ operation: "create" })).operations.create).toEqual(whole.operations.create);
    expect((await ask({ operation: "order.p7" })).actions).toEqual([whole.actions[7]]);
    const partIn = ({ folded }) => folded.split("with part ")[1];
    const { value: rest } = await ask({ part: partIn(actions.at(-1)) });
    expect([...actions.slice(0, -1), ...rest]).toEqual(whole.actions);
    const { properties } = (await ask({ operation: "update" })).operations.update.input_schema;
    const { value } = await ask({ operation: "update", part: partIn(properties.p0) });
    expect(value).toEqual(whole.operations.update.input_schema.properties.p0);
    await client.close();
  });

  test("says of a field that it is read as an object and written as an id", async ({ shop }) => {
    const fields = { id: { type: "integer" }, buyer: { type: "integer", read_at: "/buyer/id" } };
    const { agent } = await shop({ resources: [resource("order", { descriptor: { fields } })] }, () => undefined);
    const described = await agent.call("data_describe", { resource: "shop.order" });
    expect(described.fields.map(({ note }) => note).filter(Boolean)).toEqual([
      `Read as an object, and written as that object's "id".`,
    ]);
  });

  test("tells what is supported from what is allowed, and gives whole schemas", async ({ notes, tenant }) => {
    await tenant.apply(allowing("notes.*.read", "notes.note.update"));
    const note = await notes.agent.call("data_describe", { resource: "notes.note" });
    expect(note.operations).toMatchObject({
      create: { supported: true, allowed: false, effect: "idempotent" },
      update: { supported: true, allowed: true, effect: "reconcilable" },
    });
    expect(note.operations.create.input_schema).toEqual(
      notesContract.resources[0].descriptor.mutation.create_input_schema,
    );
    expect(note.actions).toContainEqual(
      expect.objectContaining({ key: "reject", permission: "notes.note.approve", allowed: false }),
    );
    expect(note).toMatchObject({ filters: [{ name: "status" }, { name: "tag" }], search: true, parent: null });
    expect(JSON.stringify(note)).not.toContain("share_secret");

    expect(await notes.agent.call("data_describe", { resource: "notes.comment" })).toMatchObject({
      parent: { resource: "notes.note", params: ["note"] },
      references: [{ field: "note_id", resource: "notes.note" }],
      operations: { delete: { supported: false, reason: expect.stringContaining("has no DELETE") } },
    });
    await expect(
      notes.agent.call("data_mutate", { resource: "notes.comment", operation: "delete", id: "1" }),
    ).rejects.toMatchObject({
      code: "unsupported_operation",
      detail: expect.stringContaining("It has: list, detail, create."),
    });
  });

  test("gives labels in the locale, else in its language, else as written", async ({ notes }) => {
    const label = async (locale) =>
      (await notes.agent.call("data_describe", { resource: "notes.note", locale })).fields[1].label;
    expect([await label("ko"), await label("ko_KR"), await label("fr")]).toEqual(["제목", "제목", "Title"]);
  });

  test("names the nearest Resource, but none that the caller may not read", async ({ notes, tenant }) => {
    await tenant.apply(allowing("notes.note.read"));
    const detail = async (resource) =>
      (await notes.agent.send("POST", "/tools/data_describe", { resource })).body.detail;
    expect(await detail("note")).toContain('Did you mean "notes.note"? Valid choices: notes.note.');
    expect(await detail("notes.comment")).toBe((await detail("notes.nothing")).replace("nothing", "comment"));
  });
});

describe("app_navigation_read", () => {
  test("lists Apps with their tools, and guides whose work actions are ordinary calls", async ({ notes, tenant }) => {
    const { apps } = await notes.agent.call("app_navigation_read");
    expect(apps).toMatchObject([{ key: "notes", binding: "notes", name: "Notes", tools: [{ key: "weekly_digest" }] }]);
    expect(apps[0]).not.toHaveProperty("guides");
    const [{ guides }] = (await notes.agent.call("app.navigation.read", { include_guides: true })).apps;
    expect(guides.map(({ name }) => name)).toEqual(["notes.finish", "notes.review"]);

    await tenant.apply(allowing("notes.note.read"));
    const [ask, , submit] = (await notes.agent.call("app_navigation_read", { guide: "notes.finish" })).guide.steps;
    expect([ask.call.allowed, submit.call.allowed]).toEqual([true, false]);
    expect(await notes.agent.call(ask.call.tool, { ...ask.call.arguments, id: "1" })).toMatchObject({
      result: { ready: true },
    });
    await expect(notes.agent.call(submit.call.tool, { ...submit.call.arguments, id: "1" })).rejects.toMatchObject({
      code: "forbidden",
    });
  });

  test("lists an App only while it is enabled, and to holders of its navigation permission", async ({
    notes,
    tenant,
  }) => {
    const listed = async () => (await notes.agent.call("app_navigation_read")).apps.length;
    await tenant.apply({
      apps: [{ ...notesContract, navigation: { permission: "notes.menu.read" } }],
      ...allowing("notes.note.*"),
    });
    expect(await listed()).toBe(0);
    await expect(notes.agent.call("app_navigation_read", { guide: "notes.finish" })).rejects.toMatchObject({
      code: "not_found",
    });
    await tenant.apply(allowing("notes.menu.read"));
    expect(await listed()).toBe(1);
    await tenant.apply({ apps: [{ ...notesContract, disabled: true }], ...allowing("notes.*") });
    expect(await listed()).toBe(0);
  });
});
