import { Api } from "@/bench/support/api";
import { alternate, atLeast, leeway, type Measure, shown, times } from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { describeRounds, httpReader, load, ReadCount, type Reader, typical } from "@/bench/support/load";
import { startScript } from "@/bench/support/program";
import { thingsConfiguration } from "@/bench/support/things";

const CONNECTIONS = 32;

/** `data_detail` over HTTP, against a bare proxy to the same App. */
export const http: Measure = async (bench) => {
  const [rounds, seconds] = bench.quick ? [2, 3] : [7, 3];
  const app = await startScript(bench, "app");
  const proxy = await startScript(bench, "proxy", app.url);
  const gateway = await Gateway.start(bench, thingsConfiguration(app.url));
  const count = new ReadCount();
  const agents = (await gateway.agents(CONNECTIONS)).map((agent) => count.counting(httpReader(agent)));
  const clients = times(CONNECTIONS, (): Reader => {
    const api = new Api(bench, proxy.url);
    return (id) => api.get(`/things/${id}`);
  });

  const { ours, theirs } = await alternate(rounds, {
    ours: () => load(gateway.program, agents, seconds),
    theirs: () => load(proxy, clients, seconds),
  });
  const eventBytes = await count.checkAudit(gateway);
  const ratio = typical(ours, "perSecond") / typical(theirs, "perSecond");
  return [
    { what: "Countersign", value: describeRounds(ours) },
    { what: "Bare proxy", value: describeRounds(theirs) },
    { what: "Ratio of calls a second", value: shown(ratio), target: atLeast(0.5 * (1 - leeway(bench)), ratio) },
    { what: "A read's audit event on disk", value: `${shown(eventBytes)} bytes` },
  ];
};
