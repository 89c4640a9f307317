import type { MemberContext } from "@/lib/access/member";
import { readContract } from "@/lib/bindings/contracts";
import type { Contract } from "@/lib/contract/schema/contract";
import { Problem } from "@/lib/platform/errors";
import { WorkerJobs } from "@/lib/platform/worker";
import type { Services } from "@/lib/services";
import { findApp } from "./apps";
import type { ImportAnswer, Job, Outcome } from "./import-job";

const imports = new WorkerJobs<Job, Outcome>("import-worker", {
  busy: "Other imports are waiting. Try again in a moment.",
  tooLarge: "This import takes too much time or memory here. Use `countersign import`.",
});

/** Runs the job that `jobFor` makes, given the present Contract of the App `into`, if any. It changes nothing. */
export async function runImport(
  { db, stopping }: Services & MemberContext,
  into: string | undefined,
  jobFor: (into: Contract | undefined) => Job | Promise<Job>,
): Promise<ImportAnswer> {
  const row = into === undefined ? null : await findApp(db, into);
  const job = await jobFor(row ? await readContract(db, row.id, row.revision) : undefined);
  const outcome = await imports.run(job, stopping);
  if ("code" in outcome) throw new Problem(outcome.code, outcome.detail, { issues: outcome.issues });
  return { ...outcome, replaces: row?.revision ?? null };
}
