import { equal } from "node:assert/strict";
import type { Api } from "./api";
import { median, quantile, shown } from "./bench";
import type { Gateway } from "./gateway";
import { bytesPerRow } from "./history";
import type { Program } from "./program";
import { checkThing } from "./things";

const RECORDS = 10_000;

/** Reads one thing over one connection. */
export type Reader = (id: number) => Promise<unknown>;

export type Round = { calls: number; perSecond: number; medianMs: number; p99Ms: number; cpuUs: number };

export function httpReader(agent: Api, resource = "things.thing"): Reader {
  return async (id) =>
    (await agent.post<{ record: unknown }>("/v1/tools/data_detail", { resource, id: String(id) })).record;
}

/** Each reader makes its next call as soon as it has checked the last answer. */
export async function load(server: Program, readers: readonly Reader[], seconds: number): Promise<Round> {
  const [started, cpuBefore] = [performance.now(), server.cpuMs()];
  const latencies: number[] = [];
  let next = 0;
  await Promise.all(
    readers.map(async (read) => {
      for (let sent = performance.now(); sent < started + seconds * 1000; sent = performance.now()) {
        const id = (next++ % RECORDS) + 1;
        const record = await read(id);
        latencies.push(performance.now() - sent);
        checkThing(record, id);
      }
    }),
  );
  const calls = latencies.length;
  return {
    calls,
    perSecond: (calls * 1000) / (performance.now() - started),
    medianMs: median(latencies),
    p99Ms: quantile(latencies, 0.99),
    cpuUs: ((server.cpuMs() - cpuBefore) * 1000) / calls,
  };
}

export function typical(rounds: readonly Round[], key: keyof Round): number {
  return median(rounds.map((round) => round[key]));
}

export function describeRounds(rounds: readonly Round[]): string {
  const [perSecond, p99, cpu] = (["perSecond", "p99Ms", "cpuUs"] as const).map((key) => shown(typical(rounds, key)));
  return `${perSecond} calls/s, p99 ${p99} ms, ${cpu} µs of CPU a call`;
}

/** Counts a gateway's reads, to prove at the end that each has its audit event. */
export class ReadCount {
  #reads = 0;

  counting(read: Reader): Reader {
    return (id) => {
      this.#reads++;
      return read(id);
    };
  }

  /** Gives the bytes that each takes on disk. */
  checkAudit(gateway: Gateway): Promise<number> {
    const sql = `SELECT count(*)::int FROM "Call" WHERE "outcome" = 'ok'`;
    return gateway.stopAndQuery(async (pool) => {
      equal((await pool.query(sql)).rows[0].count, this.#reads, "Each read must have its audit event");
      return bytesPerRow(pool, "Call");
    });
  }
}
