import { readConfig } from "@/lib/platform/config";
import { createLog } from "@/lib/platform/log";
import { openPlatform } from "@/lib/platform/platform";

/** Makes the tables and the job queue, as a first start does. Nothing in them depends on the master secret yet. */
export async function migrateStorage({
  dataDir,
  env,
}: {
  dataDir: string;
  env: Record<string, string>;
}): Promise<void> {
  const config = readConfig({ COUNTERSIGN_SECRET: "x".repeat(40), ...env }, { host: "127.0.0.1", port: 0, dataDir });
  await (await openPlatform(config, createLog("silent"))).close();
}
