import { equal, ok } from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { approve, completion, planOf } from "@/bench/support/api";
import { atMost, type Measure, median, shown } from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { httpReader, load } from "@/bench/support/load";
import { mcpReader, STATELESS_REVISION } from "@/bench/support/mcp";
import { startScript } from "@/bench/support/program";
import { retitle, thingsConfiguration } from "@/bench/support/things";

const MOST_MB = { postgres: 400, embedded: 900 };
const SLICE_SECONDS = 5;

/** Resident memory under reads over HTTP and MCP as fast as they go, beside Plans that run and a console in use. */
export const memory: Measure = async (bench) => {
  const seconds = bench.quick ? 60 : 600;
  const app = await startScript(bench, "app");
  const gateway = await Gateway.start(bench, thingsConfiguration(app.url));
  const { program, owner } = gateway;
  const readers = (await gateway.agents(32)).map((agent, at) =>
    at % 2 ? httpReader(agent) : mcpReader(agent, STATELESS_REVISION),
  );
  const writer = await gateway.agent();
  const end = performance.now() + seconds * 1000;
  const samples: number[] = [];
  let [reads, plans] = [0, 0];

  async function read(): Promise<void> {
    while (performance.now() < end) {
      reads += (await load(program, readers, SLICE_SECONDS)).calls;
      samples.push(program.residentMb().now);
    }
  }
  async function write(): Promise<void> {
    while (performance.now() < end) {
      // The readers' records stay as they are.
      const plan = await planOf(writer, "data_mutate", retitle(20_000 + (++plans % 100), `Plan ${plans}`));
      equal((await owner.get<{ plans: unknown[] }>("/plans?approval=awaiting")).plans.length, 1);
      await approve(owner, plan);
      await completion(writer, plan);
      ok((await owner.get<{ events: unknown[] }>("/audit")).events.length > 0);
      if (plans % 10 === 1) ok((await (await fetch(`${program.url}/sign-in`)).text()).includes("Countersign"));
      await sleep(100);
    }
  }
  await Promise.all([read(), write()]);

  const fifth = (at: number): number =>
    median(samples.slice((samples.length * (at - 1)) / 5, (samples.length * at) / 5));
  const [last, growth] = [fifth(5), fifth(5) / fifth(3)];
  return [
    { what: `The load of ${seconds} s`, value: `${shown(reads)} reads and ${shown(plans)} Plans` },
    {
      what: "Resident in each fifth of it",
      value: `${[1, 2, 3, 4, 5].map((at) => shown(fifth(at))).join(", ")} MB`,
      target: atMost(MOST_MB[bench.database], last),
    },
    { what: "The last fifth against the third", value: `${shown(growth)} times`, target: atMost(1.05, growth) },
    { what: "Peak, start-up included", value: `${shown(program.residentMb().peak)} MB` },
  ];
};
