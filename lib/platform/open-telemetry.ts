import { AsyncLocalStorage } from "node:async_hooks";
import {
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import { asProblem } from "./database/failures";
import { VERSION } from "./package-root";
import { type ForwardProxies, proxyFor } from "./proxies";
import { traceExporter } from "./trace-exporter";
import type { Span, TraceSettings, Tracing } from "./tracing";

const KINDS = { server: SpanKind.SERVER, client: SpanKind.CLIENT, internal: SpanKind.INTERNAL };

const w3c = new W3CTraceContextPropagator();

/** Nothing is registered globally: Next would add spans of its own, with the addresses of pages in them. */
export function openTelemetry({ url, ratio, followsParent }: TraceSettings, proxies: ForwardProxies): Tracing {
  const exporter = traceExporter(url, proxyFor(proxies, url));
  const root = new TraceIdRatioBasedSampler(ratio);
  const own = resourceFromAttributes({ "service.name": "countersign", "service.version": VERSION });
  const provider = new TracerProvider({
    resource: own.merge(detectResources({ detectors: [envDetector] })),
    sampler: followsParent ? new ParentBasedSampler({ root }) : root,
    spanProcessors: [new BatchSpanProcessor({ exporter, scheduledDelayMillis: 1_000 })],
    spanLimits: { attributeValueLengthLimit: 500 },
  });
  const tracer = provider.getTracer("countersign", VERSION);
  const running = new AsyncLocalStorage<Context>();
  const active = (): Context => running.getStore() ?? ROOT_CONTEXT;

  return {
    async span(name, { kind, parent }, work) {
      const within =
        parent === undefined ? active() : w3c.extract(ROOT_CONTEXT, { traceparent: parent }, defaultTextMapGetter);
      const started = tracer.startSpan(name, { kind: KINDS[kind ?? "internal"] }, within);
      const span: Span = {
        set(attributes) {
          for (const [key, value] of Object.entries(attributes)) {
            if (value !== null && value !== undefined) started.setAttribute(key, value);
          }
        },
        fail: (code) => void started.setAttribute("error.type", code).setStatus({ code: SpanStatusCode.ERROR }),
      };
      try {
        return await running.run(trace.setSpan(within, started), work, span);
      } catch (error) {
        // Only the code: a message may quote what an App said.
        span.fail(asProblem(error).code);
        throw error;
      } finally {
        started.end();
      }
    },
    current() {
      const carrier: { traceparent?: string } = {};
      w3c.inject(active(), carrier, defaultTextMapSetter);
      return carrier.traceparent;
    },
    // A collector that is down must not keep the server from stopping cleanly.
    close: () => provider.shutdown().catch(() => {}),
  };
}
