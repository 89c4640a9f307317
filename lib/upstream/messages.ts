import { z } from "zod";
import { METHODS } from "@/lib/contract/catalog";
import type { Json } from "@/lib/platform/json";

/** A request relative to a Connection's base URL. It holds no secret. */
export const appRequestSchema = z.object({
  method: z.enum(METHODS),
  /** Encoded. */
  path: z.string().startsWith("/"),
  query: z.array(z.tuple([z.string(), z.string()])),
  body: z.object({ contentType: z.string(), text: z.string() }).nullable(),
});
export type AppRequest = z.output<typeof appRequestSchema>;

/** An App's answer. Header names are in lower case; `body` is null when empty, and a string when not JSON. */
export interface AppAnswer {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Json;
}

export function isSuccess({ status }: { status: number }): boolean {
  return status >= 200 && status < 300;
}

export function charsetOf(contentType = ""): string | undefined {
  return /charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType)?.[1];
}
