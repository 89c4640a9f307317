import { CallLog } from "@/lib/audit/call-log";
import { startPinChecks } from "@/lib/catalog/server-tools/check-pins";
import { Connectors } from "@/lib/connectors/protocols";
import { Dispatcher } from "@/lib/executor/dispatcher";
import type { Reach } from "@/lib/executor/fault-points";
import { startNotifier } from "@/lib/notify/notifier";
import { startExpiry } from "@/lib/plans/lifecycle/expiry";
import { assessUpgradedPlans } from "@/lib/plans/rules/applied-rules";
import type { Config } from "@/lib/platform/config";
import { createLog } from "@/lib/platform/log";
import { openPlatform } from "@/lib/platform/platform";
import { requireMatchingSecret } from "@/lib/platform/reseal";
import { startPurging } from "@/lib/retention/purge";
import type { Services } from "@/lib/services";
import { Upstream } from "@/lib/upstream/upstream";
import { registerFollowers } from "./followers";

export interface RunningServices {
  readonly services: Services;
  /** Starts no more work, and lets the Steps in flight finish. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

/** Everything of a server but its HTTP listener. */
export async function startServices(config: Config, reach: Reach = () => {}): Promise<RunningServices> {
  const { platform, close: closePlatform } = await openPlatform(config, createLog(config.logLevel));
  try {
    await requireMatchingSecret(platform);
    const stopper = new AbortController();
    const upstream = new Upstream(platform);
    const services: Services = {
      ...platform,
      upstream,
      connectors: new Connectors(platform, upstream),
      callLog: new CallLog(platform),
      stopping: stopper.signal,
    };
    const dispatcher = new Dispatcher({ ...services, reach });
    registerFollowers();
    await assessUpgradedPlans(platform.database);
    const stopNotifier = await startNotifier(services);
    const stopPinChecks = startPinChecks(services);
    await dispatcher.start();
    await startExpiry(services);
    startPurging(services);
    const drain = async (): Promise<void> => {
      stopper.abort();
      await Promise.all([dispatcher.stop(), stopNotifier(), stopPinChecks()]);
    };
    return {
      services,
      drain,
      async close() {
        await drain();
        await services.callLog
          .close()
          .catch((err) => platform.log.error({ err }, "The last audit events of calls could not be written"));
        await services.connectors.close();
        await services.upstream.transport.close();
        await closePlatform();
      },
    };
  } catch (error) {
    await closePlatform();
    throw error;
  }
}
