import { errorResult, startMcpServer, textResult } from "@/tests/support/mcp-server";
import { OWNER, type Tenant } from "@/tests/support/tenant";

export const schemaOf = (properties = {}, required: string[] = []) => ({ type: "object", properties, required });
export const WIDGET = { resource: "acme.widget" };

/** A server whose tools describe no results, and whose records have their id in `idField`. */
export async function startWidgets(idField = "id") {
  const widgets = ["Bolt", "Nut"].map((name, at) => ({ [idField]: at + 1, name, api_token: "s3cret" }));
  const find = ({ id }) => widgets.find((each) => each[idField] === id);
  const [id, text, annotations] = [{ type: "integer" }, { type: "string" }, { readOnlyHint: true }];
  const server = await startMcpServer(
    [
      { name: "list_widgets", inputSchema: schemaOf(), annotations, run: () => textResult({ widgets }) },
      {
        name: "get_widget",
        inputSchema: schemaOf({ id }, ["id"]),
        annotations,
        run: (input) => (find(input) ? textResult(find(input)) : errorResult("No such widget")),
      },
      {
        name: "update_widget",
        description: "Changes a widget.",
        inputSchema: schemaOf({ id, name: text }, ["id"]),
        run: (input) => textResult(Object.assign(find(input), { name: input.name })),
      },
      { name: "send_mail", inputSchema: schemaOf({ to: text }, ["to"]) },
    ],
    { name: "acme-mcp-server" },
  );
  return Object.assign(server, {
    widgets,
    called: () => server.messages.flatMap(({ method, params }) => (method === "tools/call" ? [params.name] : [])),
    change(name: string, changes: object) {
      server.tools = server.tools.map((tool) => (tool.name === name ? { ...tool, ...changes } : tool));
    },
    demandToken(token: string, challenge = {}) {
      server.intercept = ({ headers }, { response }) =>
        void (headers.authorization === `Bearer ${token}` || response.writeHead(401, challenge).end());
    },
  });
}

/** Goes through the wizard's routes, and gives the agent. */
export async function connectWidgets(tenant: Tenant, base_url: string, choices = {}, settings = {}) {
  const connection = { base_url, secret: null, ...settings };
  const listed = await tenant.owner.post("/contracts/list-tools", connection);
  const { contract_json } = await tenant.owner.post("/contracts/import-mcp", { ...listed, ...choices });
  await tenant.owner.post("/connect", { ...connection, contract_json, writable: ["widget"], agent: "assistant" });
  return tenant.agent("assistant", { principal: OWNER });
}
