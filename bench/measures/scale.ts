import { equal } from "node:assert/strict";
import { type Api, approve, completion, planOf } from "@/bench/support/api";
import {
  alternate,
  atMost,
  type Bench,
  type Figure,
  type Measure,
  median,
  shown,
  timed,
  times,
} from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { bytesPerRow, fillHistory } from "@/bench/support/history";
import { httpReader } from "@/bench/support/load";
import { startScript } from "@/bench/support/program";
import { checkThing, retitle, thingsConfiguration, thingsConnection } from "@/bench/support/things";

const FULL = { events: 1_000_000, plans: 100_000, customers: 2_000, resources: 500 };
const TOKENS = 20;
const PAGE = 50;

function configurationFor(url: string, customers: number, resources: number): object {
  const keys = times(customers, (at) => `customer-${at}`);
  return {
    ...thingsConfiguration(url, resources),
    customers: keys.map((key) => ({ key, name: key })),
    connections: keys.map((key) => ({ ...thingsConnection(`things-${key}`, url), customer: key })),
    assignments: keys.map((key) => ({ key: "things", scope: "customer", owner: key, crn: `things-${key}` })),
    agents: [
      {
        name: "assistant",
        policies: ["things"],
        bindings: { things: { app: "things", scope: "customer", key: "things" } },
      },
    ],
  };
}

/** A server whose tenant has `share` of the full size, and the requests to time on it. */
async function filled(bench: Bench, url: string, share: number) {
  const [customers, resources] = [FULL.customers * share, FULL.resources * share];
  const gateway = await Gateway.start(bench, configurationFor(url, customers, resources));
  const first = await gateway.agent("assistant", "customer-0");
  await httpReader(first)(1);
  const completed = await planOf(first, "data_mutate", retitle(20_001, "Completed"));
  await approve(gateway.owner, completed);
  await completion(first, completed);
  const awaiting = await planOf(first, "data_mutate", retitle(20_002, "Awaiting"));
  const sizes = await gateway.stopAndQuery(async (pool) => {
    await fillHistory(pool, {
      events: FULL.events * share,
      plans: FULL.plans * share,
      completedId: completed.id,
      awaitingId: awaiting.id,
    });
    return {
      event: await bytesPerRow(pool, "AuditEvent"),
      plan: await bytesPerRow(pool, "Plan", "Step", "Attempt", "Decision"),
    };
  });
  await gateway.startAgain();

  const agents: Api[] = [];
  for (const at of times(TOKENS, (at) => Math.floor((at * customers) / TOKENS)))
    agents.push(await gateway.agent("assistant", `customer-${at}`));
  let id = 0;
  const agent = (): Api => agents[++id % TOKENS] as Api;
  const page = async (path: string, key: string): Promise<void> =>
    equal((await gateway.owner.get<Record<string, unknown[]>>(path))[key]?.length, PAGE);
  const requests = {
    "A read": async () => checkThing(await httpReader(agent(), `things.thing${(id % (resources - 1)) + 1}`)(id), id),
    "A proposal": async () =>
      equal((await planOf(agent(), "data_mutate", retitle(id, "Proposed"))).approval, "awaiting"),
    "The queue": () => page(`/plans?approval=awaiting&limit=${PAGE}`, "plans"),
    "The queue's counts": () => gateway.owner.get("/plans/counts"),
    "The audit page": () => page(`/audit?limit=${PAGE}`, "events"),
  };
  return { requests, sizes };
}

/** The same requests on a large tenant and on one a tenth of its size, each on a server of its own. */
export const scale: Measure = async (bench) => {
  const share = bench.quick ? 0.4 : 1;
  const app = await startScript(bench, "app");
  // One after the other: filling the embedded database blocks this process, and would stall the other's requests.
  const large = await filled(bench, app.url, share);
  const small = await filled(bench, app.url, share / 10);

  const figures: Figure[] = [];
  for (const what of Object.keys(large.requests) as (keyof typeof large.requests)[]) {
    const round = (request: () => Promise<unknown>) => async (): Promise<number> => {
      const ms: number[] = [];
      while (ms.length < (what === "A read" ? 500 : TOKENS)) ms.push(await timed(request));
      return median(ms);
    };
    const rounds = await alternate(bench.quick ? 3 : 7, {
      large: round(large.requests[what]),
      small: round(small.requests[what]),
    });
    const [slow, quick] = [median(rounds.large), median(rounds.small)];
    const value = `${shown(slow)} ms against ${shown(quick)} ms: ${shown(slow / quick)} times`;
    figures.push({ what, value, target: atMost(1.5, slow / quick) });
  }
  return [
    ...figures,
    { what: "An audit event on disk", value: `${shown(large.sizes.event)} bytes` },
    { what: "A Plan of one Step on disk, without its events", value: `${shown(large.sizes.plan)} bytes` },
  ];
};
