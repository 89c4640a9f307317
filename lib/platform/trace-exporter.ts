import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import {
  createOtlpNetworkExportDelegate,
  type IExporterTransport,
  OTLPExporterBase,
} from "@opentelemetry/otlp-exporter-base";
import { convertLegacyHttpOptions, createOtlpHttpExporterMetrics } from "@opentelemetry/otlp-exporter-base/node-http";
import { JsonTraceSerializer, TraceExporterMetricsHelper } from "@opentelemetry/otlp-transformer";
import type { SpanExporter } from "@opentelemetry/sdk-trace";
// biome-ignore lint/style/noRestrictedImports: the operator chooses the collector, so no egress rule applies
import { ProxyAgent, request } from "undici";

/** The library's exporter knows no proxy, so behind one it gets the client that all other requests use. */
export function traceExporter(url: string, proxy: string | null): SpanExporter {
  if (proxy === null) return new OTLPTraceExporter({ url });
  const options = convertLegacyHttpOptions({ url }, "TRACES", "v1/traces", { "Content-Type": "application/json" });
  const dispatcher = new ProxyAgent({ uri: proxy, proxyTunnel: false });
  const transport: IExporterTransport = {
    async send(body, timeoutMs) {
      const [headers, signal] = [await options.headers(), AbortSignal.timeout(timeoutMs)];
      const answer = await request(url, { method: "POST", headers, body, dispatcher, signal });
      await answer.body.dump();
      if (answer.statusCode < 300) return { status: "success" };
      return { status: "failure", error: new Error(`The collector answered ${answer.statusCode}`) };
    },
    shutdown: () => void dispatcher.close(),
  };
  const metrics = createOtlpHttpExporterMetrics("otlp_http_span_exporter", TraceExporterMetricsHelper, url, undefined);
  return new OTLPExporterBase(createOtlpNetworkExportDelegate(options, JsonTraceSerializer, metrics, transport));
}
