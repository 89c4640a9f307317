import { alternate, atLeast, type Figure, leeway, type Measure, shown, times } from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { describeRounds, load, ReadCount, type Reader, typical } from "@/bench/support/load";
import { HANDSHAKE_REVISION, mcpReader, STATELESS_REVISION } from "@/bench/support/mcp";
import { PEER, peerReader, startPeer } from "@/bench/support/peer";
import { startScript } from "@/bench/support/program";
import { thingsConfiguration } from "@/bench/support/things";

const CONNECTIONS = 32;
const REVISIONS = [HANDSHAKE_REVISION, STATELESS_REVISION] as const;

/** `data_detail` over MCP, against a server that has no authorization and no audit. */
export const mcp: Measure = async (bench) => {
  const [rounds, seconds] = bench.quick ? [1, 2] : [5, 3];
  const app = await startScript(bench, "app");
  const peer = await startPeer(bench, app.url);
  const sessions = await Promise.all(times(CONNECTIONS, () => peerReader(bench, peer)));
  const gateway = await Gateway.start(bench, thingsConfiguration(app.url));
  const agents = await gateway.agents(CONNECTIONS);
  const count = new ReadCount();
  const readers = (revision: string): Reader[] => agents.map((agent) => count.counting(mcpReader(agent, revision)));
  const race = (connections: number, each: number) =>
    alternate(rounds, {
      [HANDSHAKE_REVISION]: () => load(gateway.program, readers(HANDSHAKE_REVISION).slice(0, connections), each),
      peer: () => load(peer, sessions.slice(0, connections), each),
      [STATELESS_REVISION]: () => load(gateway.program, readers(STATELESS_REVISION).slice(0, connections), each),
    });

  const many = await race(CONNECTIONS, seconds);
  const one = await race(1, 0.5);
  await count.checkAudit(gateway);
  const peerMs = typical(one.peer, "medianMs");
  const figuresOf = (revision: (typeof REVISIONS)[number]): Figure[] => {
    const ratio = typical(many[revision], "perSecond") / typical(many.peer, "perSecond");
    const ms = typical(one[revision], "medianMs");
    return [
      { what: `Countersign, revision ${revision}`, value: describeRounds(many[revision]) },
      { what: "Ratio of calls a second", value: shown(ratio), target: atLeast(2 * (1 - leeway(bench)), ratio) },
      {
        what: "Median at one connection",
        value: `${shown(ms)} ms`,
        target: { text: "below the peer's", isMet: ms < peerMs },
      },
    ];
  };
  return [
    { what: PEER, value: describeRounds(many.peer) },
    { what: "Median at one connection", value: `${shown(peerMs)} ms` },
    ...REVISIONS.flatMap(figuresOf),
  ];
};
