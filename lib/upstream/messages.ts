import type { Method } from "@/lib/contract/catalog";
import type { Json } from "@/lib/platform/json";

/** A request relative to a Connection's base URL. It holds no secret, so a Step stores it. */
export type HttpRequest = {
  method: Method;
  /** Encoded, and starting with a slash. */
  path: string;
  query: [name: string, value: string][];
  body: { contentType: string; text: string } | null;
};

/** An App's answer. Header names are in lower case; `body` is null when empty, and a string when not JSON. */
export interface HttpAnswer {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Json;
}

export function isSuccess({ status }: { status: number }): boolean {
  return status >= 200 && status < 300;
}
