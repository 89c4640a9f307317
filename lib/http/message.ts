import type { IncomingHttpHeaders } from "node:http";
import type { Problem } from "@/lib/platform/errors";
import { stringifyForClient } from "@/lib/platform/json";
import type { Upload } from "./upload";

/** A request as handlers see it. They know nothing of the server that received it. */
export interface HttpRequest {
  readonly id: string;
  readonly method: string;
  readonly path: string;
  readonly query: URLSearchParams;
  readonly headers: IncomingHttpHeaders;
  /** The client's IP address. */
  readonly address: string;
  /** Reads the body, and refuses it as soon as it passes `maxBytes`, or `upload` has no room. */
  bytes(maxBytes: number, upload?: Upload): Promise<Buffer>;
}

export interface HttpReply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | AsyncIterable<string | Uint8Array> | null;
}

export function jsonReply(value: unknown): HttpReply {
  return { status: 200, headers: { "content-type": "application/json" }, body: stringifyForClient(value) };
}

export function problemReply({ body, retryAfterSeconds }: Problem): HttpReply {
  const headers = {
    "content-type": "application/problem+json",
    ...(body.status === 401 && { "www-authenticate": 'Bearer realm="Countersign"' }),
    ...(retryAfterSeconds !== undefined && { "retry-after": String(retryAfterSeconds) }),
  };
  return { status: body.status, headers, body: JSON.stringify(body) };
}
