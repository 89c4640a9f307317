import { supportedOperations } from "@/lib/contract/compile/build-app";
import { loadContract } from "@/lib/contract/compile/compile";
import { importMcp } from "@/lib/importer/mcp/import";

/** An object's schema from `{name: type}`. A name that ends in "?" is optional. */
export function object(members = {}) {
  const entries = Object.entries(members);
  const schemaOf = (type) => (typeof type === "string" ? { type } : type);
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([name, type]) => [name.replace(/\?$/, ""), schemaOf(type)])),
    required: entries.map(([name]) => name).filter((name) => !name.endsWith("?")),
  };
}

export const write = (name, members?, more = {}) => ({ name, input_schema: object(members), ...more });
export const read = (name, members?, more = {}) => write(name, members, { hints: { readOnlyHint: true }, ...more });

export const WIDGETS = [
  read("list_widgets"),
  read("get_widget", { id: "integer" }),
  write("update_widget", { id: "integer", "name?": "string", "color?": "string" }),
  write("send_mail", { to: "string" }),
  read("get_weather", { city: "string" }),
];

export function imported(tools, options = {}) {
  const { contract, notes } = importMcp({ name: "acme-mcp-server", tools }, options);
  const app = loadContract(contract);
  const operations = [...app.resources.values()].flatMap(supportedOperations);
  return {
    contract,
    app,
    notes: notes.map(({ about, message }) => `${about}: ${message}`).join("\n"),
    effects: Object.fromEntries(operations.map(({ name, effect }) => [name, effect])),
    resource: contract.resources?.[0],
  };
}
