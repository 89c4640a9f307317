import { join } from "node:path";
import { type Allowances, allowancesFor } from "./allowances";
import { type Config, masterSecret } from "./config";
import { Database } from "./database/database";
import { migrate } from "./database/migrate";
import { openStore } from "./database/store";
import { Jobs } from "./jobs";
import { Keyring } from "./keyring";
import type { Log } from "./log";
import { Metrics } from "./metrics";
import { PACKAGE_ROOT } from "./package-root";
import { NO_TRACING, type Tracing } from "./tracing";

/** What one running server has one of, and every part may use. */
export interface Platform {
  readonly config: Config;
  readonly log: Log;
  readonly database: Database;
  readonly keyring: Keyring;
  readonly jobs: Jobs;
  readonly allowances: Allowances;
  readonly metrics: Metrics;
  readonly tracing: Tracing;
}

/** Opens the database and brings it up to date. */
export async function openPlatform(config: Config, log: Log): Promise<{ platform: Platform; close(): Promise<void> }> {
  const store = await openStore(config, log);
  try {
    const keyring = new Keyring(masterSecret(config), config.previousSecret);
    await migrate(store.pool, join(PACKAGE_ROOT, "prisma/migrations"));
    // When it is off, the SDK is not even loaded, and no promise pays for carrying a context.
    const tracing = config.traces
      ? (await import("./open-telemetry")).openTelemetry(config.traces, config.forwardProxies)
      : NO_TRACING;
    const jobs = await Jobs.start(store, log);
    return {
      platform: {
        config,
        log,
        database: new Database(store, jobs.enqueue),
        keyring,
        jobs,
        allowances: allowancesFor(config.limits),
        metrics: new Metrics({ ofProcess: config.metricsToken !== null }),
        tracing,
      },
      async close() {
        await jobs.stop();
        await tracing.close();
        await store.close();
      },
    };
  } catch (error) {
    await store.close();
    throw error;
  }
}
