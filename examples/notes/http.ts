import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { z } from "zod";
import type { User } from "./rights";
import { MAX_PAGE_SIZE } from "./schemas";
import type { LegalEntity, Store } from "./store";

const MAX_BODY_BYTES = 1_000_000;

/** An authenticated request to the API of one legal entity. */
export interface Call {
  readonly store: Store;
  readonly origin: string;
  readonly entity: LegalEntity;
  readonly user: User;
  /** The `{id}` in the route's path, where it has one. */
  readonly id: number;
  readonly query: Record<string, string>;
  readonly headers: IncomingHttpHeaders;
  readonly body: unknown;
}

export interface Answer {
  readonly status: number;
  readonly headers?: Record<string, string>;
  /** A string is sent as it is, anything else as JSON. */
  readonly body?: string | object;
}

/**
 * Handlers by method and path, such as `GET /notes/{id}`.
 * They are synchronous, so no other request can come between a check and the change that it guards.
 */
export type Routes = Record<string, (call: Call) => Answer>;

export interface Fault {
  readonly field: string;
  readonly message: string;
}

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly errors: Fault[] = [],
  ) {
    super(message);
  }
}

export function invalid(errors: Fault[]): Refusal {
  const summary = errors.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join("; ");
  return new Refusal(422, summary, errors);
}

export function validate<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  throw invalid(result.error.issues.map(({ path, message }) => ({ field: path.join("."), message })));
}

export async function readBody(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  // An oversized body is drained, because a client that is cut off while sending never sees the 413.
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw new Refusal(413, "The body is larger than 1 MB.");
  try {
    return size === 0 ? {} : JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new Refusal(400, "The body is not JSON.");
  }
}

export function pageOf(records: object[], query: Call["query"]): Answer {
  const count = z.coerce.number().int().min(1);
  const { page, per_page } = validate(z.object({ page: count.default(1), per_page: count.default(25) }), query);
  const size = Math.min(per_page, MAX_PAGE_SIZE);
  const data = records.slice((page - 1) * size, page * size);
  return { status: 200, body: { data, meta: { total: records.length, page, per_page: size } } };
}

export function sameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}
