import { CallLog } from "@/lib/audit/call-log";
import { Executor } from "@/lib/executor/executor";
import type { Reach } from "@/lib/executor/fault-points";
import { startNotifier } from "@/lib/notify/notifier";
import type { Config } from "@/lib/platform/config";
import { createLog } from "@/lib/platform/log";
import { openPlatform } from "@/lib/platform/platform";
import { requireMatchingSecret } from "@/lib/platform/reseal";
import { startPurging } from "@/lib/retention/purge";
import type { Services } from "@/lib/services";
import { Upstream } from "@/lib/upstream/upstream";

export interface RunningServices {
  readonly services: Services;
  /** Takes up no more work, and lets the Steps in flight finish. */
  drain(): Promise<void>;
  close(): Promise<void>;
}

/** Everything of a server but its HTTP listener. */
export async function startServices(config: Config, reach: Reach = () => {}): Promise<RunningServices> {
  const { platform, close: closePlatform } = await openPlatform(config, createLog(config.logLevel));
  try {
    await requireMatchingSecret(platform);
    const stopper = new AbortController();
    const services: Services = {
      ...platform,
      upstream: new Upstream(platform),
      callLog: new CallLog(platform),
      stopping: stopper.signal,
    };
    const executor = new Executor({ ...services, reach });
    const stopNotifier = startNotifier(services);
    await executor.start();
    const stopPurging = startPurging(services);
    const drain = async (): Promise<void> => {
      stopper.abort();
      await Promise.all([executor.stop(), stopNotifier()]);
    };
    return {
      services,
      drain,
      async close() {
        await drain();
        await stopPurging();
        await services.callLog
          .close()
          .catch((err) => platform.log.error({ err }, "The last audit events of calls could not be written"));
        await services.upstream.transport.close();
        await closePlatform();
      },
    };
  } catch (error) {
    await closePlatform();
    throw error;
  }
}
