import { cureFor } from "@/lib/platform/certificates";
import { Problem } from "@/lib/platform/errors";
import type { Limits } from "@/lib/platform/limits";
import { Undecodable } from "./read-answer";
import type { WireFault } from "./transport";

/** Why a request has no answer that can be read. */
export type Fault = WireFault | "undecodable" | "malformed";

/** The code of a timeout that came of waiting for the tenant's other answers, and not for the App. */
export const CROWDED = "CROWDED";

export function faultOfBody(error: unknown): Fault {
  if (error instanceof Undecodable) return "undecodable";
  return error instanceof RangeError ? "too_large" : "network";
}

export function problemOfFault(
  limits: Limits,
  { name, timeoutMs }: { name: string; timeoutMs: number },
  fault: Fault,
  code: string,
): Problem {
  const { answer_bytes, document_nesting, document_values } = limits;
  switch (fault) {
    case "blocked":
      return new Problem(
        "unavailable",
        `Connection "${name}" points at a blocked address. The operator must list it in COUNTERSIGN_EGRESS_ALLOW.`,
      );
    case "timeout":
      if (code === CROWDED) {
        const fault = `This tenant's large answers are over the limit of ${limits.tenant_answer_bytes} bytes at once (tenant_answer_bytes).`;
        return new Problem("rate_limited", `${fault} Make fewer such reads at a time.`, { retryAfterSeconds: 5 });
      }
      return new Problem("app_timeout", `The App behind "${name}" did not answer in ${timeoutMs} ms. Try again later.`);
    case "too_large":
      return new Problem(
        "app_error",
        `The App's answer is past the limit of ${answer_bytes} bytes, ${document_nesting} levels or ${document_values} values. Ask for less.`,
      );
    case "undecodable":
      return new Problem(
        "app_error",
        `The answer of the App behind "${name}" is not text in the charset that it declares, or in UTF-8 if it declares none. The App must name the right one in Content-Type.`,
      );
    case "malformed":
      return new Problem(
        "app_error",
        `The App behind "${name}" did not answer as its protocol demands. If that goes on, an owner must check the Connection's address.`,
      );
    case "network": {
      const cure = cureFor(code, "");
      if (cure) return new Problem("app_error", `The App behind "${name}" was not called. ${cure}`);
      return new Problem("app_error", `The App behind "${name}" is down or broke off (${code}). Try again later.`);
    }
  }
}
