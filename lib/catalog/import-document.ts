import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { readContract } from "@/lib/bindings/contracts";
import { key } from "@/lib/contract/schema/parts";
import { Problem } from "@/lib/platform/errors";
import { PACKAGE_ROOT } from "@/lib/platform/package-root";
import type { Services } from "@/lib/services";
import { findApp } from "./apps";
import { documentUrlSchema, fetchDocument } from "./fetch-document";
import type { ImportAnswer, Job, Outcome } from "./import-job";

export const importRequestSchema = z
  .strictObject({
    text: z.string().optional().describe("Swagger 2.0, or OpenAPI 3.0 or 3.1, in JSON or YAML."),
    url: documentUrlSchema.optional(),
    key: key.optional().describe("The new App's key. Default: one made from the document's title."),
    into: key.optional().describe("An App to bring up to date, whose edits are kept."),
  })
  .refine(({ text, url }) => (text === undefined) !== (url === undefined), 'Give either "text" or "url".');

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
    throw new Problem("too_large", "This document takes too much time or memory here. Use `countersign import`.");
  } finally {
    clearTimeout(timer);
    await worker.terminate();
  }
}

/** It changes nothing. */
export async function importDocument(
  context: Services & MemberContext,
  input: z.output<typeof importRequestSchema>,
): Promise<ImportAnswer> {
  const { db, config, stopping } = context;
  const row = input.into === undefined ? null : await findApp(db, input.into);
  const into = row ? await readContract(db, row.id, row.revision) : undefined;
  const text = input.url === undefined ? (input.text ?? "") : await fetchDocument(context, input.url);
  if (oneAtATime.pendingCount >= MOST_WAITING) {
    throw new Problem("rate_limited", "Other imports are waiting. Try again in a moment.", { retryAfterSeconds: 5 });
  }
  const outcome = await oneAtATime(
    inWorker,
    { text, options: { key: input.key, into, limits: config.limits } },
    stopping,
  );
  if ("code" in outcome) throw new Problem(outcome.code, outcome.detail);
  return { ...outcome, replaces: row?.revision ?? null };
}
