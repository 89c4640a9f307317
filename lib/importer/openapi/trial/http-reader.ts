import type { TrialReader } from "@/lib/importer/trial/trial";
import { HttpTrying, type Read } from "./http-trying";
import { tryDetail } from "./try-detail";
import { tryList } from "./try-list";

export function httpReader(read: Read): TrialReader<HttpTrying> {
  return { begin: (contract, key) => new HttpTrying(contract, key, read), list: tryList, detail: tryDetail };
}
