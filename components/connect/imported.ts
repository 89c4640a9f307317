import type { Attributes } from "@/lib/access/member";
import type { ImportAnswer } from "@/lib/catalog/import-job";
import type { ReadyMadeApp } from "@/lib/catalog/ready-made-apps";
import type { Contract } from "@/lib/contract/schema/contract";
import { parseJson } from "@/lib/platform/json";

export type Imported = ImportAnswer & {
  contract: Contract;
  whole: Contract;
  /** Of the document, or of the MCP server. */
  url: string | undefined;
  /** Given where the Contract comes with Countersign. `attributes` are the member's own. */
  readyMade?: Pick<ReadyMadeApp, "settings" | "withheld"> & { attributes: Attributes };
};

export function asImported(answer: ImportAnswer, url: string | undefined): Imported {
  const contract = parseJson(answer.contract_json) as Contract;
  return { ...answer, contract, whole: answer.whole_json ? (parseJson(answer.whole_json) as Contract) : contract, url };
}
