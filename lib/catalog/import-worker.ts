import { parentPort, workerData } from "node:worker_threads";
import { importOpenApi } from "@/lib/importer/openapi/import";
import { Problem } from "@/lib/platform/errors";
import { type Json, stringifyJson } from "@/lib/platform/json";
import type { Job, Outcome } from "./import-job";

function work({ text, options }: Job): Outcome {
  try {
    const { contract, whole, ...rest } = importOpenApi(text, options);
    const whole_json = options.into ? stringifyJson(whole as Json) : null;
    return { contract_json: stringifyJson(contract as Json), whole_json, ...rest };
  } catch (error) {
    if (error instanceof Problem) return { code: error.code, detail: error.message };
    throw error;
  }
}

parentPort?.postMessage(work(workerData));
