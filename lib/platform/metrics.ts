import { Counter, collectDefaultMetrics, Histogram, Registry } from "prom-client";

const SECONDS = [0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30];

/** What this instance has done. No label holds a name from a tenant, so the number of series is bounded. */
export class Metrics {
  readonly registry = new Registry();

  readonly requests = new Counter({
    name: "countersign_http_requests_total",
    help: "Requests answered, by route and status.",
    labelNames: ["route", "status"],
    registers: [this.registry],
  });

  readonly calls = new Histogram({
    name: "countersign_call_duration_seconds",
    help: "Agents' calls over MCP and HTTP, by tool and outcome.",
    labelNames: ["tool", "outcome"],
    buckets: SECONDS,
    registers: [this.registry],
  });

  readonly appRequests = new Histogram({
    name: "countersign_app_request_duration_seconds",
    help: "Requests to Apps, by kind (read or write) and outcome (2xx to 5xx, or why there was no answer).",
    labelNames: ["kind", "outcome"],
    buckets: SECONDS,
    registers: [this.registry],
  });

  /** Watching the process costs a little all the time, so it is done only where somebody will ask. */
  constructor({ ofProcess } = { ofProcess: false }) {
    if (ofProcess) collectDefaultMetrics({ register: this.registry });
  }
}
