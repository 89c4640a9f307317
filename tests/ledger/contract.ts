export interface Claims {
  ifMatch?: boolean;
  conclusive?: boolean;
  settleSeconds?: number;
  retentionSeconds?: number;
}

const text = { type: "string" };
const object = (properties) => ({ type: "object", properties, additionalProperties: false });
const route = (method: string, path: string) => ({ method, path });
const permissions = (key: string) =>
  Object.fromEntries(["read", "create", "update", "delete"].map((verb) => [verb, `ledger.${key}.${verb}`]));

/** An App with a write of each effect, and a field of each kind that the stale check knows. */
export function ledgerContract({
  ifMatch = false,
  conclusive = true,
  settleSeconds = 1,
  retentionSeconds = 3600,
}: Claims = {}) {
  const account = "/accounts/{account:id}";
  const keyed = {
    effect: "idempotent",
    idempotency: { header: "Idempotency-Key", retention_seconds: retentionSeconds },
  };
  const action = (key: string, more = {}) => ({
    key,
    permission: "ledger.account.update",
    ...route("POST", `${account}/${key}`),
    input_schema: object({ memo: text }),
    ...more,
  });
  const writable = object({ name: text, owner: text, remark: text, tag_ids: { type: "array" } });
  return {
    contract: 1,
    key: "ledger",
    name: "Ledger",
    resources: [
      {
        key: "account",
        model: { name: "Account" },
        permissions: permissions("account"),
        descriptor: {
          title: "Account",
          display_field: "name",
          fields: {
            id: { type: "integer" },
            name: { type: "string", label: "Name" },
            owner: { type: "string", label: "Owner" },
            state: text,
            tag_ids: { type: "array", read_at: "/tags/*/id", unordered: true },
            remark: { type: "string", write_only: true },
            version: { type: "integer", volatile: true },
            pin: { hidden: true },
          },
          mutation: { create_input_schema: writable, update_input_schema: writable },
          actions: [
            action("charge", { effect: "non-idempotent" }),
            action("credit", keyed),
            action("close", { effect: "reconcilable", sets: { state: "closed" } }),
          ],
        },
        operations: {
          list: route("GET", "/accounts"),
          detail: route("GET", account),
          create: { ...route("POST", "/accounts"), ...keyed },
          update: { ...route("PATCH", account), if_match: ifMatch },
          delete: route("DELETE", account),
        },
      },
      {
        key: "entry",
        parent: "account",
        model: { name: "Entry" },
        permissions: permissions("entry"),
        descriptor: {
          title: "Entry",
          fields: { id: { type: "integer" }, memo: text },
          mutation: { create_input_schema: object({ memo: text }) },
        },
        operations: {
          list: route("GET", `${account}/entries`),
          detail: route("GET", `${account}/entries/{entry:id}`),
          create: {
            ...route("POST", `${account}/entries`),
            effect: "reconcilable",
            marker_field: "client_ref",
            probe: {
              ...route("GET", `${account}/entries`),
              query: { client_ref: "{marker}" },
              conclusive,
              settle_seconds: settleSeconds,
            },
          },
        },
      },
    ],
  };
}
