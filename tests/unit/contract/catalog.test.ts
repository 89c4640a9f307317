import { describe, expect, it } from "vitest";
import { z } from "zod";
import type { StandardOperation } from "@/lib/contract/catalog";
import { compileContract, loadContract } from "@/lib/contract/compile/compile";
import { tightenApp } from "@/lib/contract/compile/tighten";
import { describeResource, descriptionSchema } from "@/lib/contract/records/describe";
import { visibleRecord } from "@/lib/contract/records/record";
import { contractSchema } from "@/lib/contract/schema/contract";
import {
  compiled,
  type Edit,
  ORDER,
  ORDERS,
  object,
  operationOf,
  resourceOf,
  shop,
  shopResource,
  withDescriptor,
} from "./fixtures";

const controller = "Shop.OrderController";

describe("compiling", () => {
  it("drops `disabled`, and gives the same App for what is left", () => {
    const result = compileContract({ ...shop(), disabled: true });
    expect(result).toEqual({ ok: true, value: { contract: shop(), app: loadContract(shop()) } });
  });

  it("gives the update's If-Match to an action on the same route, unless the action declines it", () => {
    const honouring = (if_match?: boolean) =>
      shopResource("order", ({ order }) => {
        order.operations = { ...order.operations, update: { if_match: true } };
        for (const action of order.descriptor?.actions ?? []) if (if_match !== undefined) action.if_match = if_match;
      });
    expect(operationOf(honouring(), "hold").ifMatch).toBe(true);
    expect(operationOf(honouring(), "ship").ifMatch).toBe(false);
    expect(operationOf(honouring(false), "hold").ifMatch).toBe(false);
    expect(operationOf(shopResource("order"), "hold").ifMatch).toBe(false);
  });

  it("has a format that editors can read as JSON Schema", () => {
    const schema = z.toJSONSchema(contractSchema, { io: "input", unrepresentable: "any" });
    expect(schema).toMatchObject({ required: ["contract", "key", "name"], additionalProperties: false });
  });

  it("leaves out a Resource without permissions, and what lives under it", () => {
    const app = compiled(shop(({ order }) => delete order.permissions));
    expect([...app.resources.keys()]).toEqual(["tool"]);
    expect(app.leftOut).toEqual([
      { key: "order", reason: expect.stringContaining("no permissions") },
      { key: "line", reason: expect.stringContaining("its parent, order") },
    ]);
  });

  it("finds routes by the controller, and gives each its default effect", () => {
    const found = Object.values(shopResource("order").operations).map(
      (each) => each.supported && [each.method, each.path, each.effect],
    );
    expect(found).toEqual([
      ["GET", ORDERS, "read-only"],
      ["GET", ORDER, "read-only"],
      ["POST", ORDERS, "non-idempotent"],
      ["PATCH", ORDER, "reconcilable"],
      ["DELETE", ORDER, "reconcilable"],
    ]);
  });

  it("takes PUT and PATCH for one candidate, and a GET below a record for none", () => {
    const order = shopResource("order", ({ contract }) =>
      contract.routes?.unshift(
        { method: "PUT", path: ORDER, controller },
        { method: "GET", path: `${ORDER}/log`, controller },
      ),
    );
    expect(operationOf(order, "update").method).toBe("PATCH");
    expect(operationOf(order, "list").path).toBe(ORDERS);
  });

  const replacing =
    (properties: Parameters<typeof object>[0]): Edit =>
    ({ order }) => {
      order.operations = { update: { replaces: true } };
      withDescriptor(order, { mutation: { update_input_schema: object(properties) } });
    };

  it.each<[string, `${string}.${StandardOperation}`, string, Edit]>([
    [
      "two collections",
      "order.list",
      "Several routes",
      ({ contract }) => contract.routes?.push({ method: "GET", path: "/old", controller }),
    ],
    [
      "a controller of another namespace",
      "order.list",
      "Other.OrderController",
      ({ contract }) =>
        Object.assign(contract, {
          namespace: "Other",
          resources: [{ key: "order", model: { name: "Order" }, permissions: { read: "shop.read" } }],
        }),
    ],
    ["no route", "order.delete", "has no DELETE", ({ contract }) => contract.routes?.pop()],
    ["no permission", "order.delete", "permissions.delete", ({ order }) => delete order.permissions?.delete],
    ["no input schema", "order.update", "update_input_schema", ({ order }) => delete order.descriptor?.mutation],
    [
      "a route without the id",
      "order.delete",
      "lacks {order}",
      ({ order }) => Object.assign(order, { operations: { delete: { path: ORDERS } } }),
    ],
    ["a route without the parent", "line.detail", "declare parent_match", ({ line }) => delete line.parent_match],
    [
      "a parent_match of something else",
      "line.detail",
      "Name {order}",
      ({ line }) => Object.assign(line, { parent_match: { sku: "*" } }),
    ],
    [
      "a parent that a create cannot name",
      "line.create",
      "no *",
      ({ line }) => Object.assign(line, { parent_match: { url: "*/{order}" } }),
    ],
    [
      "an id named like its parent's",
      "line.detail",
      "no parameter for the record's id",
      ({ line }) => Object.assign(line.operations ?? {}, { detail: { path: "/lines/{order}" } }),
    ],
    ["replacing a hidden field", "order.update", "a writable field is hidden", replacing({ memo: {}, card_token: {} })],
    ["replacing a write_only field", "order.update", "pin cannot be read", replacing({ memo: {}, pin: {} })],
  ])("says why with %s, %s is unsupported", (_, name, reason, edit) => {
    const [key = "", kind] = name.split(".");
    expect(shopResource(key, edit).operations[kind as StandardOperation]).toEqual({
      supported: false,
      name,
      reason: expect.stringContaining(reason),
    });
  });
});

describe("describing", () => {
  const app = compiled(shop());
  const describeShop = (key: string, locale?: string, fixedParams: string[] = []) =>
    describeResource(app, resourceOf(app, key), {
      locale,
      fixedParams,
      allowed: ({ effect }) => effect === "read-only",
    });

  it("names each field's source, and keeps what a later source does not restate", () => {
    expect(describeShop("order").fields.slice(0, 3)).toEqual([
      { name: "number", type: "integer", field_source: "schema" },
      { name: "account", type: "integer", field_source: "transfer", label: "Account" },
      { name: "memo", type: "string", field_source: "descriptor", label: "Memo" },
    ]);
  });

  it.each([
    ["de", "Vermerk"],
    ["de-AT", "Vermerk"],
    ["fr", "Memo"],
    ["constructor", "Memo"],
  ])("labels in %s as %s", (locale, label) => {
    expect(describeShop("order", locale).fields[2]?.label).toBe(label);
  });

  it("mentions a hidden field nowhere, and keeps the rest of a schema whole", () => {
    const description = describeShop("order");
    expect(JSON.stringify(description)).not.toMatch(/card_token|buyer_phone/);
    expect(description.operations.create.input_schema).toMatchObject({
      properties: { address: { required: ["city"] } },
    });
    expect(description.sorts).toEqual(["memo", "-memo"]);
    expect(descriptionSchema.parse(description)).toEqual(description);
  });

  it("tells what is supported from what is allowed", () => {
    const { operations } = describeShop("line");
    expect(operations.list).toMatchObject({ supported: true, allowed: true });
    expect(operations.create).toMatchObject({ supported: true, allowed: false });
    expect(operations.delete).toMatchObject({ supported: false, allowed: false });
    expect(describeShop("order").actions[0]).toMatchObject({
      key: "hold",
      permission: "shop.order.manage",
      takes_id: true,
    });
  });

  it("asks only for the parent parameters that the Connection leaves open", () => {
    expect(describeShop("order").parent).toBeNull();
    expect(describeShop("line").parent).toEqual({ resource: "order", params: ["order"] });
    expect(describeShop("line", "en", ["order"]).parent).toEqual({ resource: "order", params: [] });
    expect(describeShop("line").references).toEqual([{ field: "order_number", resource: "order" }]);
  });
});

describe("a pinned revision", () => {
  const current = shop(({ order, contract }) => {
    order.permissions = { read: "shop.order.view" };
    withDescriptor(order, { fields: { tag_ids: { hidden: true }, account: { hidden: true }, card_token: {} } });
    contract.routes = [];
  });
  const order = resourceOf(tightenApp(shop(), current), "order");

  it("keeps its routes, and needs the permissions of both revisions", () => {
    expect(operationOf(order, "list").path).toBe(ORDERS);
    expect(order.readPermissions).toEqual(["shop.order.read", "shop.order.view"]);
    expect(operationOf(order, "update").permissions).toEqual(["shop.order.update"]);
  });

  it("hides what either revision hides, wherever either reads it", () => {
    const raw = { number: 1, account: 4, card_token: "t", tags: [{ id: 9, name: "gift" }] };
    expect(visibleRecord(order, raw)).toEqual({ number: 1, tags: [{ name: "gift" }] });
    expect(order.list.filters.has("account")).toBe(false);
    expect(JSON.stringify(operationOf(order, "update").inputSchema)).not.toContain("account");
  });
});
