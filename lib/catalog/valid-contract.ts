import { compileContract } from "@/lib/contract/compile/compile";
import type { Contract } from "@/lib/contract/schema/contract";
import { parseWithin } from "@/lib/http/read-json";
import { invalidInput, under } from "@/lib/platform/errors";

/** The Contract in a request's `contract_json`. */
export function validContract(json: string, nesting: number): Contract {
  try {
    const compiled = compileContract(parseWithin(json, nesting));
    if (compiled.ok) return compiled.value.contract;
    throw invalidInput(under("/contract_json", compiled.issues));
  } catch (error) {
    throw error instanceof SyntaxError ? invalidInput([{ path: "/contract_json", message: "Must be JSON." }]) : error;
  }
}
