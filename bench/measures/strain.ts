import { match } from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Api, planOf } from "@/bench/support/api";
import { atMost, type Figure, type Measure, median, quantile, shown, timed, times } from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { httpReader, type Reader } from "@/bench/support/load";
import { startScript } from "@/bench/support/program";
import { checkThing, retitle, thingsConfiguration } from "@/bench/support/things";

const HEAP_MB = 512;
const READ_EVERY_MS = 20;

/** The busy tenant. Each call of `agent` or `owner` gives a connection of its own. */
type Busy = { agent(): Api; owner(): Api; quick: boolean };
/** Times reads beside some work. `most` is their target, as a multiple of their usual median. */
type Beside = <Result>(what: string, work: Promise<Result>, most?: number) => Promise<Result>;
/** Says what became of the load. */
type Load = (busy: Busy, beside: Beside) => Promise<string>;

function outcomesOf(settled: readonly PromiseSettledResult<unknown>[]): string {
  const statuses = settled.map((one) =>
    one.status === "fulfilled" ? "200" : (/answered (\d+)/.exec(one.reason)?.[1] ?? one.reason.code),
  );
  return [...new Set(statuses)]
    .map((status) => `${statuses.filter((each) => each === status).length} × ${status}`)
    .join();
}

function megabytesOf(text: string): string {
  return `${shown(text.length / 2 ** 20)} MB`;
}

const LOADS: Record<string, Load> = {
  async "Agents in plan_status"({ agent, quick }, beside) {
    const { id } = await planOf(agent(), "data_mutate", retitle(1, "Awaited"));
    const wait = (): Promise<unknown> => planOf(agent(), "plan_status", { plan_id: id, wait_ms: 25_000 });
    const crowds: Promise<PromiseSettledResult<unknown>[]>[] = [];
    const come = async (): Promise<void> => {
      while (crowds.length < (quick ? 40 : 200)) {
        crowds.push(Promise.allSettled(times(50, wait)));
        await sleep(100);
      }
    };
    await beside("as 500 come each second", come());
    await sleep(1_000);
    await beside("while all wait", sleep(2_000), 3);
    return outcomesOf((await beside("as their waits end", Promise.all(crowds))).flat());
  },
  async "A Plan of 1,000 records of 100 KB"({ agent, owner }, beside) {
    const items = times(1_000, (at) => retitle(100_000 + at, "Changed"));
    const { id } = await beside("as it is proposed", planOf(agent(), "data_mutate_batch", { items }));
    const read = (): Promise<string> => owner().text("GET", `/plans/${id}`);
    const [page = ""] = await beside("with two readers", Promise.all(times(2, read)));
    return `its route gave ${megabytesOf(page)}`;
  },
  async "120 updates of a 5 MB field"({ agent }, beside) {
    const items = times(120, (at) => ({ ...retitle(5_000_000 + at, ""), input: { description: "Short" } }));
    const refusal = planOf(agent(), "data_mutate_batch", { items }).then(() => "", String);
    match(await beside("until refused", refusal), /413.*plan_bytes/);
    return "413";
  },
  async "64 readers of 15 MB lists"({ agent }, beside) {
    const query = (): Promise<unknown> => agent().post("/v1/tools/data_query", { resource: "things.thing" });
    return outcomesOf(await beside("until all are answered", Promise.allSettled(times(64, query)), 3));
  },
  async "A YAML export of 5,000 operations"({ owner }, beside) {
    const { apps } = thingsConfiguration("", 1_666) as { apps: object[] };
    await owner().post("/apply", { apps });
    return megabytesOf(await beside("as it is written", owner().text("GET", "/configuration?format=yaml"), 3));
  },
};

/** Reads are sent by the clock, so that a stall counts for every read that it would have held up. */
async function readsDuring(readers: readonly Reader[], work: Promise<unknown>): Promise<number[]> {
  const reads: Promise<number>[] = [];
  const timer = setInterval(() => {
    const id = reads.length + 1;
    reads.push(timed(async () => checkThing(await readers[id % readers.length]?.(id), id)));
  }, READ_EVERY_MS);
  await work.finally(() => clearInterval(timer));
  return Promise.all(reads);
}

function spreadOf(ms: readonly number[]): string {
  return `median ${shown(median(ms))} ms, p95 ${shown(quantile(ms, 0.95))} ms, worst ${shown(quantile(ms, 1))} ms`;
}

/** A quiet tenant's reads beside each load of a busy one, all within the limits and under a small heap. */
export const strain: Measure = async (bench) => {
  const [app, large] = [await startScript(bench, "app"), await startScript(bench, "large-app")];
  const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}` };
  const gateway = await Gateway.start(bench, thingsConfiguration(app.url), { env });
  const readers = (await gateway.agents(16)).map((agent) => httpReader(agent));
  const { token } = await gateway.addTenant("busy", thingsConfiguration(large.url));
  const busy = {
    agent: () => new Api(bench, `${gateway.program.url}/api`, token),
    owner: () => gateway.anotherOwner("busy"),
    quick: bench.quick,
  };

  for (let id = 1; id <= 2_000; id++) await readers[id % readers.length]?.(id);
  const usual = await readsDuring(readers, sleep(4_000));
  const figures: Figure[] = [{ what: "No load", value: spreadOf(usual) }];
  for (const [name, load] of Object.entries(LOADS)) {
    const outcome = await load(busy, async (what, work, most) => {
      const ms = await readsDuring(readers, work);
      const ratio = median(ms) / median(usual);
      const value = `${spreadOf(ms)}: ${shown(ratio)} times`;
      figures.push({ what: `${name}, ${what}`, value, ...(most && { target: atMost(most, ratio) }) });
      return work;
    });
    figures.push({ what: name, value: outcome });
  }
  return [...figures, { what: "Peak memory", value: `${shown(gateway.program.residentMb().peak)} MB` }];
};
