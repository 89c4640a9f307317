import { z } from "zod";
import { cureFor } from "@/lib/platform/certificates";
import { invalidInput, Problem } from "@/lib/platform/errors";
import { VERSION } from "@/lib/platform/package-root";
import type { Services } from "@/lib/services";
import type { WireFault } from "@/lib/upstream/transport";

export const documentUrlSchema = z
  .url({ protocol: /^https?$/, error: "Must be an address such as https://app.example.com/contract.json", abort: true })
  .max(2_000)
  .refine((url) => !new URL(url).username && !new URL(url).password, "Must hold no user or password.");

function refused(message: string): Problem {
  return invalidInput([{ path: "/url", message }]);
}

function problemOf(fault: WireFault, code: string, { limits }: Services["config"]): Problem {
  switch (fault) {
    case "blocked":
      return new Problem(
        "unavailable",
        "This address is blocked. The operator must list it in COUNTERSIGN_EGRESS_ALLOW.",
      );
    case "timeout":
      return new Problem(
        "app_timeout",
        `The address did not answer in ${limits.answer_default_ms} ms. Try again later.`,
      );
    case "too_large":
      return new Problem("too_large", `The document is over the limit of ${limits.document_bytes} bytes. Split it.`);
    case "network":
      return new Problem(
        "app_error",
        `The address cannot be reached (${code}). ${cureFor(code, "Check it, and that the App is running.")}`,
      );
  }
}

/** Reads a public document under the egress rules. It sends no credential and follows no redirect. */
export async function fetchDocument({ upstream, config }: Services, url: string): Promise<string> {
  const { origin, pathname, search } = new URL(url);
  const result = await upstream.transport.send({
    origin,
    path: pathname + search,
    method: "GET",
    headers: { accept: "application/json, application/yaml, */*;q=0.1", "user-agent": `Countersign/${VERSION}` },
    body: null,
    write: false,
    timeoutMs: config.limits.answer_default_ms,
    maxBytes: config.limits.document_bytes,
  });
  if (!result.ok) throw problemOf(result.fault, result.code, config);
  const { status, headers, body } = result.answer;
  if (status >= 300 && status < 400) throw refused("It redirects, which is never followed. Give the final address.");
  if (status !== 200)
    throw refused(`It answered ${status}. Give an address that needs no sign-in, or upload the file.`);
  if (headers["content-type"]?.includes("text/html"))
    throw refused("It is a web page. Give the address of the file itself.");
  return new TextDecoder().decode(body);
}
