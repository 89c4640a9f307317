// The server as a process that tests may kill. With PARK set, a Plan stops for good at the fault point that its reason names.
import { startServer } from "@/lib/cli/server";

const { PORT, DATA_DIR = "", PARK } = process.env;

async function park(point: string, id: string) {
  if (!(await server.services.database.unsafe.plan.count({ where: { id, reason: point } }))) return;
  process.send?.({ parked: id });
  await new Promise(() => {});
}

const options = { host: "127.0.0.1", port: Number(PORT), dataDir: DATA_DIR, env: process.env };
const server = await startServer({ ...options, console: "none", reach: PARK ? park : undefined });
process.on("disconnect", () => process.exit(1));
process.send?.({ isReady: true });
