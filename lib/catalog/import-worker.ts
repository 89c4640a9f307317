import { parentPort, workerData } from "node:worker_threads";
import { NO_HINTS } from "@/lib/importer/hints";
import { importMcp } from "@/lib/importer/mcp/import";
import { importOpenApi } from "@/lib/importer/openapi/import";
import { Problem } from "@/lib/platform/errors";
import { type Json, stringifyJson } from "@/lib/platform/json";
import type { Job, Outcome } from "./import-job";

function work(job: Job): Outcome {
  try {
    const { contract, whole, ...rest } =
      "server" in job
        ? { ...importMcp(job.server, job.options), whole: null, hints: NO_HINTS }
        : importOpenApi(job.text, job.options);
    const whole_json = whole && job.options.into ? stringifyJson(whole as Json) : null;
    return { contract_json: stringifyJson(contract as Json), whole_json, ...rest };
  } catch (error) {
    if (error instanceof Problem) return { code: error.code, detail: error.message, issues: error.issues };
    throw error;
  }
}

parentPort?.postMessage(work(workerData));
