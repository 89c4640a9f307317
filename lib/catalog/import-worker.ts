import { parentPort, workerData } from "node:worker_threads";
import { type ImportOptions, importOpenApi } from "@/lib/contract/openapi/import";
import { type ErrorCode, Problem } from "@/lib/platform/errors";
import { type Json, stringifyJson } from "@/lib/platform/json";
import type { ImportAnswer } from "./import-document";

export type Job = { text: string; options: ImportOptions };
export type Outcome = Omit<ImportAnswer, "replaces"> | { code: ErrorCode; detail: string };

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
