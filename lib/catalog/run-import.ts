import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import type { MemberContext } from "@/lib/access/member";
import { readContract } from "@/lib/bindings/contracts";
import type { Contract } from "@/lib/contract/schema/contract";
import { Problem } from "@/lib/platform/errors";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import type { Services } from "@/lib/services";
import { findApp } from "./apps";
import type { ImportAnswer, Job, Outcome } from "./import-job";

const LONGEST_IMPORT_MS = 60_000;
const MOST_HEAP_MB = 1024;
const MOST_WAITING = 8;
const oneAtATime = pLimit(1);

/** On a thread of its own, because a large document is seconds of work, and with a bound on its time and memory. */
async function inWorker(job: Job, stopping: AbortSignal): Promise<Outcome> {
  const file = join(PACKAGE_ROOT, "dist/import-worker.js");
  const worker = new Worker(file, {
    workerData: job,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB },
  });
  const timer = setTimeout(() => worker.emit("error", { code: "TIMEOUT" }), LONGEST_IMPORT_MS);
  try {
    return (await once(worker, "message", { signal: stopping }))[0];
  } catch (error) {
    if (!["TIMEOUT", "ERR_WORKER_OUT_OF_MEMORY"].includes((error as { code: string }).code)) throw error;
    throw new Problem("too_large", "This import takes too much time or memory here. Use `countersign import`.");
  } finally {
    clearTimeout(timer);
    await worker.terminate();
  }
}

/** Runs the job that `jobFor` makes, given the present Contract of the App `into`, if any. It changes nothing. */
export async function runImport(
  { db, stopping }: Services & MemberContext,
  into: string | undefined,
  jobFor: (into: Contract | undefined) => Job | Promise<Job>,
): Promise<ImportAnswer> {
  const row = into === undefined ? null : await findApp(db, into);
  const job = await jobFor(row ? await readContract(db, row.id, row.revision) : undefined);
  if (oneAtATime.pendingCount >= MOST_WAITING) {
    throw new Problem("rate_limited", "Other imports are waiting. Try again in a moment.", { retryAfterSeconds: 5 });
  }
  const outcome = await oneAtATime(inWorker, job, stopping);
  if ("code" in outcome) throw new Problem(outcome.code, outcome.detail, { issues: outcome.issues });
  return { ...outcome, replaces: row?.revision ?? null };
}
