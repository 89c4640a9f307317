import { request } from "node:http";
import { text } from "node:stream/consumers";
import { errorResult, pinsOf, type StandInTool, startMcpServer, textResult } from "@/tests/support/mcp-server";
import { type Claims, ledgerContract } from "./contract";

const ROUTES = {
  list_accounts: "GET /accounts",
  get_account: "GET /accounts/:account",
  create_account: "POST /accounts",
  update_account: "PATCH /accounts/:account",
  delete_account: "DELETE /accounts/:account",
  charge: "POST /accounts/:account/charge",
  credit: "POST /accounts/:account/credit",
  close: "POST /accounts/:account/close",
  list_entries: "GET /accounts/:account/entries",
  get_entry: "GET /accounts/:account/entries/:entry",
  create_entry: "POST /accounts/:account/entries",
};
const TOOLS = Object.keys(ROUTES).map((name) => ({ name, inputSchema: { type: "object" } }));

/** The ledger as an MCP server. Each call is one request to `ledgerUrl`, so the ledger's log judges both protocols. */
export function startLedgerServer(ledgerUrl: string) {
  const tools = TOOLS.map(
    (tool): StandInTool => ({
      ...tool,
      async run({ account, entry, key, version, ...body }, { response }) {
        const [method, route] = ROUTES[tool.name].split(" ");
        const isRead = method === "GET";
        const path =
          route.replace(":account", account).replace(":entry", entry) + (isRead ? `?${new URLSearchParams(body)}` : "");
        const headers = { ...(key && { "idempotency-key": key }), ...(version && { "if-match": `"${version}"` }) };
        try {
          const answer = await new Promise((resolve, reject) => {
            request(ledgerUrl + path, { method, headers, agent: false }, resolve)
              .on("error", reject)
              .end(isRead || method === "DELETE" ? undefined : JSON.stringify(body));
          });
          const said = await text(answer);
          return answer.statusCode < 300 ? textResult(said) : errorResult(`Status ${answer.statusCode}: ${said}`);
        } catch {
          return void response.destroy();
        }
      },
    }),
  );
  return startMcpServer(tools);
}

/** The same App as `ledgerContract`, with the same claims. */
export function ledgerToolsContract(claims: Claims = {}) {
  const { resources, ...app } = JSON.parse(
    JSON.stringify(ledgerContract(claims)).replaceAll('"ledger.', '"ledger_tools.'),
  );
  const [accounts, entries] = resources;
  const at = { account: "{account:id}" };
  const by = (tool: string, { method, path: _, idempotency, if_match, ...call }, given: object = at) => ({
    ...call,
    tool,
    arguments: given,
    ...(method === "GET" && { effect: "read-only" }),
    ...(idempotency && { idempotency: { argument: "key", retention_seconds: idempotency.retention_seconds } }),
    ...(if_match && { version_field: "version" }),
  });
  const { conclusive, settle_seconds } = entries.operations.create.probe;
  const probe = { tool: "list_entries", arguments: { ...at, client_ref: "{marker}" }, conclusive, settle_seconds };
  return {
    ...app,
    key: "ledger_tools",
    protocol: "mcp",
    pinned_tools: pinsOf(TOOLS),
    mcp: { absent: [{ error: "Status 404" }], conflict: [{ error: "Status 412" }], failure: [{ error: "Status 422" }] },
    resources: [
      {
        ...accounts,
        descriptor: {
          ...accounts.descriptor,
          actions: accounts.descriptor.actions.map((action) => by(action.key, action)),
        },
        operations: {
          list: by("list_accounts", accounts.operations.list, {}),
          detail: by("get_account", accounts.operations.detail),
          create: by("create_account", accounts.operations.create, {}),
          update: by("update_account", accounts.operations.update),
          delete: by("delete_account", accounts.operations.delete),
        },
      },
      {
        ...entries,
        operations: {
          list: by("list_entries", entries.operations.list),
          detail: by("get_entry", entries.operations.detail, { ...at, entry: "{entry:id}" }),
          create: { ...by("create_entry", entries.operations.create), probe },
        },
      },
    ],
  };
}

/** An item of a proposal, sent through the ledger's MCP server instead. */
export function overMcp<Item extends { resource: string }>(item: Item): Item {
  return { ...item, resource: item.resource.replace("ledger.", "ledger_tools.") };
}
