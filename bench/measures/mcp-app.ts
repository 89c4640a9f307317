import { Api } from "@/bench/support/api";
import { alternate, atLeast, leeway, type Measure, shown, times } from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { describeRounds, httpReader, load, type Reader, typical } from "@/bench/support/load";
import { callTool, MCP_ACCEPT, STATELESS_REVISION, statelessCall } from "@/bench/support/mcp";
import { startScript } from "@/bench/support/program";
import { thingsConfiguration } from "@/bench/support/things";

const CONNECTIONS = 32;

type Listed = { result: { tools: { name: string; inputSchema: object; annotations: object }[] } };

async function contractOf(server: Api): Promise<object> {
  const headers = { ...MCP_ACCEPT, "mcp-protocol-version": STATELESS_REVISION, "mcp-method": "tools/list" };
  const { result } = await server.send<Listed>("POST", "/mcp", statelessCall("tools/list"), headers);
  const pinned_tools = result.tools.map((tool) => ({
    name: tool.name,
    input_schema: tool.inputSchema,
    hints: tool.annotations,
  }));
  const thing = {
    key: "thing",
    model: { name: "Thing" },
    permissions: { read: "things.thing.read" },
    descriptor: { display_field: "title", fields: { id: { type: "integer" }, title: { type: "string" } } },
    operations: { detail: { tool: "get_thing", arguments: { id: "{thing:id}" }, effect: "read-only" } },
  };
  return { contract: 1, key: "things", name: "Things", protocol: "mcp", pinned_tools, resources: [thing] };
}

/** `data_detail` of an App that is an MCP server, against calling that server directly. */
export const mcpApp: Measure = async (bench) => {
  const [rounds, seconds] = bench.quick ? [2, 3] : [5, 3];
  const app = await startScript(bench, "mcp-app");
  const apps = [await contractOf(new Api(bench, app.url))];
  const gateway = await Gateway.start(bench, { ...thingsConfiguration(`${app.url}/mcp`), apps });
  const agents = (await gateway.agents(CONNECTIONS)).map((agent) => httpReader(agent));
  const clients = times(CONNECTIONS, (): Reader => {
    const server = new Api(bench, app.url);
    return (id) => callTool(server, STATELESS_REVISION, "get_thing", { id });
  });
  const { ours, theirs } = await alternate(rounds, {
    ours: () => load(gateway.program, agents, seconds),
    theirs: () => load(app, clients, seconds),
  });
  const ratio = typical(ours, "perSecond") / typical(theirs, "perSecond");
  return [
    { what: "Through Countersign", value: describeRounds(ours) },
    { what: "Directly", value: describeRounds(theirs) },
    { what: "Ratio of calls a second", value: shown(ratio), target: atLeast(0.5 * (1 - leeway(bench)), ratio) },
  ];
};
