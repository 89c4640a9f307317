import { cureFor } from "@/lib/platform/certificates";
import { Problem } from "@/lib/platform/errors";
import type { Transport } from "./transport";

type Init = { method?: string; headers?: HeadersInit; body?: unknown };

/** For a library that talks to an OAuth provider. Others choose its addresses, so each keeps to the egress rules. */
export function fetchThrough(transport: Transport): (url: string | URL, init?: Init) => Promise<Response> {
  return async (url, { method = "GET", headers, body } = {}) => {
    const { origin, pathname, search, host } = new URL(url);
    const sent = await transport.send({
      origin,
      path: pathname + search,
      method,
      headers: Object.fromEntries(new Headers(headers)),
      body: body ? String(body) : null,
      write: method !== "GET",
      timeoutMs: 10_000,
      maxBytes: 1024 * 1024,
    });
    if (sent.ok) return new Response(sent.answer.body.toString() || null, sent.answer);
    const why =
      sent.fault === "blocked"
        ? "is blocked. The operator can open it in COUNTERSIGN_EGRESS_ALLOW."
        : `could not be reached (${sent.code}). ${cureFor(sent.code, "Try again later.")}`;
    throw new Problem("unavailable", `The provider at ${host} ${why}`);
  };
}
