// A stdio server that tells of its own process. It speaks only the older generation, and prints a log among its answers.
import { createInterface } from "node:readline";

const TOOLS = {
  report: () => ({ pid: process.pid, env: process.env, secretLength: process.env.SHOP_KEY?.length }),
  ship({ to }) {
    if (to === "nowhere") process.exit(3);
    return to === "everywhere" ? "x".repeat(17 * 1024 * 1024) : "Shipped.";
  },
};
const METHODS = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "Shop", version: "1" },
  }),
  "tools/list": () => ({ tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: "object" } })) }),
  "tools/call": ({ name, arguments: input }) => ({
    content: [{ type: "text", text: JSON.stringify(TOOLS[name](input)) }],
  }),
};

console.log("Starting");
for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: METHODS[method](params) }));
}
