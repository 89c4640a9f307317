import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { approve, completion, planOf } from "@/bench/support/api";
import { atMost, type Measure, median, quantile, shown } from "@/bench/support/bench";
import { Gateway } from "@/bench/support/gateway";
import { retitle, thingsApp, thingsConfiguration } from "@/bench/support/things";

/** From sending a vote to the App's first request. The App runs in this process, so that both have one clock. */
export const approval: Measure = async (bench) => {
  let arrivals: { method: string | undefined; at: number }[] = [];
  const app = createServer(thingsApp()).prependListener("request", ({ method }) =>
    arrivals.push({ method, at: performance.now() }),
  );
  await once(app.listen(0, "127.0.0.1"), "listening");
  bench.defer(() => app.close());
  const gateway = await Gateway.start(
    bench,
    thingsConfiguration(`http://127.0.0.1:${(app.address() as AddressInfo).port}`),
  );
  const agent = await gateway.agent();

  const first: number[] = [];
  const write: number[] = [];
  for (let id = 1; id <= (bench.quick ? 15 : 50); id++) {
    const plan = await planOf(agent, "data_mutate", retitle(id, "Approved"));
    // Lets the server go idle, for a time that keeps step with none of its timers.
    await sleep(100 + ((id * 37) % 100));
    arrivals = [];
    const sent = performance.now();
    await approve(gateway.owner, plan);
    await completion(agent, plan);
    const writes = arrivals.filter(({ method }) => method === "PATCH");
    if (!arrivals[0] || writes.length !== 1 || !writes[0]) throw new Error(`The App got ${writes.length} writes.`);
    first.push(arrivals[0].at - sent);
    write.push(writes[0].at - sent);
  }
  const summary = (ms: number[]): string => `median ${shown(median(ms))} ms, p95 ${shown(quantile(ms, 0.95))} ms`;
  return [
    { what: "To the first request, the stale check", value: summary(first), target: atMost(50, median(first)) },
    { what: "To the write", value: summary(write) },
  ];
};
