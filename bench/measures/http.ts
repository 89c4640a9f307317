import { Api } from "@/bench/support/api";
import { alternate, atLeast, type Measure, median, shown, timed, times } from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { describeRounds, httpReader, load, ReadCount, type Reader, typical } from "@/bench/support/load";
import { startScript } from "@/bench/support/program";
import { checkThing, thingsConfiguration } from "@/bench/support/things";

const CONNECTIONS = 32;

/** Each change ends the cached authority, so the read after it costs what a caller's first in a minute does. */
async function firstReadMs(gateway: Gateway, read: Reader): Promise<number> {
  const ms: number[] = [];
  for (let id = 1; id <= 100; id++) {
    await gateway.owner.post("/apply", { customers: [{ key: "acme", name: `Name ${id}` }] });
    ms.push(await timed(async () => checkThing(await read(id), id)));
  }
  return median(ms);
}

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
  const uncached = await firstReadMs(gateway, agents[0] as Reader);
  const eventBytes = await count.checkAudit(gateway);
  const ratio = typical(ours, "perSecond") / typical(theirs, "perSecond");
  return [
    { what: "Countersign", value: describeRounds(ours) },
    { what: "Bare proxy", value: describeRounds(theirs) },
    { what: "Ratio of calls a second", value: shown(ratio), target: atLeast(0.5, ratio) },
    { what: "A read with no authority cached", value: `${shown(uncached)} ms` },
    { what: "A read's audit event on disk", value: `${shown(eventBytes)} bytes` },
  ];
};
