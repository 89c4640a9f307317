import type { App, Operation, Resource, Target } from "@/lib/contract/catalog";
import { compileContract } from "@/lib/contract/compile/compile";
import type { Contract, DeclaredResource } from "@/lib/contract/schema/contract";
import { type Issue, Problem } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";
import type { AppAnswer } from "@/lib/upstream/messages";

export const ORDERS = "/{store:code}/orders";
export const ORDER = `${ORDERS}/{order:number}`;

export function object(properties: JsonObject, rest: JsonObject = {}): JsonObject {
  return { type: "object", properties, ...rest };
}

function order(): DeclaredResource {
  const writable = {
    memo: { type: "string", minLength: 1 },
    account: { type: "integer" },
    tag_ids: { type: "array", items: { type: "integer" }, uniqueItems: true },
    address: object({ city: { type: "string" } }, { required: ["city"], additionalProperties: false }),
    card_token: { type: "string" },
  };
  return {
    key: "order",
    model: {
      name: "Order",
      columns: [
        { name: "number", type: "integer" },
        { name: "account", type: "string" },
        { name: "memo", type: "string" },
      ],
    },
    transfer: { columns: [{ name: "account", type: "integer", label: "Account" }] },
    permissions: {
      read: "shop.order.read",
      create: "shop.order.create",
      update: "shop.order.update",
      delete: "shop.order.delete",
    },
    descriptor: {
      display_field: "memo",
      url_field: "link",
      fields: {
        memo: { label_key: "order.memo" },
        state: { type: "string", enum: ["open", "held"] },
        link: { type: "string" },
        due_at: { type: "string", format: "date-time" },
        touched_at: { type: "string", volatile: true },
        tag_ids: { type: "array", read_at: "/tags/*/id", unordered: true },
        pin: { type: "string", write_only: true },
        card_token: { hidden: true },
        buyer_phone: { hidden: true, read_at: "/buyer/phone" },
      },
      mutation: {
        create_input_schema: object(writable, { required: ["memo"], additionalProperties: false }),
        update_input_schema: object(writable),
      },
      actions: [
        {
          key: "hold",
          permission: "shop.order.manage",
          method: "PATCH",
          path: ORDER,
          input_schema: object({ why: { type: "string" } }),
          body: { state: "held" },
          sets: { state: "held", memo: "{input.why}" },
          effect: "reconcilable",
        },
        { key: "ship", permission: "shop.order.manage", method: "POST", path: `${ORDER}/ship` },
        {
          key: "quote",
          permission: "shop.order.read",
          method: "GET",
          path: `${ORDER}/quotes/{carrier}`,
          input_schema: object({ carrier: { type: "string" }, zones: { type: "array" } }),
          effect: "read-only",
        },
      ],
    },
    list: {
      query: { state: "any" },
      filters: {
        state: { schema: { type: "string", enum: ["open", "held"] } },
        account: { param: "account_id", schema: { type: "integer" } },
        paid: { schema: { type: "boolean" } },
        tags: { join: ",", schema: { type: "array", items: { type: "string" } } },
        ids: { schema: { type: "array", items: { type: "integer" } } },
        card_token: {},
      },
      sorts: { memo: { asc: { by: "memo" }, desc: { by: "memo", dir: "down" } }, card_token: { asc: { by: "card" } } },
      search: { param: "q" },
    },
  };
}

function line(): DeclaredResource {
  return {
    key: "line",
    parent: "order",
    parent_match: { order_number: "{order}" },
    model: { name: "Line" },
    permissions: { read: "shop.line.read", create: "shop.line.create" },
    descriptor: {
      fields: { order_number: { type: "integer", references: "order" }, sku: { type: "string" } },
      mutation: { create_input_schema: object({ sku: { type: "string" } }) },
    },
    operations: {
      list: { path: `${ORDER}/lines` },
      detail: { path: "/{store:code}/lines/{line:id}" },
      create: {
        path: "/{store:code}/lines",
        effect: "reconcilable",
        marker_field: "ref",
        probe: { path: "/{store:code}/lines", query: { ref: "{marker}" }, conclusive: true, settle_seconds: 5 },
      },
    },
  };
}

export type Edit = (parts: { contract: Contract; order: DeclaredResource; line: DeclaredResource }) => void;

/** A Contract for a shop, with orders by the controller convention and their lines by named routes. */
export function shop(edit?: Edit): Contract {
  const parts = { order: order(), line: line() };
  const controller = "Shop.OrderController";
  const contract: Contract = {
    contract: 1,
    key: "shop",
    name: "Shop",
    namespace: "Shop",
    context: ["store"],
    routes: [
      { method: "GET", path: ORDERS, controller },
      { method: "POST", path: ORDERS, controller },
      { method: "GET", path: ORDER, controller },
      { method: "PATCH", path: ORDER, controller },
      { method: "DELETE", path: ORDER, controller },
    ],
    resources: [parts.order, parts.line],
    tools: [
      {
        key: "takings",
        permission: "shop.takings.read",
        method: "GET",
        path: "/{store:code}/takings",
        effect: "read-only",
      },
    ],
    translations: { en: { "order.memo": "Memo" }, de: { "order.memo": "Vermerk" } },
  };
  edit?.({ contract, ...parts });
  return contract;
}

export function compiled(document: unknown): App {
  const result = compileContract(document);
  if (!result.ok) throw new Error(JSON.stringify(result.issues));
  return result.value.app;
}

export function faultsOf(document: unknown): Issue[] {
  const result = compileContract(document);
  return result.ok ? [] : result.issues;
}

export function resourceOf(app: App, key: string): Resource {
  const resource = app.resources.get(key);
  if (!resource) throw new Error(`No Resource ${key}`);
  return resource;
}

export function shopResource(key: string, edit?: Edit): Resource {
  return resourceOf(compiled(shop(edit)), key);
}

export function operationOf(resource: Resource, key: string): Operation {
  const all = [...Object.values(resource.operations), ...resource.actions.values()];
  const operation = all.find((each) => each.name === `${resource.key}.${key}`);
  if (!operation?.supported) throw new Error(operation?.reason ?? `No operation ${key}`);
  return operation;
}

export function target(id: string | null = null, parent: Record<string, string> = {}): Target {
  return { context: { store: { code: "north" } }, parent, id };
}

export function answer(body: Json, headers: Record<string, string> = {}): AppAnswer {
  return { status: 200, headers, body };
}

export function problemOf(call: () => unknown): Problem {
  try {
    call();
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
  throw new Error("Nothing was refused");
}

export function pathsOf(issues: readonly Issue[]): string[] {
  return issues.map((issue) => issue.path).sort();
}

/** Changes part of a descriptor, one level down. */
export function withDescriptor(resource: DeclaredResource, change: NonNullable<DeclaredResource["descriptor"]>): void {
  const { descriptor } = resource;
  resource.descriptor = {
    ...descriptor,
    ...change,
    fields: { ...descriptor?.fields, ...change.fields },
    mutation: { ...descriptor?.mutation, ...change.mutation },
  };
}
