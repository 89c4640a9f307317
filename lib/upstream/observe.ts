import type { Platform } from "@/lib/platform/platform";
import type { Transport, WireRequest, WireResult } from "./transport";

/** Sends a request to an App in a span of its own, and times it. Its path is left out, since a secret may be in it. */
export function sendObserved(
  { tracing, metrics }: Platform,
  transport: Transport,
  connection: string,
  request: WireRequest,
): Promise<WireResult> {
  return tracing.span(request.method, { kind: "client" }, async (span) => {
    const traceparent = tracing.current();
    const started = performance.now();
    const result = await transport.send(
      traceparent ? { ...request, headers: { ...request.headers, traceparent } } : request,
    );
    const status = result.ok ? result.answer.status : undefined;
    const outcome = result.ok ? `${Math.floor(result.answer.status / 100)}xx` : result.fault;
    metrics.appRequests.observe(
      { kind: request.write ? "write" : "read", outcome },
      (performance.now() - started) / 1000,
    );
    span.set({
      "http.request.method": request.method,
      "http.response.status_code": status,
      "server.address": request.origin,
      "countersign.connection": connection,
    });
    if (status === undefined || status >= 400) span.fail(String(status ?? outcome));
    return result;
  });
}
