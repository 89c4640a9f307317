import { equal } from "node:assert/strict";
import { type Api, approve, completion, planOf } from "@/bench/support/api";
import {
  atMost,
  type Bench,
  type Figure,
  leeway,
  type Measure,
  median,
  shown,
  timed,
  times,
} from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { bytesPerRow } from "@/bench/support/history";
import { httpReader } from "@/bench/support/load";
import { startScript } from "@/bench/support/program";
import { RoundTrips } from "@/bench/support/round-trips";
import { checkThing, retitle, thingsConfiguration } from "@/bench/support/things";

type Cost = (work: () => Promise<unknown>) => Promise<number>;

/** The median cost of each kind of call, one at a time. A change of the configuration makes the next read a first. */
async function costsOf(gateway: Gateway, agent: Api, rounds: number, cost: Cost) {
  const costs = { first: [] as number[], later: [] as number[], proposal: [] as number[] };
  const read = (id: number) => async () => checkThing(await httpReader(agent)(id), id);
  const proposer = await gateway.agent();
  for (let id = 1; id <= rounds; id++) {
    await gateway.owner.post("/apply", { customers: [{ key: "acme", name: `Name ${id}` }] });
    costs.first.push(await cost(read(id)));
    for (let again = 0; again < 10; again++) costs.later.push(await cost(read(id)));
  }
  for (let id = 1; id <= rounds; id++)
    costs.proposal.push(await cost(() => planOf(proposer, "data_mutate", retitle(id, "Proposed"))));
  return { first: median(costs.first), later: median(costs.later), proposal: median(costs.proposal) };
}

async function roundTrips(bench: Bench, appUrl: string): Promise<Figure[]> {
  const trips = new RoundTrips();
  const through = (url: string): Promise<string> => trips.before(bench, url);
  const gateway = await Gateway.start(bench, thingsConfiguration(appUrl), { through });
  const agent = await gateway.agent();
  const { first, later, proposal } = await costsOf(gateway, agent, 21, (work) => trips.during(work));
  const items = times(300, (at) => retitle(1_000 + at, "In a batch"));
  const plan = await planOf(agent, "data_mutate_batch", { items });
  const step = (await trips.during(() => approve(gateway.owner, plan).then(() => completion(agent, plan)))) / 300;
  return [
    { what: "Round trips of a first read, a later one and a proposal", value: `${first}, ${later} and ${proposal}` },
    { what: "Round trips of a Step, in a Plan of 300", value: shown(step), target: atMost(7, step) },
  ];
}

/** What single calls cost on an idle server, beside each other. */
export const calls: Measure = async (bench) => {
  const app = await startScript(bench, "app");
  const gateway = await Gateway.start(bench, thingsConfiguration(app.url));
  const agent = await gateway.agent();
  for (let lists = bench.quick ? 3_000 : 10_000; lists > 0; lists--) {
    const { records } = await agent.post<{ records: unknown[] }>("/v1/tools/data_query", { resource: "things.thing" });
    equal(records.length, 25);
  }
  const bytes = await gateway.stopAndQuery((pool) => bytesPerRow(pool, "Call"));
  await gateway.startAgain();
  const { first, later, proposal } = await costsOf(gateway, await gateway.agent(), bench.quick ? 100 : 200, timed);
  const slower = 1 + leeway(bench);
  const against = (ms: number): string => `${shown(ms)} ms against ${shown(later)} ms: ${shown(ms / later)} times`;
  return [
    { what: "A first read, against a later one", value: against(first), target: atMost(2 * slower, first / later) },
    {
      what: "A proposal of one Step, against a read",
      value: against(proposal),
      target: atMost(6 * slower, proposal / later),
    },
    { what: "A list's audit on disk, with 25 ids", value: `${shown(bytes)} bytes`, target: atMost(700, bytes) },
    ...(bench.database === "postgres" ? await roundTrips(bench, app.url) : []),
  ];
};
