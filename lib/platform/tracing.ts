export type SpanAttributes = Readonly<Record<string, string | number | null | undefined>>;

export interface Span {
  /** Attributes name things and never hold a record's values or a secret. */
  set(attributes: SpanAttributes): void;
  fail(code: string): void;
}

export interface SpanOptions {
  readonly kind?: "server" | "client";
  /** A W3C `traceparent`, or null to begin a trace. Left out: the span that is running. */
  readonly parent?: string | null;
}

export interface Tracing {
  /** Runs `work` in a span, which fails if it throws. */
  span<Result>(name: string, options: SpanOptions, work: (span: Span) => Promise<Result>): Promise<Result>;
  /** The `traceparent` of the span that is running. */
  current(): string | undefined;
  close(): Promise<void>;
}

/** Where spans go, and what share of traces is kept. With `followsParent`, a caller's trace is kept if the caller keeps it. */
export type TraceSettings = { readonly url: string; readonly ratio: number; readonly followsParent: boolean };

const NO_SPAN: Span = { set() {}, fail() {} };

export const NO_TRACING: Tracing = {
  span: (_name, _options, work) => work(NO_SPAN),
  current: () => undefined,
  close: () => Promise.resolve(),
};
